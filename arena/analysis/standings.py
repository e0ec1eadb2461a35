"""From one event's matches to its standings and cross-table."""

import numpy as np
import pandas as pd

from arena.analysis.event_scores import EventScores
from arena.analysis.intervals import pairing_intervals
from arena.records import Event, StagePairings
from arena.schedules import schedule_of
from arena.schedules.interface import pairing
from arena.schedules.tally import Outcomes, outcomes_of

COLUMNS = ["event", "rank", "bot", "points", "played", "wins", "draws", "losses", "forfeits", "mean_score"]
TIE_BREAKS = ["byes", "opponents_points"]
_TALLIED = ("wins", "draws", "losses")


def outcomes(matches: pd.DataFrame) -> Outcomes:
    columns = [matches[name] for name in ("bot_a", "bot_b", "score", "verdict")]
    columns += [matches[name].notna() for name in ("fault_a", "fault_b")]
    found = outcomes_of(zip(*(column.tolist() for column in columns), strict=True))
    # Bots that are shown under other names may not be in the order of those.
    return {pairing(*bots): records for bots, records in found.items()}


def standings(event: Event, chart: StagePairings, played: Outcomes) -> pd.DataFrame:
    """`COLUMNS`, and then those that only a Swiss or knockout needs."""
    lines = schedule_of(event).table(event, chart, played)
    ranking = event.ranking
    table = pd.DataFrame({name: [getattr(line, name) for line in lines] for name in (*COLUMNS[1:], *TIE_BREAKS)})
    whole = all(float(value).is_integer() for value in (ranking.win, ranking.draw, ranking.loss))
    table = table.astype(dict.fromkeys(("points", "opponents_points"), "int64" if whole else "float64"))
    return table.assign(event=event.name, mean_score=table["mean_score"].round(4))[[*COLUMNS, *TIE_BREAKS]]


def crosstable(played: Outcomes, order: list[str]) -> pd.DataFrame:
    """The mean score of each row's bot against each column's; empty where they didn't meet."""
    places = {bot: place for place, bot in enumerate(order)}
    means = np.full((len(order), len(order)), np.nan)
    for (a, b), records in played.items():
        means[places[a], places[b]], means[places[b], places[a]] = records[a].mean_score, records[b].mean_score
    return pd.DataFrame(means, pd.Index(order, name="bot"), pd.Index(order, name="opponent"), copy=False)


def pairings(fixtures: EventScores, order: list[str]) -> pd.DataFrame:
    """The cross-table's cells that aren't empty, which in a large Swiss are very few of them."""
    names = np.array(fixtures.bots, object)
    low, high = pairing_intervals(fixtures)
    table = pd.DataFrame(
        {
            "bot": np.concatenate([names[fixtures.a], names[fixtures.b]]),
            "opponent": np.concatenate([names[fixtures.b], names[fixtures.a]]),
            "mean_score": [round(mean, 4) + 0.0 for mean in np.concatenate([fixtures.means, -fixtures.means]).tolist()],
            "score_low": np.concatenate([low, -high]) + 0.0,
            "score_high": np.concatenate([high, -low]) + 0.0,
        }
    )
    places = {bot: place for place, bot in enumerate(order)}
    return table.sort_values(["bot", "opponent"], key=lambda bots: bots.map(places), ignore_index=True)


def bouts(event: Event, chart: StagePairings, played: Outcomes) -> pd.DataFrame:
    """A row for each bout and bye of a Swiss or knockout. Wins and the mean score are `bot`'s."""
    rows = []
    for number, stage in enumerate(chart.stages, 1):
        for bot, opponent in stage:
            record = played.get(pairing(bot, opponent), {}).get(bot) if opponent else None
            figures = (record.wins, record.draws, record.losses, round(record.mean_score, 4)) if record else [None] * 4
            decision = schedule_of(event).decide(event, (bot, opponent), played)
            rows.append((event.name, number, bot, opponent, *figures, *decision))
    table = pd.DataFrame(
        rows, columns=["event", "stage", "bot", "opponent", *_TALLIED, "mean_score", "through", "decided_by"]
    )
    return table.astype({"mean_score": float, **dict.fromkeys(_TALLIED, "Int64")})


def played_scores(event: Event, matches: pd.DataFrame, faults: pd.DataFrame) -> "pd.Series[float]":
    """Each bot's mean score if its forfeited rounds had gone as those that were really played did."""
    keys = ["bot_a", "bot_b", "repetition"]
    ended = faults[["repetition", "round"]].astype(int)
    first = ~faults["bot"].isin(event.listed) if schedule_of(event).same_luck else faults["bot"] < faults["opponent"]
    ended = ended.assign(
        bot_a=faults["bot"].where(first, faults["opponent"]), bot_b=faults["opponent"].where(first, faults["bot"])
    )
    table = matches.merge(ended.drop_duplicates(keys), "left", keys)
    played = table["round"].fillna(table["rounds"])
    score = table["score"] - table["verdict"] * (table["rounds"] - played) * event.rules.game.highest_payoff
    sides = [
        pd.DataFrame({"bot": table[name], "score": sign * score, "played": played, "rounds": table["rounds"]})
        for name, sign in (("bot_a", 1), ("bot_b", -1))
    ]
    means = pd.concat(sides).groupby("bot").mean()
    return (means["score"] * means["rounds"] / means["played"].where(means["played"] > 0)).round(4) + 0.0


def gauntlet(event: Event, table: pd.DataFrame, played: Outcomes) -> pd.DataFrame:
    """The challenger's side of each opponent's line in the standings, worst first."""
    lines = table[(table["bot"] != event.challenger) & (table["played"] > 0) & bool(event.challenger)]
    records = [played[pairing(event.challenger, bot)][event.challenger] for bot in lines["bot"]]
    columns = {name: [getattr(record, name) for record in records] for name in (*_TALLIED, "forfeits")}
    mirrors = {
        "mean_score": "mean_score",
        "score_low": "score_high",
        "score_high": "score_low",
        "played_score": "played_score",
    }
    seen = lines[["event"]].assign(bot=event.challenger, opponent=lines["bot"], **columns)
    seen = seen.assign(**{name: 0 - lines[other] for name, other in mirrors.items()})
    return seen.sort_values("mean_score", kind="stable", ignore_index=True)
