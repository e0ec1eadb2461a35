"""Sharing a process changes no result, and no kind of memory escapes the limit."""

from pathlib import Path
from random import Random

import pytest

pytestmark = pytest.mark.filterwarnings("ignore:rejected")

TAKES_MEMORY = """
kept = []
def move(view):
    try:
        if view.round == {round}:
            kept.append({allocation})
        if view.round == {round} + {held_for}:
            kept.clear()
            kept.append("done")
    except {caught}:
        pass
    return view.gestures[len(kept)]
"""
ALLOCATIONS = ("bytes({} << 20)", "[None] * ({} << 17)", "[bytes(1 << 20) for _ in range({})]")
CHANGES_A_SETTING = """
{imports}
def move(view):
    if view.round in ({round}, {round} + {held_for}):
        step = 1 if view.round == {round} else -1
        {change}
    return view.gestures[int({value}) % 5]
"""
SETTINGS = [
    ("import decimal", "decimal.getcontext().prec += step", "decimal.getcontext().prec"),
    ("d = __import__('decimal')", "d.getcontext().prec += step", "d.getcontext().prec"),
    ("import sys", "sys.setrecursionlimit(sys.getrecursionlimit() + step)", "sys.getrecursionlimit()"),
    ("from gc import *", "set_threshold(get_threshold()[0] + step)", "get_threshold()[0]"),
    ("import os", "os.environ['N'] = str(int(os.environ.get('N', 0)) + step)", "os.environ.get('N', 0)"),
    ("import math as m", "m.e += step", "m.e"),
    ("import csv", "csv.field_size_limit(csv.field_size_limit() + step)", "csv.field_size_limit()"),
    ("import logging", "logging.root.level += step", "logging.root.level"),
    ("from pathlib import Path", "Path(str(view.rng.random())).touch() if step > 0 else [f.unlink() for f in Path().iterdir()]", "len(list(Path().iterdir()))"),  # noqa: E501
    ("import numpy as np", "np.set_printoptions(np.get_printoptions()['precision'] + step)", "np.get_printoptions()['precision']"),  # noqa: E501
]  # fmt: skip


def generated_bot(number, most_megabytes, in_wasm=False):
    """Each acts after round 200, when the trial beside other copies is over, and most undo it before the end."""
    rng = Random(number)
    moment = {"round": rng.randrange(201, 210), "held_for": rng.choice([1, 5, 1000])}
    if number % 2:
        settings = SETTINGS[:-1] if in_wasm else SETTINGS
        imports, change, value = settings[number // 2 % len(settings)]
        return CHANGES_A_SETTING.format(imports=imports, change=change, value=value, **moment)
    megabytes = max(1, int(most_megabytes * rng.choice([0.05, 0.15, 0.3, 0.5, 1])))
    caught = rng.choice(["Exception", "BaseException", "MemoryError"])
    return TAKES_MEMORY.format(allocation=rng.choice(ALLOCATIONS).format(megabytes), caught=caught, **moment)


def assert_sharing_changes_nothing(run, write, sources, **settings):
    for number, source in enumerate(sources):
        write(f"class/bot{number}.py", source)
    for lockstep in (100, 1):
        results = run("class", gauntlet="cycle", rounds=220, lockstep=lockstep, out=f"by{lockstep}", **settings)
        assert results.rejected.empty
    assert Path("by100/matches.csv").read_bytes() == Path("by1/matches.csv").read_bytes()
    return results


def test_bots_that_swallow_memory_errors_or_change_a_setting_play_as_they_do_alone(run, write):
    sources = [generated_bot(number, most_megabytes=50) for number in range(2 * len(SETTINGS))]
    assert_sharing_changes_nothing(run, write, sources, memory=64, repetitions=4)


@pytest.mark.slow
def test_the_same_holds_for_a_hundred_bots_of_up_to_400_mb(run, write):
    sources = [generated_bot(number, most_megabytes=400) for number in range(100)]
    assert_sharing_changes_nothing(run, write, sources, repetitions=4)


@pytest.mark.slow
def test_the_same_holds_in_webassembly(run, write):
    sources = [generated_bot(number, most_megabytes=50, in_wasm=True) for number in range(16)]
    assert_sharing_changes_nothing(run, write, sources, memory=64, repetitions=4, sandbox="wasm")


@pytest.mark.parametrize("megabytes", [80, 200])
def test_a_copy_that_asks_for_more_than_the_limit_is_refused_as_it_is_alone(run, write, megabytes):
    source = TAKES_MEMORY.format(round=205, held_for=5, allocation=f"bytes({megabytes} << 20)", caught="Exception")
    assert_sharing_changes_nothing(run, write, [source], memory=64)


def test_shared_memory_is_refused(run, write):
    bot = write("bot.py", "import mmap\ndef move(view):\n    mmap.mmap(-1, 30 << 20).resize(4096)\n    return 'rock'")
    assert set(run(bot, "cycle", rounds=2, memory=64).faults["message"]) == {"used more memory than the limit"}


def test_deleted_files_that_are_kept_open_count_towards_the_folders_limit(run, write):
    source = """
        import tempfile
        kept = []
        def move(view):
            if view.round < 3:
                kept.append(tempfile.TemporaryFile(buffering=0))
                kept[-1].write(bytes(12 << 20))
            return "rock"
    """
    faults = run(write("bot.py", source), "cycle", rounds=5).faults
    assert set(zip(faults["kind"], faults["round"], strict=True)) == {("limit", 2)}
