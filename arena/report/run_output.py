"""What `arena run` prints after play."""

from collections import defaultdict
from collections.abc import Collection

import pandas as pd
from rich.text import Text

from arena.analysis.results import Results
from arena.records import Event, Fault, Tournament
from arena.report.redaction import SHORTEST_SECRET_SEED
from arena.report.run_opening import listed_bots
from arena.report.terminal import console, say, table
from arena.schedules import schedule_of
from arena.schedules.knockout import stage_name
from arena.text import count, shorten_apart


def closing(results: Results, tournament: Tournament) -> None:
    for event in tournament.events:
        own = results.event(event.name)
        title = event.rules.title if event.name == event.rules.game.name else f"{event.name}: {event.rules.title}"
        say()
        say(f"{title}, {count(event.repetitions, 'repetition')}", "bold")
        adaptive = schedule_of(event).adaptive
        if adaptive or event.challenger:
            say(schedule_of(event).explain(event))
        if event.challenger:
            gauntlet(own)
        elif own.bouts["through"].notna().any():
            _bracket(own.bouts, event)
        else:
            _standings(own.standings, event, adaptive)
        for caution in own.cautions():
            say(caution, "yellow")
        if not (adaptive or event.challenger):
            say()
            _crosstable(own.crosstable, event)
        _absences(event)
        _faults(own.faults)
    say()
    # The user chose any seed that is also behind the marks, and the class may be watching this screen.
    is_secret = tournament.seed == tournament.marking_seed and len(tournament.seed) >= SHORTEST_SECRET_SEED
    say(f"Results are in {results.folder}" + ("." if is_secret else f" (seed {results.seed})."))


def gauntlet(results: Results) -> None:
    lines = results.gauntlet
    if lines.empty:
        return
    challenger = lines["bot"][0]
    scores = lines["mean_score"]
    say(f"Mean score of {challenger} against each bot:")
    columns = {"opponent": lines["opponent"], **_records(lines), **_scores(lines)}
    table(list(columns), zip(*columns.values(), strict=True), words=[0])
    _legend(columns)
    say(f"{challenger} has a mean score of {scores.mean():+z.1f} against {count(len(scores), 'bot')}.", "bold")


def _records(lines: pd.DataFrame) -> dict[str, "pd.Series[str]"]:
    names = {"won": "wins", "drawn": "draws", "lost": "losses"}
    if lines["forfeits"].any():
        names["forfeits"] = "forfeits"
    return {heading: lines[name].astype(str) for heading, name in names.items()}


def _scores(lines: pd.DataFrame) -> dict[str, "pd.Series[str]"]:
    columns = {"mean score": lines["mean_score"].map("{:+z.1f}".format)}
    if lines["score_low"].notna().any():
        # A range, since the most that the game allows may cut one side short.
        digits = 0 if (lines["score_high"] - lines["score_low"]).min() >= 10 else 1
        ends = zip(lines["score_low"], lines["score_high"], strict=True)
        ranges = ["" if pd.isna(low) else f"{low:+z.{digits}f} to {high:+z.{digits}f}" for low, high in ends]
        columns["range"] = pd.Series(ranges, lines.index)
    if not lines["played_score"].equals(lines["mean_score"]):
        columns["played"] = lines["played_score"].map("{:+z.1f}".format, "ignore").fillna("none")
    return columns


def _legend(columns: Collection[str], tied: bool = False) -> None:
    keys = ["= can't be told from a neighbour yet."] if tied else []
    if "range" in columns:
        keys.append('"range" and "ranks" are 95% intervals.' if "ranks" in columns else '"range" is a 95% interval.')
    if "played" in columns:
        keys.append('Forfeits move the mean score; "played" is from the rounds that were really played.')
    if keys:
        say(" ".join(keys), "dim")


def _bracket(bouts: pd.DataFrame, event: Event) -> None:
    reasons = {"seed": "seed, within luck" if event.beyond_luck else "seed"}
    stage_sizes = bouts.groupby("stage")["bot"].transform("size")
    rows = []
    for bout, size in zip(bouts.to_dict("records"), stage_sizes, strict=True):
        stage = stage_name(size)
        if pd.isna(bout["opponent"]):
            rows.append([stage, bout["bot"], "(bye)", "", "", bout["through"], ""])
        else:
            record = f"{bout['wins']}-{bout['draws']}-{bout['losses']}"
            score = f"{bout['mean_score']:+z.1f}"
            reason = reasons.get(bout["decided_by"], bout["decided_by"])
            rows.append([stage, bout["bot"], bout["opponent"], record, score, bout["through"], reason])
    table(
        ["stage", "higher seed", "opponent", "won-drawn-lost", "mean score", "winner", "on"],
        rows,
        words=[0, 1, 2, 5, 6],
    )


def _standings(standings: pd.DataFrame, event: Event, tie_breaks: bool) -> None:
    tied = standings["tied_with"].notna()
    columns = {
        "rank": standings["rank"].astype(str) + tied.map({True: "=", False: " "}),
        "bot": standings["bot"],
        "points": standings["points"].map("{:.10g}".format),
        **_records(standings),
        **_scores(standings),
    }
    if tie_breaks:
        columns["opponents' points"] = standings["opponents_points"].map("{:.10g}".format)
        if standings["byes"].any():
            columns["byes"] = standings["byes"].astype(str)
    if standings["rank_low"].notna().all():
        ranges = zip(standings["rank_low"], standings["rank_high"], strict=True)
        columns["ranks"] = pd.Series([f"{low}-{high}" if low < high else str(low) for low, high in ranges])
    if event.ranking.by == "score" and not tie_breaks:
        say(schedule_of(event).explain(event))
    table(list(columns), zip(*columns.values(), strict=True), words=[1])
    _legend(columns, bool(tied.any()))


def _crosstable(means: pd.DataFrame, event: Event) -> None:
    """As many of the leaders as fit across the terminal."""
    digits = 0 if event.rules.rounds >= 500 and not event.rules.best_of else 1
    short = shorten_apart(means.index, 24)
    labels = {bot: f"{place} {short[bot]}" for place, bot in enumerate(means.index, 1)}
    widest = max(len(f"{value:+.{digits}f}") for value in (means.abs().max().max(), 0)) + 2
    fit = max(2, (console().width - max(map(len, labels.values())) - 1) // widest)

    def shown(value: float) -> Text:
        if pd.isna(value):
            return Text("")
        return Text(f"{value:+z.{digits}f}", {1: "bold cyan", 0: "dim", -1: "yellow"}[event.rules.verdict(value)])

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
        say(f"Sat out: {listed_bots(bots)} ({why}).", "dim")


def _faults(faults: pd.DataFrame) -> None:
    for bot, own in faults.groupby("bot"):
        first = own.iloc[0]
        fault = Fault(first["kind"], first["message"], first["file"], None if pd.isna(first["line"]) else first["line"])
        where = f"first against {first['opponent']}, in round {first['round']}"
        say(f"{bot} forfeited {count(len(own), 'match', 'matches')}, {where}: {fault.summary}", "yellow")
