"""One Python file or notebook, read as its author saved it and recognised without being run."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from arena.entrants.file_trees import File, Unreadable
from arena.formats import CONVENTIONS, python2
from arena.formats.convention import Recognition
from arena.formats.large_sources import MOST_TOKENS, TooLong
from arena.formats.outline import UNPARSED, Outline
from arena.text import decode

LARGEST_SOURCE = 2 << 20
SUFFIXES = (".py", ".ipynb", ".py.txt")

_DECLARED_ENCODING = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)??[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)")
_WRITES_FILE = re.compile(r"\s*%%(?:writefile|file) +(-a +)?['\"]?(?:\S*/)?([\w.-]+\.py)['\"]? *\n")
_SUBMITTED_AS = ("submission.py", "main.py")


@dataclass(frozen=True)
class Source:
    """`problem` says why the file has no outline. `companions` are other files that a notebook writes.

    It keeps no syntax tree, since a whole class's trees would not fit in memory.
    """

    path: str
    place: str
    text: str = ""
    problem: str = ""
    fit: tuple[str, Recognition] | None = None
    imports: frozenset[str] = frozenset()
    companions: dict[str, "Source"] = field(default_factory=dict)

    def outline(self) -> Outline:
        return Outline("" if self.problem else self.text)


def recognise(outline: Outline, entry: str = "") -> tuple[str, Recognition] | None:
    """The convention that fits best, and the players it sees."""
    found = [(name, seen) for name, c in CONVENTIONS.items() if (seen := c.recognise(outline, entry))]
    return max(found, key=lambda fit: fit[1].confidence, default=None)


def is_source(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


def stem(path: str) -> str:
    return re.sub(r"(?i)(\.py|\.ipynb|\.zip|\.txt)+$", "", path.rpartition("/")[2])


def read(path: str, file: File) -> Source:
    try:
        data = file.read()
        if path.lower().endswith(".ipynb"):
            return _notebook(path, file.place, decode(data))
    except Unreadable as error:
        return Source(path, file.place, problem=f"{path} {error}")
    text = _python_text(data)
    if header := _WRITES_FILE.match(text):
        # A cell pasted whole from a Kaggle notebook.
        text = "\n" * header[0].count("\n") + text[header.end() :]
    return parsed(path, file.place, text)


def parsed(path: str, place: str, text: str, locate: Callable[[int], str] = "line {}".format) -> Source:
    if len(text) > LARGEST_SOURCE:
        return Source(path, place, problem=f"{path} is larger than the limit of {LARGEST_SOURCE >> 20} MB for source")
    outline = Outline(text)
    try:
        imports = frozenset(outline.imports)
    except UNPARSED as error:
        return Source(path, place, text, _syntax_problem(path, text, error, locate))
    return Source(path, place, text, fit=recognise(outline), imports=imports)


def _syntax_problem(path: str, text: str, error: Exception, locate: Callable[[int], str]) -> str:
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        return f"{path} is not plain text; save it from a code editor, not a word processor"
    if isinstance(error, TooLong):
        return f"{path} has more than the limit of {MOST_TOKENS:,} words and symbols; move its data to a file"
    if re.search(r"(?m)^```", text):
        return f"{path} holds Markdown's ``` lines; keep only the code between them"
    if not isinstance(error, SyntaxError) or not error.lineno:
        return f"{path} is too deeply nested for Python to read"
    line = text.split("\n")[error.lineno - 1 : error.lineno]
    return (
        f"{path}, {locate(error.lineno)}: {type(error).__name__}: {error.msg}{python2.hint(error.msg, ''.join(line))}"
    )


def _python_text(data: bytes) -> str:
    """The text in any encoding, with its declaration changed to the UTF-8 that it is frozen in."""
    text = decode(data)
    if declared := _DECLARED_ENCODING.match(text):
        with suppress(LookupError, UnicodeError):
            text = decode(data, declared[2])
    return _DECLARED_ENCODING.sub(r"\1utf-8", text)


def _notebook(path: str, place: str, text: str) -> Source:
    """The bot that a `%%writefile` cell holds, as on Kaggle; or else all the code cells as one file."""
    try:
        cells = ["".join(c["source"]) for c in json.loads(text)["cells"] if c["cell_type"] == "code"]
        cells = [re.sub(r"\r\n?", "\n", cell) for cell in cells]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Unreadable("is not a notebook that Jupyter could open") from None
    if sum(map(len, cells)) > 2 * LARGEST_SOURCE:
        raise Unreadable(f"has more code than the limit of {LARGEST_SOURCE >> 20} MB for source")
    written: dict[str, str] = {}
    for cell in cells:
        if header := _WRITES_FILE.match(cell):
            written[header[2]] = (written.get(header[2], "") + "\n" if header[1] else "") + cell[header.end() :]
    companions = {name: parsed(name, place, body) for name, body in written.items()}
    bots = [name for name, source in companions.items() if source.fit or source.problem]
    bots = [name for name in bots if name in _SUBMITTED_AS][:1] or bots
    if len(bots) > 1:
        raise Unreadable(f"writes several bots ({', '.join(bots)}); name the one to play submission.py")
    if bots:
        whole = parsed(path, place, written[bots[0]], lambda line: f"line {line} of {bots[0]}")
    else:
        code = [_as_python(cell) for cell in cells]
        whole = parsed(path, place, "\n".join(code), partial(_in_cells, code))
    return replace(whole, companions=companions)


def _in_cells(cells: list[str], line: int) -> str:
    """Where a line of the joined cells is in the notebook."""
    for number, cell in enumerate(cells, 1):
        if line <= (length := cell.count("\n") + 1):
            return f"code cell {number}, line {line}"
        line -= length
    return "last code cell"


def _as_python(cell: str) -> str:
    """A cell with IPython's own commands switched off, line for line."""
    cell = cell.rstrip("\n")
    if re.match(r"\s*%%(?!time|capture)", cell):
        return re.sub(r"(?m)^", "# ", cell)
    with suppress(*UNPARSED):
        if Outline(cell).tree:
            return cell
    return re.sub(r"(?m)^([ \t]*)(?=[%!]\S|! \S|pip install|\w+ *= *[%!]|[\w.]+\?+$|\?+\w)", r"\1pass  # ", cell)
