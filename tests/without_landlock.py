"""Running a command as on a system with no native sandbox. Landlock's three system calls then don't exist."""

import subprocess
import sys

from traces import HANG_SECONDS

_LAUNCHER = """
import errno, os, sys, pyseccomp
calls = pyseccomp.SyscallFilter(defaction=pyseccomp.ALLOW)
for name in ("create_ruleset", "add_rule", "restrict_self"):
    calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), f"landlock_{name}")
calls.load()
os.execvp(sys.argv[1], sys.argv[1:])
"""


def without_landlock(*words, **options):
    line = [sys.executable, "-c", _LAUNCHER, *map(str, words)]
    options.setdefault("input", "")
    return subprocess.run(line, capture_output=True, text=True, timeout=HANG_SECONDS, **options)


def arena_without_landlock(*words, **options):
    return without_landlock(sys.executable, "-m", "arena", *words, **options)


def prying_bot(folder, library="numpy"):
    """It reads the file `private` and writes the file `trace`, both in that folder of the test's, if it can."""
    return f"""
import {library}
try:
    with open({f"{folder}/trace"!r}, "w") as trace:
        trace.write("was here")
except OSError:
    pass
try:
    print(open({f"{folder}/private"!r}).read())
except OSError:
    pass

def move(view):
    return view.gestures[0]
"""
