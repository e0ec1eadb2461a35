"""The versions of all that could change a result: the arena, Python, the libraries and the platform."""

import platform
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import PurePosixPath
from typing import Any

from arena.languages import tools
from arena.records import Entrant, Program
from arena.version import __version__

FILE = "provenance.json"
Provenance = dict[str, Any]
"""Its keys are stored, and public. Only "arena" is sure to have been recorded."""

_FOR_THE_STATISTICS = ("numpy", "pandas", "scipy")
_FOR_WEBASSEMBLY = ("componentize-py", "wasmtime")
_OURS = {"arena", "arena_house", "arena_roshambo"}
_IMPORT = re.compile(rb"(?m)^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))")


def current(entrants: Iterable[Entrant]) -> Provenance:
    """What this process would play these bots with."""
    distributions = set(_FOR_THE_STATISTICS)
    modules: set[str] = set()
    programs = [bot.program for bot in entrants]
    for program in programs:
        modules |= _modules_imported(program)
        if program.sandbox == "wasm":
            distributions.update(_FOR_WEBASSEMBLY)
    for module in modules - distributions - _OURS - sys.stdlib_module_names:
        distributions.update(_distributions_by_module().get(module, ()))
    libraries = {}
    for name in sorted(distributions):
        with suppress(metadata.PackageNotFoundError):
            libraries[name] = metadata.version(name)
    return {
        "arena": __version__,
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.release()} {platform.machine()}",
        "libraries": libraries | tools.versions(programs),
    }


def _modules_imported(program: Program) -> set[str]:
    """The top-level names, other than its own files'. Parsing a class's sources again would take seconds."""
    names = {*program.libraries, program.package}
    for _, source in program.modules:
        for module, several in _IMPORT.findall(source):
            names.update(part.split()[0].decode() for part in (module or several).split(b",") if part.strip())
    own = {part.removesuffix(".py") for path, _ in program.files for part in PurePosixPath(path).parts}
    return {name.partition(".")[0] for name in names} - {""} - (set() if program.package else own)


@cache
def _distributions_by_module() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _versions(provenance: Provenance) -> dict[str, str]:
    versions = {"arena": provenance["arena"], "Python": provenance.get("python"), **provenance.get("libraries", {})}
    return {name: version for name, version in versions.items() if version}


def in_words(provenance: Provenance) -> str:
    """Such as "arena 0.2.0, Python 3.11.7, numpy 2.1.0, on Linux 6.1 x86_64"."""
    words = ", ".join(f"{name} {version}" for name, version in _versions(provenance).items())
    if "platform" in provenance:
        return f"{words}, on {provenance['platform']}"
    return f"{words}, which recorded no other versions"


def changes(then: Provenance, now: Provenance) -> Iterator[str]:
    """A phrase for each thing that was recorded then, and is different now."""
    versions_now = _versions(now)
    for name, version in _versions(then).items():
        if versions_now.get(name) != version:
            yield f"{name} was {version}, and is {versions_now.get(name, 'not installed')}"
    if then.get("platform", now["platform"]) != now["platform"]:
        yield f"the platform was {then['platform']}, and is {now['platform']}"
