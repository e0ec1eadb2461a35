"""Telling when a bot has nothing but code that was handed out."""

import ast
from collections.abc import Iterable, Sequence
from functools import lru_cache

from arena.formats.outline import UNPARSED, Outline
from arena.records import Entrant


def unchanged_bots(bots: Sequence[Entrant], handed_out: Iterable[str]) -> list[Entrant]:
    """Those whose every top-level statement is in one of the texts that were handed out."""
    given = {statement for text in handed_out for statement in _statements(text)}
    return [bot for bot in bots if all(given.issuperset(_statements(code.decode())) for _, code in bot.program.modules)]


@lru_cache(64)
def _statements(text: str) -> tuple[str, ...]:
    """A file's top-level statements, in a form that doesn't depend on comments, docstrings or layout."""
    try:
        tree = _WithoutDocstrings().visit(Outline(text).tree)
        return tuple(map(ast.dump, tree.body))
    except UNPARSED:
        return (text,)


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node
