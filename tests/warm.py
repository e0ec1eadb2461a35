"""Running the command, or some Python, in a new process that has the large libraries loaded already."""

import gc
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import shared_templates
from traces import HANG_SECONDS

_context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
_context.set_forkserver_preload(
    [
        "arena.cli",
        "arena.api.tournaments",
        "arena.report.csv_files",
        "arena.report.html_page",
        "arena.report.terminal",
        "joblib",
        "matplotlib.backends.backend_agg",
        "matplotlib.backends.backend_svg",
        "matplotlib.figure",
        "pytest",
        "scipy.integrate",
        "scipy.optimize",
    ]
)


def command(*words, input=""):
    return python("from arena.cli import main; main()", *map(str, words), input=input)


def python(code, *arguments, input=""):
    with tempfile.TemporaryDirectory() as folder, shared_templates.lending() as templates:
        typed, printed, errors = streams = [Path(folder, name) for name in ("in", "out", "errors")]
        typed.write_text(input, "utf-8")
        process = _context.Process(
            target=_run, args=(code, arguments, os.getcwd(), dict(os.environ), streams, templates)
        )
        process.start()
        try:
            process.join(HANG_SECONDS)
            assert process.exitcode is not None, f"this has hung: {code} {arguments}"
        finally:
            process.kill()
        return subprocess.CompletedProcess(
            arguments, process.exitcode, printed.read_text("utf-8"), errors.read_text("utf-8")
        )


def _run(code, arguments, folder, environment, streams, templates):
    # Collections would otherwise touch, and so copy, every page of the loaded libraries.
    gc.freeze()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment, LOKY_MAX_CPU_COUNT="1")
    for descriptor, stream in enumerate(streams):
        os.dup2(os.open(stream, os.O_RDWR | os.O_CREAT), descriptor)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.argv = ["arena", *arguments]
    shared_templates.borrow(templates)
    try:
        exec(code, {"__name__": "__main__"})
    finally:
        shared_templates.close_all()
