"""What is left of a file's code without its comments and the names that its author chose."""

import ast
from dataclasses import dataclass
from typing import Any

from arena.formats.outline import Outline

_NAME_FIELDS = ("id", "arg", "attr", "name", "asname", "names")


@dataclass(frozen=True)
class Shape:
    """Two hashes of a file's code. They can be compared only within one process."""

    with_numbers: int
    without_numbers: int


def shape_of(outline: Outline) -> Shape:
    """Hash the syntax tree, with each name that the author chose replaced by the order of its first use."""
    chosen = _chosen_names(outline)
    first_uses: dict[str, int] = {}
    parts: list[object] = []
    numbers: list[str] = []
    pending: list[tuple[str, Any]] = [("", outline.tree)]
    # This runs for every field of every node, and `match` would take several times as long.
    while pending:
        field, value = pending.pop()
        kind = type(value)
        if isinstance(value, ast.AST):
            if kind in (ast.Expr, ast.Assign) and _is_description(value):
                continue
            parts.append(kind)
            for name in value._fields:
                pending.append((name, getattr(value, name)))
        elif kind is list:
            parts.append(field)
            for item in value:
                pending.append((field, item))
        elif kind is str and field in _NAME_FIELDS and value in chosen:
            parts.append(first_uses.setdefault(value, len(first_uses)))
        elif kind in (int, bool, float):
            parts.append("number")
            # Python refuses to write a very long number in decimal.
            numbers.append(repr(value) if kind is float else hex(value))
        else:
            parts.append(repr(value))
    without_numbers = hash(tuple(parts))
    return Shape(with_numbers=hash((without_numbers, *numbers)), without_numbers=without_numbers)


def _chosen_names(outline: Outline) -> set[str]:
    chosen = {node.arg for node in outline.every(ast.arg)}
    chosen |= {node.name for node in outline.every(ast.FunctionDef)}
    chosen |= {node.name for node in outline.every(ast.ClassDef)}
    chosen |= {node.asname for node in outline.every(ast.alias) if node.asname}
    chosen |= {node.id for node in outline.every(ast.Name) if isinstance(node.ctx, ast.Store)}
    chosen |= {node.attr for node in outline.every(ast.Attribute) if isinstance(node.ctx, ast.Store)}
    return chosen


def _is_description(statement: ast.AST) -> bool:
    """A docstring, or one of the two labels in a PLTW bot."""
    match statement:
        case ast.Expr(ast.Constant()) | ast.Assign([ast.Name("strategy_name" | "strategy_description")]):
            return True
    return False
