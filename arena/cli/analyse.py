"""`arena analyse` and `arena profile`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from arena.errors import InputError
from arena.text import suggestion

if TYPE_CHECKING:
    from arena.analysis.results import Results

Event = Annotated[str | None, Option(metavar="NAME", help="Only this event.")]


class TableName(StrEnum):
    standings = "standings"
    metrics = "metrics"
    cycles = "cycles"
    evolution = "evolution"
    luck = "luck"


def analyse(
    source: Annotated[
        Path, Argument(metavar="DIR", help="A results folder, or a CSV file of matches or a cross-table.")
    ],
    event: Event = None,
    csv: Annotated[TableName | None, Option(help="Print only this table, as CSV.")] = None,
) -> None:
    """Say which bots are really better, and in what way."""
    from arena.report import analysis_output, csv_files

    if source.is_file() and source.suffix.lower() not in (".db", ".zip", ".py", ".ipynb"):
        _analyse_file(source, event, csv)
        return
    results = _load(source, event)
    if csv == TableName.evolution and len(results.event_names) > 1:
        raise InputError(f"evolution is for one event; add --event and one of {', '.join(results.event_names)}")
    if csv:
        table = getattr(results, csv)
        if csv == TableName.luck and table.empty:
            print("A luck-free score needs a Penney game or noise, and every replay.", file=sys.stderr)
        sys.stdout.write(csv_files.to_csv(table.reset_index() if table.index.name else table))
        return
    for name in results.event_names:
        analysis_output.analysis(results.event(name))


def _analyse_file(source: Path, event: str | None, csv: TableName | None) -> None:
    from arena.analysis.match_files import read_matches
    from arena.api import match_tables, populations
    from arena.report import analysis_output, csv_files

    matches = read_matches(source)
    if matches is None:
        metrics = populations.metrics(source)
        if event or csv not in (None, TableName.metrics):
            raise InputError("a cross-table gives only the metrics; the rest need a results folder")
        if csv:
            sys.stdout.write(csv_files.to_csv(metrics))
        else:
            analysis_output.metrics(metrics, source.name)
        return
    if csv not in (None, TableName.standings, TableName.metrics):
        raise InputError("a table of matches gives only the standings and the metrics; the rest need a results folder")
    events = dict(list(matches.groupby("event", sort=False))) if "event" in matches else {source.name: matches}
    if event is not None:
        if event not in events:
            raise InputError(f'there is no event "{event}"' + suggestion(event, map(str, events)))
        matches = events[event]
        events = {event: matches}
    if csv:
        table_of = match_tables.standings_of if csv == TableName.standings else match_tables.metrics_of
        sys.stdout.write(csv_files.to_csv(table_of(matches)))
        return
    for name, own in events.items():
        analysis_output.standings(match_tables.standings_of(own), str(name))
        analysis_output.metrics(match_tables.metrics_of(own), str(name))


def profile(
    folder: Annotated[Path, Argument(metavar="DIR", help="A results folder.")],
    bot: Annotated[str, Argument(help="The bot's name in the standings.")],
    event: Event = None,
) -> None:
    """Show a bot's habits, who exploits it, and what to fix."""
    from arena.report import analysis_output

    results = _load(folder, event)
    standings = results.standings
    events = list(standings.loc[standings["bot"] == bot, "event"])
    if not events:
        if reasons := list(results.rejected.loc[results.rejected["bot"] == bot, "reason"]):
            raise InputError(f"{bot} was rejected, and so has no profile: {reasons[0]}")
        raise InputError(f'no bot called "{bot}" played' + suggestion(bot, standings["bot"], "see standings.csv"))
    for name in events:
        analysis_output.profile(results.event(name).profile(bot))


def _load(folder: Path, event: str | None) -> "Results":
    from arena.api import tournaments
    from arena.report.terminal import warn

    results = tournaments.load(folder)
    if not results.finished:
        warn("this run is unfinished, so bots have played different opponents.")
    return results if event is None else results.event(event)
