"""Bots whose code is the same, apart from what is easy to change in a copy.

Intake and `arena similar` both ask here, so they find the same bots and use the same words.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from arena.entrants.shapes import Shape, shape_of
from arena.formats.outline import UNPARSED, Outline
from arena.languages import LANGUAGES, source_files
from arena.languages.source_text import tokens
from arena.records import Entrant, Notice, Program


class Identical(Enum):
    """The ways in which bots can be identical, closest first. The values are the words for them."""

    FILES = "identical files"
    CODE = "identical apart from names and comments"
    CODE_BUT_NUMBERS = "identical apart from names, numbers and comments"


@dataclass(frozen=True)
class Contents:
    """What is in a bot's files, whatever they are called."""

    files: frozenset[bytes]
    code: tuple[int, ...]
    code_but_numbers: tuple[int, ...]

    @classmethod
    def of(cls, program: Program, known_shapes: Mapping[str, Shape]) -> "Contents":
        """`known_shapes` save parsing again. They are by the module's path."""
        shapes = [known_shapes.get(path) or _shape(source) for path, source in program.modules]
        if not program.is_python:
            shapes = _shapes_of_a_program(program)
        return cls(
            files=frozenset(content.strip() for _, content in program.files),
            code=tuple(sorted(shape.with_numbers for shape in shapes)),
            code_but_numbers=tuple(sorted(shape.without_numbers for shape in shapes)),
        )

    def how_identical(self, other: "Contents") -> Identical | None:
        if self.files == other.files:
            return Identical.FILES
        if self.code == other.code:
            return Identical.CODE
        if self.code_but_numbers == other.code_but_numbers:
            return Identical.CODE_BUT_NUMBERS
        return None


def notices(entrants: Sequence[Entrant], known_shapes: Mapping[str, Mapping[str, Shape]] | None = None) -> list[Notice]:
    """A warning for each group of identical bots. `known_shapes` are by the bot's name."""
    known_shapes = known_shapes or {}
    submitted = [bot for bot in entrants if bot.program.is_submitted]
    contents = {bot.name: Contents.of(bot.program, known_shapes.get(bot.name, {})) for bot in submitted}
    but_numbers = {name: own.code_but_numbers for name, own in contents.items()}
    with_numbers = {name: own.code for name, own in contents.items()}
    found = []
    for lookalikes in _grouped(submitted, but_numbers):
        # One file may be entered several times, with different params. Only its first entry is kept.
        group = list({bot.origin.place: bot for bot in reversed(lookalikes)}.values())
        exact_groups = _grouped(group, with_numbers)
        found += [_notice(Identical.CODE, bots) for bots in exact_groups if len(bots) > 1]
        if len(exact_groups) > 1:
            found.append(_notice(Identical.CODE_BUT_NUMBERS, group))
    return found


def _grouped(bots: Iterable[Entrant], code: Mapping[str, tuple[int, ...]]) -> list[list[Entrant]]:
    groups: dict[tuple[int, ...], list[Entrant]] = defaultdict(list)
    for bot in bots:
        groups[code[bot.name]].append(bot)
    return list(groups.values())


def _notice(identical: Identical, bots: Sequence[Entrant]) -> Notice:
    return Notice(f"{identical.value}: {', '.join(sorted(bot.name for bot in bots))}")


def _shape(source: bytes) -> Shape:
    try:
        return shape_of(Outline(source.decode()))
    except UNPARSED:
        # A stored bot may need a newer Python than this one.
        return Shape(with_numbers=hash(source), without_numbers=hash(source))


def _shapes_of_a_program(program: Program) -> list[Shape]:
    """Each word is replaced by the order of its first use. A command's files can be compared only as they are."""
    if program.language not in LANGUAGES:
        return [Shape(hash(program.files), hash(program.files))]
    shapes = []
    for _, source in source_files(program):
        first_uses: dict[str, int] = {}
        words = tokens(source.decode(errors="replace"))
        code = hash(
            tuple(first_uses.setdefault(word, len(first_uses)) if word.isidentifier() else word for word in words)
        )
        shapes.append(Shape(with_numbers=code, without_numbers=code))
    return shapes
