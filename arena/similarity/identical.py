"""Telling when two bots are the very same. A score can't, since it leaves out starter code and discounts short bots."""

import ast
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from arena.formats.outline import UNPARSED, Outline
from arena.records import Program


class Identical(StrEnum):
    """What two bots have that is identical. The values are those of the CSV file's column."""

    NOTHING = ""
    CODE = "code"
    """They differ only in comments, layout or data."""
    FILES = "files"


@dataclass(frozen=True)
class Contents:
    """What is in a bot's files, whatever they are called."""

    files: frozenset[bytes]
    code: frozenset[tuple[str, ...]]
    """Each module's statements."""

    @classmethod
    def of(cls, program: Program) -> "Contents":
        return cls(
            files=frozenset(content.strip() for _, content in program.files),
            code=frozenset(statements(source.decode()) for _, source in program.modules),
        )

    def has_only(self, given: set[str]) -> bool:
        """Whether all of its statements are among these."""
        return all(given.issuperset(module) for module in self.code)


@lru_cache(64)
def statements(text: str) -> tuple[str, ...]:
    """A file's top-level statements, in a form that doesn't depend on comments, docstrings or layout."""
    try:
        tree = _WithoutDocstrings().visit(Outline(text).tree)
        return tuple(map(ast.dump, tree.body))
    except UNPARSED:
        return (text,)


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node
