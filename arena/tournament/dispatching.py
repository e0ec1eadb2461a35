"""Handing an event's fixtures to the workers."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from arena.records import Event, Fixture, FixtureResult, Match, Tournament
from arena.referee.fixture import BlockResult, play_block
from arena.sandbox.interface import Sandbox
from arena.schedules import schedule_of
from arena.tournament.blocks import Blocks
from arena.tournament.reuse_earlier_results import ReusedResults
from arena.tournament.workers import Workers


@dataclass(frozen=True)
class _Task:
    """What a worker is given at a time."""

    block: list[Fixture]
    first: tuple[Match, ...] = ()
    """The matches that an earlier folder has, of a block of one fixture."""
    twins: Sequence[Fixture] = ()
    """Fixtures that differ from a block of one only in the first bot's name."""


def play_fixtures(
    tournament: Tournament,
    event: Event,
    fixtures: Iterable[Fixture],
    workers: Workers,
    earlier: Sequence[ReusedResults] = (),
) -> Generator[list[FixtureResult], None, None]:
    """The results of some of an event's fixtures, a block at a time."""
    blocks = Blocks(tournament, event, workers.jobs)
    tasks = ((task,) for task in _tasks(event, fixtures, blocks, earlier))
    with closing(workers.map(_play_task, tasks)) as results:
        for played in results:
            blocks.note(played)
            yield played.fixtures


def _tasks(
    event: Event, fixtures: Iterable[Fixture], blocks: Blocks, earlier: Sequence[ReusedResults]
) -> Iterator[_Task]:
    if schedule_of(event).same_luck:
        for fixture, *twins in _alike(fixtures):
            yield _Task([fixture], _reusable_matches(earlier, event, fixture), twins)
        return
    for block in blocks.of(fixtures):
        unbegun = []
        for fixture in block:
            if first := _reusable_matches(earlier, event, fixture):
                yield _Task([fixture], first)
            else:
                unbegun.append(fixture)
        if unbegun:
            yield _Task(unbegun)


def _reusable_matches(earlier: Sequence[ReusedResults], event: Event, fixture: Fixture) -> tuple[Match, ...]:
    """The fixture's first matches, from the earlier folder that has the most of them."""
    return max((folder.first_matches(event, fixture) for folder in earlier), key=len, default=())


def _alike(fixtures: Iterable[Fixture]) -> Iterable[list[Fixture]]:
    groups: dict[object, list[Fixture]] = {}
    for fixture in fixtures:
        groups.setdefault((fixture.key, fixture.a.program.content), []).append(fixture)
    return groups.values()


def _play_task(task: _Task, sandbox: Sandbox) -> BlockResult:
    """Identical bots with the same luck share one result, so that not even the clock can tell them apart."""
    played = play_block(task.block, sandbox, task.first)
    results = list(played.fixtures)
    for twin in task.twins:
        old, new = task.block[0].a.program.main, twin.a.program.main
        matches = tuple(_with_file_renamed(match, old, new) for match in results[0].matches)
        results.append(replace(results[0], bot_a=twin.a.name, matches=matches))
    return replace(played, fixtures=results)


def _with_file_renamed(match: Match, old: str, new: str) -> Match:
    """The match with another name for the main file in the first bot's fault."""
    if match.a.fault is None:
        return match
    return replace(match, a=replace(match.a, fault=match.a.fault.renamed(old, new)))
