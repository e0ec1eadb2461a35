"""One Python file or notebook, read as its author saved it and recognised without being run."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from arena.entrants import notebooks
from arena.entrants.file_trees import File, Unreadable
from arena.entrants.notebooks import Cell
from arena.entrants.shapes import Shape, shape_of
from arena.formats import CONVENTIONS, python2
from arena.formats.convention import Confidence, Recognition
from arena.formats.large_sources import MOST_TOKENS, TooLong, garbage_collector_paused
from arena.formats.needed_code import NeededCode
from arena.formats.outline import UNPARSED, Outline
from arena.languages import ENDINGS, LANGUAGES, in_words, language_of
from arena.languages.source_text import tokens
from arena.records import in_cell
from arena.text import NotText, decode

LARGEST_SOURCE = 2 << 20
SUFFIXES = (".py", ".ipynb", ".py.txt")

_DECLARED_ENCODING = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)??[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)")
_OTHER_LANGUAGES = {
    "class": "compiled Java", "cs": "C#", "go": "Go", "hs": "Haskell", "jar": "compiled Java", "jl": "Julia",
    "kt": "Kotlin", "lua": "Lua", "m": "MATLAB", "php": "PHP", "pl": "Perl", "r": "R", "rb": "Ruby", "rs": "Rust",
    "sb3": "Scratch", "scala": "Scala", "swift": "Swift", "ts": "TypeScript",
}  # fmt: skip
_ENDINGS = (".py", ".ipynb", ".zip", ".txt", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".7z", ".rar", *ENDINGS)
_ALL_ENDINGS = re.compile(f"(?i)({'|'.join(map(re.escape, _ENDINGS))})+$")
_OTHER_ARCHIVES = ("7z", "bz2", "cab", "gz", "lz", "rar", "sit", "sitx", "xz", "zipx", "zst")
_MOST_BROKEN_CELLS = 20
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
    shape: Shape | None = None
    companions: dict[str, "Source"] = field(default_factory=dict)
    is_notebook: bool = False
    """Whether it is a notebook's own cells, or an export of them, and so may hold more than the bot needs."""
    cells: tuple[tuple[int, int], ...] = ()
    written_as: str = ""
    """The file that a notebook's `%%writefile` makes of it."""
    left_out: tuple[str, ...] = ()
    """The places of syntax errors in cells that the bot does not need."""
    is_python: bool = True

    def outline(self) -> Outline:
        return Outline(self.text if self.is_python and not self.problem else "")

    def strings(self) -> Iterable[str]:
        """The texts in its code, some of which may name files."""
        if self.is_python:
            return self.outline().strings
        texts = [token[1:-1] for token in tokens(self.text) if token[0] in "\"'"]
        # JavaScript may leave this ending out.
        return [*texts, *(f"{text}.json" for text in texts if text.startswith("."))]


def recognise(outline: Outline, entry: str = "") -> tuple[str, Recognition] | None:
    """The first convention that is sure, or else the first that is possible, and the players it sees."""
    possible = None
    for name, convention in CONVENTIONS.items():
        if seen := convention.recognise(outline, entry):
            if seen.confidence is Confidence.SURE:
                return name, seen
            possible = possible or (name, seen)
    return possible


def players_of(outline: Outline, convention: str, entry: str) -> tuple[str, ...]:
    """The names that the arena will call, or none if only running the whole file can tell."""
    return (entry,) if entry else CONVENTIONS[convention].players(outline)


def is_source(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


def stem(path: str) -> str:
    return _ALL_ENDINGS.sub("", path.rpartition("/")[2])


def read(path: str, file: File, entry: str = "") -> Source:
    """`entry` chooses among the files that a notebook writes."""
    try:
        data = file.read()
        if path.lower().endswith(".ipynb"):
            return _notebook(path, file.place, decode(data, path), entry)
        text = _python_text(data, path)
    except Unreadable as error:
        return Source(path, file.place, problem=f"{path} {error}")
    except NotText as error:
        advice = why_it_cannot_play(path)
        return Source(path, file.place, problem=f"{path} {advice}" if advice else str(error))
    return of_text(path, file.place, text, entry)


def of_text(path: str, place: str, text: str, entry: str = "") -> Source:
    """A Python file that has been decoded, or typed into an editor."""
    if header := notebooks.WRITES_FILE.match(text):
        # A cell pasted whole from a Kaggle notebook.
        text = "\n" * header[0].count("\n") + text[header.end() :]
    if len(text) <= LARGEST_SOURCE and notebooks.is_exported(text):
        return _from_cells(path, place, notebooks.exported_cells(text), entry)
    source = parsed(path, place, text)
    if source.problem and (advice := why_it_cannot_play(path)):
        return replace(source, problem=f"{path} {advice}")
    if source.problem and len(text) <= LARGEST_SOURCE and notebooks.has_commands(text):
        # Cells pasted from a notebook.
        return _from_cells(path, place, notebooks.exported_cells(text), entry)
    return source


def why_it_cannot_play(path: str) -> str:
    """For code that is no program, or an archive that can't be opened: what is wrong. It follows the file's name."""
    suffix = path.rpartition(".")[2].lower()
    if language := language_of(path):
        advice = f"`arena new --language {language.name}` gives a starter"
        return f"is {language.title}, and {language.start_in_words}; {advice}"
    if suffix in _OTHER_LANGUAGES:
        return f"is {_OTHER_LANGUAGES[suffix]}, and only source code in {in_words(list(LANGUAGES))} can be entered"
    if suffix in _OTHER_ARCHIVES:
        return "is a kind of archive that can't be opened; only zip and tar can, so pack it again as a zip"
    return ""


@garbage_collector_paused()
def parsed(path: str, place: str, text: str, cells: tuple[tuple[int, int], ...] = ()) -> Source:
    if len(text) > LARGEST_SOURCE:
        return Source(path, place, problem=f"{path} is larger than the limit of {LARGEST_SOURCE >> 20} MB for source")
    outline = Outline(text)
    try:
        imports = frozenset(outline.imports)
    except UNPARSED as error:
        return Source(path, place, text, _syntax_problem(path, text, error, cells))
    return Source(path, place, text, fit=recognise(outline), imports=imports, shape=shape_of(outline), cells=cells)


def _syntax_problem(path: str, text: str, error: Exception, cells: tuple[tuple[int, int], ...]) -> str:
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        return f"{path} is not plain text; save it from a code editor, not a word processor"
    if isinstance(error, TooLong):
        return f"{path} has more than the limit of {MOST_TOKENS:,} words and symbols; move its data to a file"
    if re.search(r"(?m)^```", text):
        return f"{path} holds Markdown's ``` lines; keep only the code between them"
    if not isinstance(error, SyntaxError) or not error.lineno:
        return f"{path} is too deeply nested for Python to read"
    line = text.split("\n")[error.lineno - 1 : error.lineno]
    file, number = in_cell(path, error.lineno, cells)
    return f"{file}, line {number}: {type(error).__name__}: {error.msg}{python2.hint(error.msg, ''.join(line))}"


def _python_text(data: bytes, path: str) -> str:
    """The text in any encoding, with its declaration changed to the UTF-8 that it is frozen in."""
    text = decode(data, path)
    if declared := _DECLARED_ENCODING.match(text):
        with suppress(NotText):
            text = decode(data, path, legacy=[declared[2]])
    return _DECLARED_ENCODING.sub(r"\1utf-8", text)


def _notebook(path: str, place: str, text: str, entry: str) -> Source:
    """The bot that a `%%writefile` cell holds, as on Kaggle; or else the code cells as one file."""
    cells = notebooks.code_cells(text)
    if sum(len(cell.text) for cell in cells) > 2 * LARGEST_SOURCE:
        raise Unreadable(f"has more code than the limit of {LARGEST_SOURCE >> 20} MB for source")
    written = {name: notebooks.joined(parts) for name, parts in notebooks.written_files(cells).items()}
    companions = {name: parsed(name, place, body) for name, (body, _) in written.items()}
    bots = [name for name, source in companions.items() if source.fit or source.problem]
    if entry:
        named = [name for name in bots if stem(name) == entry]
        defining = [name for name, source in companions.items() if entry in source.outline().bound]
        in_cells = any(entry in cell.as_python().defined for cell in cells)
        if named or defining:
            bots = named or defining
        elif in_cells:
            bots = []
    if submitted := [name for name in bots if name in _SUBMITTED_AS]:
        bots = submitted[:1]
    if len(bots) > 1:
        advice = f"choose one, as in {path.rpartition('/')[2]}:{stem(bots[-1])}, or name the one to play submission.py"
        raise Unreadable(f"writes several bots ({', '.join(bots)}); {advice}")
    if bots:
        body, cell_places = written[bots[0]]
        return replace(parsed(path, place, body, cell_places), companions=companions, written_as=bots[0])
    return replace(_from_cells(path, place, [cell.as_python() for cell in cells], entry), companions=companions)


def _from_cells(path: str, place: str, cells: list[Cell], entry: str) -> Source:
    """A cell with a syntax error is switched off, unless it may define or change something that the bot uses."""

    def read_without(left_out: list[Cell]) -> Source:
        left_out_ids = {id(cell) for cell in left_out}
        kept = [cell.switched_off() if id(cell) in left_out_ids else cell for cell in cells]
        text, cell_places = notebooks.joined(kept)
        return replace(parsed(path, place, text, cell_places), is_notebook=True)

    whole = read_without([])
    if not whole.problem or len(whole.text) > LARGEST_SOURCE:
        return whole
    broken = [cell for cell in cells if not cell.is_python]
    if len(broken) > _MOST_BROKEN_CELLS or (rest := read_without(broken)).problem or not rest.fit:
        suspects = [cell for cell in broken if cell.defined & {"move", "choose", "agent", "player", entry}]
        return read_without([cell for cell in broken if cell not in suspects]) if suspects else whole
    outline = rest.outline()
    convention, seen = rest.fit
    players = players_of(outline, convention, entry or seen.players[0])
    used = NeededCode(outline.tree, players, set_up_only=True).names
    variables = used & outline.variables
    if needed := [cell for cell in broken if cell.defined & used or cell.changed & variables or not players]:
        return read_without([cell for cell in broken if cell not in needed])
    problems = [read_without([other for other in broken if other is not cell]).problem for cell in broken]
    return replace(rest, left_out=tuple(problems))


def line_of_a_syntax_error(source: bytes) -> int | None:
    """For an editor to show."""
    try:
        _ = Outline(source.decode(errors="replace")).tree
    except UNPARSED as error:
        return getattr(error, "lineno", None)
    return None
