"""Running the command, or some Python, in a new process that has the large libraries loaded already."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
_context.set_forkserver_preload(
    ["arena.cli", "arena.api.tournaments", "arena.report.html_page", "scipy.optimize", "pytest"]
)


def command(*words):
    return python("from arena.cli import main; main()", *map(str, words))


def python(code, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("out", "errors")]
        process = _context.Process(target=_run, args=(code, arguments, os.getcwd(), dict(os.environ), streams))
        process.start()
        process.join(120)
        process.kill()
        return subprocess.CompletedProcess(arguments, process.exitcode, *(s.read_text("utf-8") for s in streams))


def _run(code, arguments, folder, environment, streams):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment, LOKY_MAX_CPU_COUNT="1")
    for descriptor, stream in enumerate(streams, 1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.argv = ["arena", *arguments]
    exec(code, {"__name__": "__main__"})
