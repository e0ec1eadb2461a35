"""Looking at what a run leaves: its stored rounds, and its processes."""

import contextlib
import time

import psutil

from arena.store import Reader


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


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()
