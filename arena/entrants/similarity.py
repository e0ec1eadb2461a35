"""Finding entries that are the same program apart from names, comments and layout."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

from arena.formats.outline import Outline
from arena.records import Entrant, Program

_NAME_FIELDS = ("id", "arg", "attr", "name", "asname", "names")


def identical_groups(entrants: Iterable[Entrant]) -> list[list[str]]:
    """Groups of names, from different files, whose programs are alike."""
    groups: dict[tuple[object, ...], dict[str, str]] = defaultdict(dict)
    for entrant in entrants:
        if entrant.program.convention != "object" and not entrant.program.package:
            groups[_fingerprint(entrant.program)].setdefault(entrant.origin.place, entrant.name)
    return [sorted(group.values()) for group in groups.values() if len(group) > 1]


def _fingerprint(program: Program) -> tuple[object, ...]:
    modules = [text for path, text in program.files if path == program.main or path.endswith(".py")]
    return tuple(sorted(hash(tuple(_shape(Outline(text.decode())))) for text in modules))


def _shape(outline: Outline) -> Iterator[object]:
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
            case _, value:
                yield repr(value) if not isinstance(value, int) else hex(value)
