import sys

import pytest

from arena.games import MatchRules, built_in
from arena.games.messages import decode_reply, encode_request
from arena.records import Limits, Program
from arena.seat import loading
from arena.seat.loading import LoadedBot, precompiled
from arena.seat.protocol import SeatJob

RPS = built_in("rps101")


def loaded(source, seeds=(1,), helper=None):
    files = {"arena_house/x.py": source} | ({"arena_house/aid.py": helper} if helper else {})
    frozen = tuple((name, text.encode()) for name, text in files.items())
    program = Program("arena_house/x.py", frozen, package="arena_house")
    return LoadedBot(SeatJob(program, MatchRules(RPS, 9, 0), seeds, Limits()), "/scratch/arena_house/x.py")


def first_moves(bot, copies):
    bot.start()
    return decode_reply(RPS, bot.bot_side.answer(encode_request([(None, None)] * copies)))


def test_each_copy_draws_from_its_own_seed_whatever_its_neighbours():
    source = "import random\ndef move(view):\n    return random.choice(view.gestures)"
    together = first_moves(loaded(source, (1, 2, 1)), 3)
    assert together[0] == together[2] != together[1] == first_moves(loaded(source, (2,)), 1)[0]


def test_each_copy_has_its_own_frozen_helper_which_nothing_else_can_import():
    source = "from .aid import calls\ndef move(view):\n    calls.append(1)\n    return view.gestures[len(calls)]"
    assert first_moves(loaded(source, (1, 2), "calls = []"), 2) == ["paper", "paper"]
    assert "arena_house.aid" not in sys.modules


def test_a_fault_in_a_frozen_helper_names_its_line():
    bot = loaded("from .aid import move", helper="\ndef move(view):\n    return {}[0]")
    with pytest.raises(KeyError) as caught:
        first_moves(bot, 1)
    assert bot.fault(caught.value).summary == "arena_house/aid.py, line 3: KeyError: 0"


@pytest.mark.parametrize(
    ("source", "ready"), [("x = 1", True), ("x = (", False), ("1 is 1", False), ("#" * 500_001, False)], ids=range(4)
)
def test_only_clean_sources_of_a_bounded_size_are_compiled_ahead(source, ready):
    assert bool(precompiled(Program("a.py", (("a.py", source.encode()),)))) == ready


@pytest.mark.parametrize(
    ("most_bytes", "expected"), [(10**6, [b"x = 1", b"x = 2"]), (0, [b"x = 1", b"x = 2", b"x = 1"])]
)
def test_a_source_is_compiled_again_only_when_too_much_code_was_kept(monkeypatch, most_bytes, expected):
    compiled = []
    monkeypatch.setattr(loading, "_kept_code", {})
    monkeypatch.setattr(loading, "_MOST_BYTES_KEPT", most_bytes)
    monkeypatch.setattr(loading, "compiled", lambda source, *rest: compiled.append(source) or b"code of " + source)
    for source in (b"x = 1", b"x = 1", b"x = 2", b"x = 1"):
        assert precompiled(Program("a.py", (("a.py", source),))) == b"code of " + source
    assert compiled == expected
