"""One real seat, driven a request at a time."""

import pytest

from arena.games import MatchRules, Round, built_in
from arena.records import FaultKind, Limits, Program
from arena.referee.clock import Clock
from arena.referee.stepwise_bot import StepwiseBot
from arena.sandbox.backends import NativeSandbox
from arena.sandbox.process import ProcessSandbox
from arena.seat.protocol import SeatJob

RULES = MatchRules(built_in("penney"), 5, 0)
LONG_ROUND = Round("HHH", "TTT", "HT" * 200_000, 1)


def job_for(source):
    return SeatJob(Program("bot.py", (("bot.py", source.encode()),)), RULES, (0,), Limits())


@pytest.fixture(params=[pytest.param(NativeSandbox, marks=pytest.mark.cold_start), ProcessSandbox])
def seat(request, tmp_path):
    sandbox = request.param(str(tmp_path / "seats"))
    yield lambda source: StepwiseBot(job_for(source), sandbox)
    sandbox.close()
    assert list(tmp_path.glob("seats/*")) == []


def test_a_request_larger_than_a_pipe_arrives_whole(seat):
    with seat("def choose(view):\n    print(view.score, view.theirs)\n    return 'HHH'") as bot:
        assert [bot.move(None), bot.move(LONG_ROUND)] == ["HHH", "HHH"]
    assert (bot.report.fault, bot.report.prints) == (None, "0 []\n1 ['TTT']\n")


def test_a_bot_that_answers_without_reading_a_long_request_cannot_block_the_referee(seat):
    source = "import os, select\ndef choose(view):\n    os.write(4, bytes(2))\n    select.select([3], [], [])\n"
    with seat(source + "    os.write(4, bytes(2))\n    select.select([], [], [])") as bot:
        assert [bot.move(None), bot.move(LONG_ROUND)] == ["HHH", None]
    assert bot.report.fault.kind == FaultKind.ILLEGAL_MOVE


def test_a_bot_that_exits_is_placed_at_its_line_and_round_and_not_asked_again(seat):
    with seat("import os\ndef choose(view):\n    return os._exit(3) if view.round else 'HHH'") as bot:
        assert [bot.move(None), bot.move(LONG_ROUND), bot.move(LONG_ROUND)] == ["HHH", None, None]
    fault = bot.report.fault
    assert (fault.message, fault.line, fault.round) == ("its process ended with status 3", 3, 1)


def test_a_bot_that_fails_to_load_gives_no_move(seat):
    with seat("1 / 0") as bot:
        assert bot.move(None) is None
    assert bot.report.fault.summary == "bot.py, line 1: ZeroDivisionError: division by zero"


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("os.write(1, bytes(2 * 10**6))", "wrote more than the limit"),
        ("[open(str(n), 'w').close() for n in range(501)]", "kept more than"),
        ("[open(str(n), 'w').close() for n in range(501)]; 1 / 0", "kept more than"),
    ],
)
def test_a_bot_that_writes_too_much_has_that_fault_though_the_clock_never_looked(seat, monkeypatch, deed, cause):
    monkeypatch.setattr(Clock, "tick", lambda _: None)
    with seat(f"import os\ndef choose(view):\n    {deed}\n    return 'HHH'") as bot:
        bot.move(None)
    assert (bot.report.fault.kind, cause in bot.report.fault.message) == (FaultKind.LIMIT, True)


@pytest.mark.parametrize(
    ("source", "moves", "line"),
    [("1 / 0", [None, None], 1), ("def choose(v):\n    return 1 / 0 if v.round else 'HHH'", ["HHH", None], 2)],
)
def test_a_bot_with_no_sandbox_has_its_fault_reported_in_the_same_way(source, moves, line):
    with StepwiseBot(job_for(source), sandbox=None) as bot:
        assert [bot.move(None), bot.move(LONG_ROUND)] == moves
    assert bot.report.fault.summary == f"bot.py, line {line}: ZeroDivisionError: division by zero"
