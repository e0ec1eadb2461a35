"""Sentences that say what one event's results do not settle. The terminal and the report both show them."""

from collections.abc import Iterator, Sequence

import pandas as pd

from arena.records import Event
from arena.text import listed

FEW_REPETITIONS = 10
_MOST_NAMES = 8
_UNSETTLED_SHARE = 0.2
_DRIFT = 0.05


def on_standings(event: Event, standings: pd.DataFrame, finished: bool) -> Iterator[str]:
    if not finished:
        yield "This event is unfinished. Its bots have met different opponents, so their order says little yet."
    if event.schedule == "knockout" or not finished:
        return
    if event.repetitions == 1:
        yield "With one match for each pair, luck can't be measured, so there are no intervals and no ties are shown."
    elif event.repetitions < FEW_REPETITIONS:
        yield (
            f"With only {event.repetitions} matches for each pair, a rare outcome with a very different score may not "
            "have come up. The ranges allow for that only roughly. More matches (repetitions) make them surer."
        )
    if event.schedule == "panel":
        yield "The candidates met only the panel of opponents. They are ranked by mean score, above the panel itself."
        return
    top = standings.iloc[0]
    if not event.challenger and event.ranking.by == "points" and top["mean_score"] < standings["mean_score"].max():
        best = standings.nlargest(1, "mean_score").iloc[0]
        yield (
            f"Points and mean score disagree about the top: {top['bot']} is first on points, but {best['bot']} has the "
            f"best mean score ({best['mean_score']:+z.1f} to {top['mean_score']:+z.1f}). Points count only who won "
            "each match, and the score counts by how much."
        )


def on_seeds(event: Event, seeding: pd.DataFrame, seeds: Sequence[str]) -> Iterator[str]:
    """`seeding` is the table of the event that gave a knockout its `seeds`."""
    for _, bots in seeding.groupby("rank")["bot"]:
        if len(level := list(bots)) > 1 and set(level) & set(seeds):
            what = "their seeds were" if set(level) <= set(seeds) else "who qualified was"
            yield f"{listed(level, _MOST_NAMES)} were level in {event.seeding}, so {what} settled by lot."


def on_nash_averages(event: Event, metrics: pd.DataFrame) -> Iterator[str]:
    if metrics["nash_average"].isna().all():
        return
    if metrics["nash_low"].isna().all():
        yield "The Nash figures have no intervals here, and luck in one pair's score can change them all."
    # Luck in a single match is the yardstick: a wider interval means that the mix itself is in doubt.
    elif len(wide := metrics[metrics["nash_high"] - metrics["nash_low"] > 2 * event.rules.luck]):
        yield (
            f"These matches don't settle the Nash average of {listed(list(wide['bot']), _MOST_NAMES)}: luck could "
            "change which bots are in the mix."
        )


def on_evolution(metrics: pd.DataFrame, evolution: pd.DataFrame) -> Iterator[str]:
    if evolution.empty:
        return
    if metrics["share_low"].isna().all():
        yield "The shares have no intervals here, and luck in one pair's score can change them all."
    elif len(wide := metrics[metrics["share_high"] - metrics["share_low"] > _UNSETTLED_SHARE]):
        yield f"These matches don't settle the share of {listed(list(wide['bot']), _MOST_NAMES)}: luck could change it."
    late = evolution.iloc[len(evolution) // 2 :]
    if (late.max() - late.min()).max() > _DRIFT:
        yield f"The shares were still moving after {len(evolution) - 1} generations, so they are not where it ends."
