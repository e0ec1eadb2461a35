"""What a real seat is charged for. The clock's ticks are counted, so the machine's speed decides nothing."""

from pathlib import Path

import pytest
from traces import eventually

from arena.games import MatchRules, Round, built_in
from arena.records import Limits, Program
from arena.referee import clock, sharing_trial
from arena.referee.stepwise_bot import StepwiseBot
from arena.sandbox.backends import NativeSandbox
from arena.seat.protocol import SeatJob
from arena.tournament.planning import find_one_bot

TIE = Round("rock", "rock", "", 0)
THINK = """
import os
from concurrent.futures import ThreadPoolExecutor
def think():
    while not os.path.exists("go"): pass
    return "rock"
"""


@pytest.fixture
def sandbox(tmp_path):
    sandbox = NativeSandbox(str(tmp_path / "seats"))
    yield sandbox
    sandbox.close()


@pytest.fixture
def seat(sandbox, monkeypatch):
    """Its bot may sleep for four ticks in a move, and twenty in a match of any length."""
    monkeypatch.setattr(clock, "sleep_limit", lambda cpu_seconds: 4 * clock.TICK)
    monkeypatch.setattr(clock, "match_length", lambda job: 1)

    def seat(source, **limits):
        program = Program("bot.py", (("bot.py", source.encode()),))
        return StepwiseBot(SeatJob(program, MatchRules(built_in("rps"), 100_000, 0), (1,), Limits(**limits)), sandbox)

    return seat


@pytest.fixture
def after_each_tick(monkeypatch):
    def after_each_tick(action, tick=clock.Clock.tick):
        def tick_and_act(watched):
            tick(watched)
            action(watched)

        monkeypatch.setattr(clock.Clock, "tick", tick_and_act)

    return after_each_tick


def let_the_bot_go_on(watched):
    Path(watched._child.scratch, "go").touch()


@pytest.mark.parametrize(
    "move", ["think()", "ThreadPoolExecutor(1).submit(think).result()"], ids=["in its main thread", "in another"]
)
def test_waiting_for_a_busy_core_is_charged_neither_as_thought_nor_as_sleep(seat, after_each_tick, monkeypatch, move):
    """A process that waits for a core is ready to run, while its CPU clock stands still."""
    monkeypatch.setattr(clock, "cpu_seconds", lambda pid: 0.0)
    ticks = []

    def go_on_after_twelve_ticks(watched):
        if not watched._loading:
            ticks.append(watched)
        if len(ticks) == 12:
            let_the_bot_go_on(watched)

    after_each_tick(go_on_after_twelve_ticks)
    with seat(f"{THINK}def move(view):\n    return {move}", move_time=0.05) as bot:
        assert bot.move(None) == "rock"
    assert bot.report.fault is None


@pytest.mark.parametrize("nap", [0.001, 0.02])
def test_short_naps_add_up_to_a_timeout(seat, nap):
    with seat(f"import time\ndef move(view):\n    time.sleep({nap})\n    return 'rock'") as bot:
        moved = bot.move(None)
        while moved:
            moved = bot.move(TIE)
    assert "slept or waited" in bot.report.fault.message


def test_a_bot_is_charged_for_its_own_delay_and_not_for_the_persons(seat, after_each_tick):
    ticks = []
    after_each_tick(ticks.append)
    with seat("import time\ndef move(view):\n    while view.round == 2: time.sleep(9)\n    return 'rock'") as bot:
        assert bot.move(None) == "rock"
        ticks.clear()
        assert eventually(lambda: len(ticks) > 24)
        assert [bot.move(TIE), bot.move(TIE)] == ["rock", None]
    assert (bot.report.fault.kind, bot.report.fault.line, bot.report.fault.round) == ("timeout", 3, 2)


def test_the_trial_counts_sleep_towards_the_time_of_a_match(sandbox, after_each_tick, monkeypatch, write):
    """The trial ends after one move, with a tenth of a second of sleep. A match allows 25 s for 1,000 moves."""
    monkeypatch.setattr(sharing_trial, "_MOST_SECONDS", 0)
    after_each_tick(lambda watched: watched.slept >= 0.1 and let_the_bot_go_on(watched))
    source = "import os, time\ndef move(view):\n    while not os.path.exists('go'): time.sleep(0.01)\n    return 'rock'"
    napper = find_one_bot(write("napper.py", source))
    found = sharing_trial.try_lockstep(napper, MatchRules.fixed(built_in("rps"), 1000), Limits(), sandbox)
    assert found.runs_out
    assert found.why_alone.startswith("takes more than")


HOARDS = {
    "files": ("for n in range(100): open(f'{view.round}-{n}', 'w').close()", 5),
    "bytes": ("open(str(view.round), 'wb').write(bytes(5 << 20))", 6),
    "output": ("os.write(1, bytes(300_000))", 3),
    "threads": ("for _ in range(10): threading.Thread(target=time.sleep, args=[60], daemon=True).start()", 3),
}
"""What a bot does in every round, and the round in which that takes it past a limit."""


@pytest.mark.parametrize("tick", [0.002, 60], ids=["noticed in play", "noticed at the end"])
@pytest.mark.parametrize(("hoard", "where"), [*((hoard, "native") for hoard in HOARDS), ("files", "wasm")])
def test_a_limit_is_passed_in_the_same_round_whenever_the_clock_looks(run, write, monkeypatch, hoard, where, tick):
    monkeypatch.setattr(clock, "TICK", tick)
    deed, expected = HOARDS[hoard]
    head = "import os, threading, time\nif hasattr(os, 'fork'): threading.stack_size(1 << 16)\n"
    bot = write("a.py", f"{head}def move(view):\n if view.round < 8:\n  {deed}\n return 'rock'")
    faults = run(bot, "cycle", rounds=9, repetitions=1, sandbox=where).faults
    assert faults[["kind", "round"]].to_numpy().tolist() == [["limit", expected]]
    assert faults["line"].isna().all()
