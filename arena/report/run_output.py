"""What `arena run` prints after play."""

from collections import defaultdict
from collections.abc import Collection

import pandas as pd
from rich.text import Text

from arena.analysis.results import Results
from arena.records import Event, Fault, Tournament
from arena.report.redaction import SHORTEST_SECRET_SEED
from arena.report.run_opening import listed_bots
from arena.report.terminal import console, explain, say, table
from arena.schedules import schedule_of
from arena.schedules.knockout import stage_name
from arena.text import count, shorten_apart

# Headings of two lines keep the standings within 100 columns.
_MEAN_SCORE = "mean\nscore"
_LIKELY_SCORE = "likely\nmean score"
_LIKELY_RANK = "likely\nrank"
_WITHOUT_FORFEITS = "without\nforfeits"

FORFEITS_IN_WORDS = (
    "A bot that crashes, makes an illegal move or breaks a limit forfeits: it loses the rest of that match. "
    '"Without forfeits" is the mean score, judged only by the rounds that were played.'
)


def closing(results: Results, tournament: Tournament) -> None:
    for event in tournament.events:
        own = results.event(event.name)
        say()
        _rules(event)
        adaptive = schedule_of(event).adaptive
        if event.challenger:
            gauntlet(own)
        elif own.bouts["through"].notna().any():
            _bracket(own.bouts, event)
        else:
            _standings(own.standings, adaptive)
        for caution in own.cautions():
            explain(caution, "yellow")
        if not (adaptive or event.challenger):
            say()
            _crosstable(own.crosstable, event)
        _absences(event)
        _faults(own.faults)
    say()
    # The user chose any seed that is also behind the marks, and the class may be watching this screen.
    is_secret = tournament.seed == tournament.marking_seed and len(tournament.seed) >= SHORTEST_SECRET_SEED
    if is_secret:
        say(f"Results are in {results.folder}.")
    else:
        say(f"Results are in {results.folder} (seed {results.seed}).")
        explain("The seed decides all the luck. To play the same matches again, give it with --seed.")


def _rules(event: Event) -> None:
    name = "" if event.name == event.rules.game.name else f"{event.name}: "
    say(f"{name}{event.rules.heading}, {count(event.repetitions, 'match', 'matches')} for each pair of bots", "bold")
    game = event.rules.game
    if game.plain_title != game.title:
        explain(f"The game: {game.plain_title}.")
    explain(event.rules.scoring_in_words)
    how_ranked = schedule_of(event).explain(event)
    if event.challenger or event.schedule == "knockout":
        explain(how_ranked)
    else:
        points = event.ranking
        explain(
            f"Points: {points.win:g} for a win, {points.draw:g} for a draw, {points.loss:g} for a loss. {how_ranked}"
        )


def gauntlet(results: Results) -> None:
    lines = results.gauntlet
    if lines.empty:
        return
    challenger = lines["bot"][0]
    scores = lines["mean_score"]
    say(f"Mean score of {challenger} against each bot:")
    columns = {"opponent": lines["opponent"], **_records(lines), **_scores(lines)}
    table([Text(heading) for heading in columns], zip(*columns.values(), strict=True), words=[0])
    _legend(columns)
    say(f"{challenger} has a mean score of {scores.mean():+z.1f} against {count(len(scores), 'bot')}.", "bold")


def _records(lines: pd.DataFrame) -> dict[str, "pd.Series[str]"]:
    names = {"won": "wins", "drawn": "draws", "lost": "losses"}
    if lines["forfeits"].any():
        names["forfeits"] = "forfeits"
    return {heading: lines[name].astype(str) for heading, name in names.items()}


def _scores(lines: pd.DataFrame) -> dict[str, "pd.Series[str]"]:
    columns = {_MEAN_SCORE: lines["mean_score"].map("{:+z.1f}".format)}
    if lines["score_low"].notna().any():
        # A range, since the most that the game allows may cut one side short.
        digits = 0 if (lines["score_high"] - lines["score_low"]).min() >= 10 else 1
        ends = zip(lines["score_low"], lines["score_high"], strict=True)
        ranges = ["" if pd.isna(low) else f"{low:+z.{digits}f} to {high:+z.{digits}f}" for low, high in ends]
        columns[_LIKELY_SCORE] = pd.Series(ranges, lines.index)
    if not lines["played_score"].equals(lines["mean_score"]):
        columns[_WITHOUT_FORFEITS] = lines["played_score"].map("{:+z.1f}".format, "ignore").fillna("none")
    return columns


def _legend(columns: Collection[str], tied: bool = False) -> None:
    if _LIKELY_SCORE in columns:
        explain('"Likely" allows for luck: 95 times in 100, very many matches would give a result in that range.')
    if tied:
        explain('"=" marks a bot that is so close to another that their order may be luck.')
    if _WITHOUT_FORFEITS in columns:
        explain(FORFEITS_IN_WORDS)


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


def _standings(standings: pd.DataFrame, tie_breaks: bool) -> None:
    tied = standings["tied_with"].notna()
    columns = {
        "rank": standings["rank"].astype(str) + tied.map({True: "=", False: " "}),
        "bot": standings["bot"],
        "points": standings["points"].map("{:.10g}".format),
        **_records(standings),
        **_scores(standings),
    }
    if tie_breaks:
        columns["opponents'\npoints"] = standings["opponents_points"].map("{:.10g}".format)
        if standings["byes"].any():
            columns["byes"] = standings["byes"].astype(str)
    if standings["rank_low"].notna().all():
        ranges = zip(standings["rank_low"], standings["rank_high"], strict=True)
        columns[_LIKELY_RANK] = pd.Series([f"{low} to {high}" if low < high else str(low) for low, high in ranges])
    table([Text(heading) for heading in columns], zip(*columns.values(), strict=True), words=[1])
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
    say(f"Mean score of each bot against each opponent, by the opponent's number{part}:")
    rows: list[list[str | Text]] = [[labels[bot], *map(shown, values)] for bot, values in top.iterrows()]
    table(["", *(str(place) for place in range(1, len(top) + 1))], rows, words=[0])


def _absences(event: Event) -> None:
    by_reason: dict[str, list[str]] = defaultdict(list)
    for bot, why in event.absent:
        by_reason[why].append(bot)
    for why, bots in by_reason.items():
        explain(f"Not in this game ({why}): {listed_bots(bots)}.")


def _faults(faults: pd.DataFrame) -> None:
    for bot, own in faults.groupby("bot"):
        first = own.iloc[0]
        fault = Fault(first["kind"], first["message"], first["file"], None if pd.isna(first["line"]) else first["line"])
        where = f"first against {first['opponent']}, in round {first['round']}"
        say(f"{bot} forfeited {count(len(own), 'match', 'matches')}, {where}:", "yellow")
        say(f"  {fault.summary}", "yellow")
