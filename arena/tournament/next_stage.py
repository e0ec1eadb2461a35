"""Pairing the next stage of a Swiss or knockout event from the results so far."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from arena.records import Event, StagePairings, Tournament
from arena.schedules import schedule_of
from arena.schedules.luck import lot
from arena.schedules.tally import outcomes_of
from arena.store import Reader


def with_next_stage(tournament: Tournament, event: Event, reader: Reader) -> StagePairings | None:
    """The event's chart with one more stage, or None if the event is over. Its stages so far have been played."""
    schedule = schedule_of(event)
    if not schedule.adaptive:
        return None
    chart = reader.chart(event.name)
    if not chart.order:
        leaders = _leaders(tournament, event, reader)
        chart = StagePairings(schedule.entry_order(event, leaders, partial(lot, tournament.seed, event)))
    stage = schedule.next_stage(event, chart, outcomes_of(reader.verdicts(event.name)))
    return replace(chart, stages=(*chart.stages, stage)) if stage else None


def _leaders(tournament: Tournament, event: Event, reader: Reader) -> Sequence[str]:
    """The seeding event's standings, with bots that are level on everything in an order of chance."""
    if not event.seeding:
        return event.listed
    source = next(earlier for earlier in tournament.events if earlier.name == event.seeding)
    chart = reader.chart(source.name)
    outcomes = outcomes_of(reader.verdicts(source.name))
    table = schedule_of(source).table(source, chart, outcomes)
    ranks = {line.bot: line.rank for line in table}
    return sorted(ranks, key=lambda bot: (ranks[bot], lot(tournament.seed, event, bot)))
