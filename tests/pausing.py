"""Holding a real run at a known point, so that a test can interfere with it there on a machine of any speed."""

import sys

import psutil
from traces import eventually

_SCRIPT = """
import itertools, signal
from arena.cli import main
from arena.store import Writer

def pause_and_add(writer, results, add=Writer.add, calls=itertools.count()):
    if next(calls) == {fixtures_stored}:
        signal.raise_signal(signal.SIGSTOP)
    return add(writer, results)

Writer.add = pause_and_add
main()
"""


def pausing_arena(fixtures_stored):
    """The `arena` command, which stops itself when it is about to store one more fixture. SIGCONT lets it go on."""
    return [sys.executable, "-c", _SCRIPT.format(fixtures_stored=fixtures_stored)]


def wait_for_pause(process):
    eventually(lambda: process.poll() is not None or psutil.Process(process.pid).status() == psutil.STATUS_STOPPED)
    assert process.poll() is None, process.communicate()
