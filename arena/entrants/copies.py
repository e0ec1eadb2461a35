"""Entries that are plainly not their authors' own work: copies of one another, and calls on the house bots."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from arena.entrants.freezing import running_code
from arena.formats.outline import Outline
from arena.records import Entrant, Notice, Program

_NAME_FIELDS = ("id", "arg", "attr", "name", "asname", "names")


_HOUSE_MODULE = re.compile(r"arena_(house|roshambo)(\.\w+)*")


def notices(entrants: Sequence[Entrant]) -> list[Notice]:
    submitted = [bot for bot in entrants if bot.program.is_submitted]
    found = []
    for lookalikes in _grouped(submitted, numbers=False):
        # One file may be entered several times, with different params. Only its first entry is kept.
        group = list({bot.origin.place: bot for bot in reversed(lookalikes)}.values())
        if len(group) == 1:
            continue
        exact_groups = _grouped(group, numbers=True)
        found += [_identical("names and comments", bots) for bots in exact_groups if len(bots) > 1]
        if len(exact_groups) > 1:
            found.append(_identical("names, numbers and comments", group))
    return found + [Notice(f"{bot.name} {deed}") for bot in submitted if (deed := house_import(bot.program))]


def _grouped(bots: Sequence[Entrant], numbers: bool) -> list[list[Entrant]]:
    """The bots in groups whose code is the same apart from names and comments, and from numbers unless `numbers`."""
    groups: dict[object, list[Entrant]] = defaultdict(list)
    for bot in bots:
        groups[_fingerprint(bot.program, numbers)].append(bot)
    return list(groups.values())


def _identical(apart_from: str, bots: Sequence[Entrant]) -> Notice:
    return Notice(f"identical apart from {apart_from}: {', '.join(sorted(bot.name for bot in bots))}")


def house_import(program: Program) -> str:
    """Such as "imports a house bot (arena_house.markov)", or nothing. Only a seat sees a name that is put together."""
    if not program.is_submitted:
        return ""
    for path, source in program.modules:
        if b"arena_" in source:
            outline = running_code(program) if path == program.main else Outline(source.decode())
            if names := sorted(filter(_HOUSE_MODULE.fullmatch, outline.imports | outline.strings), key=len):
                submodules = [name for name in names if "." in name]
                return f"imports a house bot ({submodules[0] if submodules else names[0]})"
    return ""


def imports_entrant(rival: str) -> str:
    return f'imports "{rival}", which is another entrant'


def why_refused(program: Program) -> str:
    """The reason to give a student, where the organiser has not allowed `house_import`."""
    if deed := house_import(program):
        return f"it {deed}, which is not allowed here; submit your own code"
    return ""


def _fingerprint(program: Program, numbers: bool) -> tuple[int, ...]:
    """A hash of each module's shape, in an order that doesn't depend on the files' names."""
    shapes = (tuple(_shape(Outline(text.decode()), numbers)) for _, text in program.modules)
    return tuple(sorted(map(hash, shapes)))


def _shape(outline: Outline, with_numbers: bool) -> Iterator[object]:
    """The syntax tree, with each name that the author chose replaced by the order of its first use."""
    chosen = {node.arg for node in outline.nodes if isinstance(node, ast.arg)}
    chosen |= {node.name for node in outline.nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    chosen |= {node.asname for node in outline.nodes if isinstance(node, ast.alias) and node.asname}
    stored = [node for node in outline.nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    chosen |= {getattr(node, "id", "") or getattr(node, "attr", "") for node in stored}
    numbers: dict[str, int] = {}
    pending: list[tuple[str, object]] = [("", outline.tree)]
    while pending:
        match pending.pop():
            case _, ast.Expr(ast.Constant()) | ast.Assign([ast.Name("strategy_name" | "strategy_description")]):
                continue
            case _, ast.AST() as node:
                yield type(node).__name__
                pending += ast.iter_fields(node)
            case field, list(items):
                yield field
                pending += [(field, item) for item in items]
            case field, str(name) if field in _NAME_FIELDS and name in chosen:
                yield numbers.setdefault(name, len(numbers))
            case _, int() | float() if not with_numbers:
                yield "number"
            case _, value:
                yield repr(value) if not isinstance(value, int) else hex(value)
