"""How long a tournament will take, from a rehearsal of a few of its fixtures."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import takewhile

from arena.records import Event, Pairing, StagePairings, Tournament
from arena.referee.sharing_trial import SLOW_MATCH
from arena.schedules import matches_of_one_bot, pairings, schedule_of
from arena.tournament.dispatching import play_fixtures
from arena.tournament.running import fixture_of
from arena.tournament.workers import Workers

_MOST_FIXTURES = 100
_MOST_REPETITIONS = 20
_MOST_SECONDS = 8
_BOTS_IN_BLOCKS = 16


def estimate(tournament: Tournament, seconds: Mapping[str, float], workers: Workers) -> tuple[float, dict[str, float]]:
    """The seconds in all, and those that each slow bot adds. `seconds` is what a match is known to cost some bots.

    A slow bot is left out of the rehearsal, and its time is added instead.
    """
    slow = {bot: 0.0 for bot, each in seconds.items() if each > SLOW_MATCH}
    total = 0.0
    for event in tournament.events:
        quick_bots = [bot for bot in event.field if bot not in slow]
        total += schedule_of(event).fixtures(event) * _seconds_a_fixture(tournament, event, quick_bots, workers)
        for bot in slow.keys() & set(event.field):
            slow[bot] += seconds[bot] * matches_of_one_bot(event, bot) / workers.jobs
    return total + sum(slow.values()), slow


def _seconds_a_fixture(tournament: Tournament, event: Event, bots: list[str], workers: Workers) -> float:
    """From a sample of the whole field. A quick round robin is mostly played in blocks, so some are rehearsed too."""
    most = min(_MOST_FIXTURES, schedule_of(event).fixtures(event))
    neighbours = list(zip(bots, bots[1:] + bots[:1], strict=True))
    step = max(1, len(bots) // most)
    seconds = _rehearse(tournament, event, neighbours[::step][:most], workers)
    if event.schedule != "round-robin" or len(bots) < _BOTS_IN_BLOCKS:
        return seconds
    few = replace(event, field=tuple(sorted(bots)[:_BOTS_IN_BLOCKS]))
    if seconds * schedule_of(few).fixtures(few) < _MOST_SECONDS:
        return _rehearse(tournament, event, pairings(few, StagePairings()), workers)
    return seconds


def _rehearse(tournament: Tournament, event: Event, pairs: Iterable[Pairing], workers: Workers) -> float:
    """The mean time from one fixture's end to the next. The seed is not the real one, so nothing is given away."""
    entrants = {entrant.name: entrant for entrant in tournament.entrants}
    rehearsal = replace(tournament, seed="rehearsal")
    short = replace(event, repetitions=min(event.repetitions, _MOST_REPETITIONS))
    fixtures = (fixture_of(rehearsal, short, entrants[a], entrants[b]) for a, b in pairs)
    began = time.perf_counter()
    in_time = takewhile(lambda _: time.perf_counter() - began < _MOST_SECONDS, fixtures)
    played = sum(map(len, play_fixtures(rehearsal, event, in_time, workers)))
    return (time.perf_counter() - began) / max(played, 1) * event.repetitions / short.repetitions
