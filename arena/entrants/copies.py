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
    groups: dict[object, list[Entrant]] = defaultdict(list)
    for bot in submitted:
        groups[_fingerprint(bot.program, numbers=False)].append(bot)
    for group in (list({bot.origin.place: bot for bot in reversed(bots)}.values()) for bots in groups.values()):
        exact: dict[object, list[Entrant]] = defaultdict(list)
        for bot in group if len(group) > 1 else ():
            exact[_fingerprint(bot.program, numbers=True)].append(bot)
        found += [_identical("names and comments", bots) for bots in exact.values() if len(bots) > 1]
        found += [_identical("names, numbers and comments", group)] if len(exact) > 1 else []
    return found + [Notice(f"{bot.name} {deed}") for bot in submitted if (deed := house_import(bot.program))]


def _identical(apart_from: str, bots: Sequence[Entrant]) -> Notice:
    return Notice(f"identical apart from {apart_from}: {', '.join(sorted(bot.name for bot in bots))}")


def house_import(program: Program) -> str:
    """Such as "imports a house bot (arena_house.markov)", or nothing. A name put together at run time is not seen."""
    for path, source in program.modules if program.is_submitted else ():
        if b"arena_" in source:
            outline = running_code(program) if path == program.main else Outline(source.decode())
            if names := sorted(filter(_HOUSE_MODULE.fullmatch, outline.imports | outline.strings), key=len):
                return f"imports a house bot ({next((name for name in names if '.' in name), names[0])})"
    return ""


def why_refused(program: Program) -> str:
    """The reason to give a student, where the organiser has not allowed `house_import`."""
    deed = house_import(program)
    return deed and f"it {deed}, which is not allowed here; submit your own code"


def _fingerprint(program: Program, numbers: bool) -> tuple[int, ...]:
    return tuple(sorted(hash(tuple(_shape(Outline(text.decode()), numbers))) for _, text in program.modules))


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
