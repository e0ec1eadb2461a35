"""What `arena run` prints before and after play."""

from collections import defaultdict
from pathlib import Path

import pandas as pd
from rich.text import Text

from arena.analysis.results import Results
from arena.records import Event, Fault, Tournament
from arena.report.terminal import console, say, table
from arena.schedules import schedule_of
from arena.schedules.knockout import stage_name
from arena.text import count, shorten

_MOST_NAMES = 8


def opening(tournament: Tournament, folder: Path, already_played: int) -> None:
    """The rejected bots, and how the rest were read, on standard error."""
    about: dict[str, list[str]] = defaultdict(list)
    for notice in tournament.notices:
        about[notice.text] += [notice.bot] if notice.bot else []
    for text, bots in about.items():
        say(f"{_listed(bots)}: {text}" if bots else f"Warning: {text}", "" if bots else "yellow", errors=True)
    for rejection in tournament.rejections:
        say(f"Rejected {rejection.name}: {rejection.reason}", "yellow", errors=True)
    if already_played:
        say(f"Resuming {folder}, where {count(already_played, 'fixture')} had been played.", errors=True)


def closing(results: Results, tournament: Tournament) -> None:
    for event in tournament.events:
        own = results.event(event.name)
        title = event.rules.title if event.name == event.rules.game.name else f"{event.name}: {event.rules.title}"
        say()
        say(f"{title}, {count(event.repetitions, 'repetition')}", "bold")
        if event.challenger:
            say(f"A gauntlet: only {event.challenger} played everyone, and the rest played only it.")
        if adaptive := schedule_of(event).adaptive:
            say(schedule_of(event).explain(event))
        if own.bouts["through"].notna().any():
            _bracket(own.bouts)
        else:
            _standings(own.standings, adaptive)
        if not adaptive:
            say()
            _crosstable(own.crosstable, event)
        _absences(event)
        _faults(own.faults)
    say()
    say(f"Results are in {results.folder} (seed {results.seed}).")


def _bracket(bouts: pd.DataFrame) -> None:
    rows = [
        [stage_name(size), bout["bot"], "(bye)", "", "", bout["through"]]
        if pd.isna(bout["opponent"])
        else [
            stage_name(size), bout["bot"], bout["opponent"], f"{bout['wins']}-{bout['draws']}-{bout['losses']}",
            f"{bout['mean_score']:+z.1f}", bout["through"],
        ]
        for bout, size in zip(bouts.to_dict("records"), bouts.groupby("stage")["bot"].transform("size"), strict=True)
    ]  # fmt: skip
    table(["stage", "higher seed", "opponent", "won-drawn-lost", "mean score", "winner"], rows, words=[0, 1, 2, 5])


def _standings(standings: pd.DataFrame, tie_breaks: bool) -> None:
    tied = standings["tied_with"].notna()
    columns = {
        "rank": standings["rank"].astype(str) + tied.map({True: "=", False: " "}),
        "bot": standings["bot"],
        "points": standings["points"].map("{:.10g}".format),
        "won": standings["wins"].astype(str),
        "drawn": standings["draws"].astype(str),
        "lost": standings["losses"].astype(str),
        "forfeits": standings["forfeits"].astype(str),
        "mean score": standings["mean_score"].map("{:+z.1f}".format),
    }
    if tie_breaks:
        columns["opponents' points"] = standings["opponents_points"].map("{:.10g}".format)
        columns |= {"byes": standings["byes"].astype(str)} if standings["byes"].any() else {}
    if standings["rank_low"].notna().all():
        columns["+/-"] = ((standings["score_high"] - standings["score_low"]) / 2).map("{:.1f}".format)
        ranges = zip(standings["rank_low"], standings["rank_high"], strict=True)
        columns["ranks"] = pd.Series([f"{low}-{high}" if low < high else str(low) for low, high in ranges])
    if not standings["forfeits"].any():
        del columns["forfeits"]
    table(list(columns), zip(*columns.values(), strict=True), words=[1])
    if tied.any():
        say('= can\'t be told from a neighbour yet. "+/-" and "ranks" are 95% intervals.', "dim")


def _crosstable(means: pd.DataFrame, event: Event) -> None:
    """As many of the leaders as fit across the terminal, or the one column that a gauntlet fills."""
    digits = 0 if event.rules.rounds >= 500 and not event.rules.best_of else 1
    labels = {bot: f"{place} {shorten(str(bot), 24)}" for place, bot in enumerate(means.index, 1)}
    widest = max(len(f"{value:+.{digits}f}") for value in (means.abs().max().max(), 0)) + 2
    fit = max(2, (console().width - max(map(len, labels.values())) - 1) // widest)

    def shown(value: float) -> Text:
        if pd.isna(value):
            return Text("")
        return Text(f"{value:+z.{digits}f}", {1: "bold cyan", 0: "dim", -1: "yellow"}[event.rules.verdict(value)])

    if event.challenger:
        say(f"Mean score of {event.challenger} against each bot:")
        scores = means.loc[[event.challenger]].iloc[0].dropna().sort_values()
        table(["opponent", "mean score"], [[str(bot), shown(value)] for bot, value in scores.items()], words=[0])
        say(
            f"{event.challenger} has a mean score of {scores.mean():+z.1f} against {count(len(scores), 'bot')}.", "bold"
        )
        return
    top = means.iloc[:fit, :fit]
    part = f" (the top {fit}; crosstable.csv has all)" if len(means) > fit else ""
    say(f"Mean score of each row against each column{part}:")
    rows: list[list[str | Text]] = [[labels[bot], *map(shown, values)] for bot, values in top.iterrows()]
    table(["", *(str(place) for place in range(1, len(top) + 1))], rows, words=[0])


def _absences(event: Event) -> None:
    by_reason: dict[str, list[str]] = defaultdict(list)
    for bot, why in event.absent:
        by_reason[why].append(bot)
    for why, bots in by_reason.items():
        say(f"Sat out: {_listed(bots)} ({why}).", "dim")


def _faults(faults: pd.DataFrame) -> None:
    for bot, own in faults.groupby("bot"):
        first = own.iloc[0]
        fault = Fault(first["kind"], first["message"], first["file"], None if pd.isna(first["line"]) else first["line"])
        where = f"first against {first['opponent']}, in round {first['round']}"
        say(f"{bot} forfeited {count(len(own), 'match', 'matches')}, {where}: {fault.summary}", "yellow")


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
