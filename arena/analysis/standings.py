"""From one event's matches to its standings and cross-table."""

import numpy as np
import pandas as pd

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
    return outcomes_of(zip(*(column.tolist() for column in columns), strict=True))


def standings(event: Event, chart: StagePairings, played: Outcomes) -> pd.DataFrame:
    """`COLUMNS`, and then those that only a Swiss or knockout needs."""
    lines, ranking = schedule_of(event).table(event, chart, played), event.ranking
    table = pd.DataFrame({name: [getattr(line, name) for line in lines] for name in (*COLUMNS[1:], *TIE_BREAKS)})
    whole = all(float(value).is_integer() for value in (ranking.win, ranking.draw, ranking.loss))
    table = table.astype(dict.fromkeys(("points", "opponents_points"), "int64" if whole else "float64"))
    return table.assign(event=event.name, mean_score=table["mean_score"].round(4))[[*COLUMNS, *TIE_BREAKS]]


def crosstable(played: Outcomes, order: list[str]) -> pd.DataFrame:
    """The mean score of each row's bot against each column's; empty where they didn't meet."""
    places, means = {bot: place for place, bot in enumerate(order)}, np.full((len(order), len(order)), np.nan)
    for (a, b), records in played.items():
        means[places[a], places[b]], means[places[b], places[a]] = records[a].mean_score, records[b].mean_score
    return pd.DataFrame(means, pd.Index(order, name="bot"), pd.Index(order, name="opponent"), copy=False)


def pairings(played: Outcomes, order: list[str]) -> pd.DataFrame:
    """The cross-table's cells that aren't empty, which in a large Swiss are very few of them."""
    places = {bot: place for place, bot in enumerate(order)}
    rows = [(x, y, round(records[x].mean_score, 4)) for pair, records in played.items() for x, y in (pair, pair[::-1])]
    rows.sort(key=lambda row: (places[row[0]], places[row[1]]))
    return pd.DataFrame(rows, columns=["bot", "opponent", "mean_score"])


def bouts(event: Event, chart: StagePairings, played: Outcomes) -> pd.DataFrame:
    """A row for each bout and bye of a Swiss or knockout. Wins and the mean score are `bot`'s."""
    rows = []
    for number, stage in enumerate(chart.stages, 1):
        for bot, opponent in stage:
            record = played.get(pairing(bot, opponent), {}).get(bot) if opponent else None
            figures = (record.wins, record.draws, record.losses, round(record.mean_score, 4)) if record else [None] * 4
            rows.append(
                (event.name, number, bot, opponent, *figures, schedule_of(event).through((bot, opponent), played))
            )
    table = pd.DataFrame(rows, columns=["event", "stage", "bot", "opponent", *_TALLIED, "mean_score", "through"])
    return table.astype({"mean_score": float, **dict.fromkeys(_TALLIED, "Int64")})
