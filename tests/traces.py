"""Looking at what a run leaves: its stored rounds, and its processes."""

import contextlib
import time

import psutil

from arena.store import Reader

HANG_SECONDS = 600
"""The tests' only limit on real time. It ends a real hang, and no machine should be slow enough to meet it."""


def matches_of(results):
    """Each match's row, and its rounds."""
    reader = Reader(results.folder)
    games = {event.name: event.rules.game for event in reader.tournament.events}
    for row in results.matches.itertuples():
        yield (
            row,
            games[row.event].unpack(reader.match(row.event, row.bot_a, row.bot_b, row.repetition).moves),
        )


def rounds_of(results):
    return [played for _, rounds in matches_of(results) for played in rounds]


def processes_using(temporary_folder):
    """A run's own processes have the folder as TMPDIR, and its templates and seats have it as an argument."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            marks = [*process.cmdline(), process.environ().get("TMPDIR", "")]
            if any(mark.startswith(str(temporary_folder)) for mark in marks):
                found.append(process)
    return found


def eventually(condition, pause=0.02):
    """Wait for the condition to be true, and give its value."""
    deadline = time.monotonic() + HANG_SECONDS
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(pause)
    return value
