"""Bots whose code is the same, apart from what is easy to change in a copy."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from arena.entrants.shapes import Shape, shape_of
from arena.formats.outline import Outline
from arena.records import Entrant, Notice, Program


def notices(entrants: Sequence[Entrant], known_shapes: Mapping[str, Mapping[str, Shape]] | None = None) -> list[Notice]:
    """`known_shapes` save parsing again. They are by the bot's name, and then by the module's path."""
    submitted = [bot for bot in entrants if bot.program.is_submitted]
    known_shapes = known_shapes or {}
    shapes = {bot.name: _shapes(bot.program, known_shapes.get(bot.name, {})) for bot in submitted}
    found = []
    for lookalikes in _grouped(submitted, shapes, numbers=False):
        # One file may be entered several times, with different params. Only its first entry is kept.
        group = list({bot.origin.place: bot for bot in reversed(lookalikes)}.values())
        if len(group) == 1:
            continue
        exact_groups = _grouped(group, shapes, numbers=True)
        found += [_identical("names and comments", bots) for bots in exact_groups if len(bots) > 1]
        if len(exact_groups) > 1:
            found.append(_identical("names, numbers and comments", group))
    return found


def _grouped(bots: Sequence[Entrant], shapes: Mapping[str, list[Shape]], numbers: bool) -> list[list[Entrant]]:
    """The bots in groups whose code is the same apart from names and comments, and from numbers unless `numbers`."""
    groups: dict[object, list[Entrant]] = defaultdict(list)
    for bot in bots:
        hashes = [shape.with_numbers if numbers else shape.without_numbers for shape in shapes[bot.name]]
        # Sorted, so that the files' names don't matter.
        groups[tuple(sorted(hashes))].append(bot)
    return list(groups.values())


def _identical(apart_from: str, bots: Sequence[Entrant]) -> Notice:
    return Notice(f"identical apart from {apart_from}: {', '.join(sorted(bot.name for bot in bots))}")


def _shapes(program: Program, known: Mapping[str, Shape]) -> list[Shape]:
    """One for each module."""
    return [known.get(path) or shape_of(Outline(text.decode())) for path, text in program.modules]
