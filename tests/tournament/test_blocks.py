"""Fixtures that are played together come out as they do apart."""

from dataclasses import replace

import pytest

from arena.errors import ArenaError
from arena.records import BotReport, FixtureResult
from arena.referee import fixture as fixture_module
from arena.referee.fixture import BlockResult, play_block, play_fixture
from arena.schedules import pairings
from arena.store import Reader
from arena.tournament.blocks import Blocks
from arena.tournament.running import fixture_of
from arena.tournament.workers import Workers

HOUSE = ["constant", "frequency", "markov", "random"]
CRASHES_LATE = """
def move(view):
    if view.round == 15 and len(set(view.theirs)) == 1 and view.rounds == 20:
        raise ValueError("bored")
    return view.rng.choice(view.gestures)
"""


def fixtures_in(results):
    reader = Reader(results.folder)
    tournament = reader.tournament
    (event,) = tournament.events
    bots = {bot.name: replace(bot, program=replace(bot.program, shareable=True)) for bot in tournament.entrants}
    return [fixture_of(tournament, event, bots[a], bots[b]) for a, b in pairings(event, reader.chart(event.name))]


def timeless(results):
    """By pairing, without the seconds."""
    return {
        (result.bot_a, result.bot_b): [
            replace(match, a=BotReport(match.a.fault), b=BotReport(match.b.fault)) for match in result.matches
        ]
        for result in results
    }


@pytest.fixture
def sandbox():
    with Workers(1) as workers:
        yield workers.sandbox


@pytest.fixture
def attempts(monkeypatch):
    """The pairings and repetitions of each time that seats are started."""
    made, play = [], fixture_module.play_in_lockstep

    def noted(fixtures, repetitions, sandbox):
        made.append([(each.a.name, each.b.name, repetition) for each in fixtures for repetition in repetitions])
        return play(fixtures, repetitions, sandbox)

    monkeypatch.setattr(fixture_module, "play_in_lockstep", noted)
    return made


@pytest.mark.parametrize(
    "settings",
    [
        {"rounds": 20},
        {"rounds": 20, "noise": 0.2, "repetitions": 1},
        {"best_of": 3},
        {"game": "penney", "rounds": 6, "repetitions": 1},
        {"game": "penney", "rounds": 6, "blind": True, "heads": [0.3, 0.7]},
    ],
    ids=str,
)
def test_a_block_is_one_attempt_with_the_results_of_its_fixtures_apart(run, sandbox, attempts, settings):
    takes_turns = settings.get("game") == "penney" and "blind" not in settings
    bots = ["counter-sequence", "frequency", "random"] if takes_turns else HOUSE
    fixtures = fixtures_in(run(*bots, trusted=False, **settings))
    apart = [play_fixture(each, sandbox) for each in fixtures]
    attempts.clear()
    together = play_block(fixtures, sandbox)
    assert (len(attempts), together.interrupted_by) == (1, frozenset())
    assert timeless(together.fixtures) == timeless(apart)


def test_a_fault_costs_only_its_own_matches_and_nobody_replays_a_match_twice(run, write, sandbox, attempts):
    fixtures = fixtures_in(run(write("late.py", CRASHES_LATE), *HOUSE[:3], rounds=20))
    apart = timeless(play_fixture(each, sandbox) for each in fixtures)
    attempts.clear()
    together = play_block(fixtures, sandbox)
    assert (timeless(together.fixtures), together.interrupted_by) == (apart, {"late"})
    assert [pair for pair, matches in apart.items() if matches[0].a.fault or matches[0].b.fault] == [
        ("constant", "late")
    ]
    played = [match for attempt in attempts for match in attempt]
    assert {played.count(match) for match in played} == {2}


def test_a_machine_with_no_room_for_a_block_plays_its_fixtures_apart(run, sandbox, monkeypatch):
    fixtures, play = fixtures_in(run(*HOUSE[:3], rounds=5)), fixture_module.play_in_lockstep

    def only_two_seats(block, repetitions, sandbox):
        if len(block) > 1:
            raise ArenaError("too many open files")
        return play(block, repetitions, sandbox)

    monkeypatch.setattr(fixture_module, "play_in_lockstep", only_two_seats)
    assert len(play_block(fixtures, sandbox).fixtures) == 3


def test_only_quick_faultless_bots_share_blocks_and_every_fixture_is_played_once(run):
    results = run("house", without=["champion", "ensemble"], rounds=2, trusted=True)
    stored = Reader(results.folder)
    (event,) = stored.tournament.events
    fixtures = fixtures_in(results)
    slow, faulty = sorted(event.field)[2:4]

    def blocks_under(**limits):
        tournament = replace(stored.tournament, limits=replace(stored.tournament.limits, **limits))
        blocks, made = Blocks(tournament, event, jobs=1), []
        for block in blocks.of(fixtures):
            made.append([(each.a.name, each.b.name) for each in block])
            for a, b in made[-1]:
                reports = (BotReport(seconds=0.4 if name == slow else 0.001) for name in (a, b))
                match = replace(stored.matches(event.name, a, b, range(1))[0], **dict(zip("ab", reports, strict=True)))
                blocks.note(BlockResult([FixtureResult(event.name, a, b, (match,))], frozenset([faulty])))
        return made

    made = blocks_under(trusted=False)
    assert sorted(pair for block in made for pair in block) == sorted((each.a.name, each.b.name) for each in fixtures)
    assert {name for block in made if len(block) > 1 for pair in block for name in pair} == {*event.field} - {
        slow,
        faulty,
    }
    assert max(map(len, blocks_under(trusted=False, lockstep=1))) == 1
    assert max(map(len, blocks_under(trusted=True))) == 1
