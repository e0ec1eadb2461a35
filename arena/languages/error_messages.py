"""From what a compiler or a dying program wrote, to a fault with its file and line."""

import posixpath
import re

from arena.languages.table import Language, source_files
from arena.records import Fault, FaultKind, Program
from arena.text import shorten

_COMPILERS_ERROR = re.compile(
    r"(?m)(?:\berror: (?!ld returned)|^(?=\w*Error: )|(?=undefined reference|multiple def))(.*)"
)
_OUT_OF_MEMORY = re.compile(r"OutOfMemoryError|bad_alloc|out of memory|[Aa]llocation failed|memory exhausted")
_RUNTIMES_OWN_LINE = re.compile(r"\s+at .*(node:|\(java\.base/| java\.base/)|Node\.js v")
_CPP_TYPE = re.compile(r"^([^']*)'(?=$| +what)")
"""The type of a C++ exception, with the quote that ends it."""
_NO_PLACE_OF_AN_ERROR = re.compile(r"(?m)^(In file included| +) from .*|^.*: warning: .*")
_MOST_LINES = 20
_LONGEST_LINE = 200
_LONGEST_MESSAGE = 400


def compile_error(program: Program, output: str) -> Fault:
    """The first error. `output` names files as their author does."""
    lines = _cut(output)
    found = _COMPILERS_ERROR.search(lines)
    if found is None:
        return Fault(FaultKind.CRASH, "could not be compiled", program.main, traceback=_first_of(lines))
    its_line = lines[lines.rfind("\n", 0, found.start()) + 1 :]
    file, line = (
        _place(program, its_line.partition("\n")[0])
        or _place(program, _NO_PLACE_OF_AN_ERROR.sub("", lines))
        or (program.main, None)
    )
    # Warnings may come before it, and are left out unless its place is among them.
    details = its_line if f"{file}:" in its_line.partition("\n")[0] else lines
    return Fault(FaultKind.CRASH, f"does not compile: {found[1].strip()}", file, line, _first_of(details))


def exception(program: Program, language: Language, log: str) -> Fault | None:
    """The error that a program reported as it died, if it did."""
    lines = _cut(log)
    reported = list(re.finditer(language.exception, lines)) if language.exception else []
    if not reported:
        return None
    found = reported[-1]
    said = [line for line in found[1].splitlines() if not line.startswith("\t")]
    message = _CPP_TYPE.sub(r"\1", " ".join(said)).replace("   what():  ", ": ").replace("java.lang.", "")
    details = lines[lines.rfind("\n", 0, found.start()) + 1 :]
    if message.startswith("SyntaxError"):
        # Node.js gives its place first.
        details = "\n".join(lines[: found.end()].splitlines()[-5:]) + lines[found.end() :]
    file, line = _place(program, details) or (program.main, None)
    if _OUT_OF_MEMORY.search(message):
        return Fault(FaultKind.LIMIT, "used more memory than the limit", file, line)
    return Fault(FaultKind.CRASH, shorten(message, _LONGEST_MESSAGE), file, line, _first_of(details))


def _cut(text: str) -> str:
    lines = [line[:_LONGEST_LINE] for line in text.splitlines() if not _RUNTIMES_OWN_LINE.match(line[:_LONGEST_LINE])]
    return "\n".join(lines)


def _first_of(lines: str) -> str:
    return "\n".join(lines.splitlines()[:_MOST_LINES]).rstrip()


def _place(program: Program, text: str) -> tuple[str, int] | None:
    """The first mention of a line in one of the program's own files. Java gives a file's name without its folder."""
    by_name = {posixpath.basename(path): path for path, _ in source_files(program)}
    names = "|".join(map(re.escape, by_name))
    found = re.search(rf"(?<![\w.-])({names}):(\d{{1,7}})", text)
    return (by_name[found[1]], int(found[2])) if found else None
