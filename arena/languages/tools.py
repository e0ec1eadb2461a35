"""The compilers and runtimes on this machine."""

import glob
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache

from arena.languages.table import LANGUAGES
from arena.records import Program

_SYSTEM_PARTS = (
    "/bin",
    "/usr/bin",
    "/usr/include",
    "/usr/libexec",
    "/usr/local/include",
    "/usr/share/java",
    "/usr/share/javazi*",
    "/usr/share/nodejs",
    "/dev/random",
    "/etc/crypto-policies",
    "/etc/java*",
)
_PARTS_OF_AN_INSTALLATION = ("bin", "lib", "lib64", "libexec", "include", "conf", "*-linux-gnu", "pyvenv.cfg")


def path_of(tool: str) -> str | None:
    """The Python on the PATH is often a wrapper that starts another process, which no bot may do."""
    if tool in ("python", "python3"):
        return getattr(sys, "_base_executable", sys.executable) if sys.platform == "win32" else sys.executable
    found = shutil.which(tool)
    return found and os.path.abspath(found)


@cache
def parts_of(path: str) -> tuple[str, ...]:
    """The files and folders that an installed program may need. It may be installed in someone's home folder."""
    patterns = list(_SYSTEM_PARTS)
    for place in filter(os.path.isabs, (path, os.path.realpath(path) if os.path.isabs(path) else "")):
        patterns.append(glob.escape(place))
        prefix, folder = os.path.split(os.path.dirname(place))
        if folder == "bin":
            patterns += [os.path.join(glob.escape(prefix), part) for part in _PARTS_OF_AN_INSTALLATION]
    found = {os.path.realpath(each) for pattern in patterns for each in glob.glob(pattern)}
    return tuple(sorted(each for each in found if os.access(each, os.R_OK)))


def versions(programs: Iterable[Program]) -> dict[str, str]:
    """Of each tool that builds or runs these bots, and is installed."""
    languages = [LANGUAGES[name] for name in {program.language for program in programs} & LANGUAGES.keys()]
    found = {}
    for language in languages:
        for tool in language.tools:
            if (path := path_of(tool)) and (version := _version(path, language.version_option)):
                found[tool] = version
    return dict(sorted(found.items()))


@cache
def _version(path: str, option: str) -> str:
    try:
        said = subprocess.run([path, option], stdin=subprocess.DEVNULL, capture_output=True, timeout=60, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    number = re.search(rb"\d+(\.\d+)+|\d+", re.sub(rb"\(.*?\)", b"", said.stdout + said.stderr))
    return number[0].decode() if number else ""
