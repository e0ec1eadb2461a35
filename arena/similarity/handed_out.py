"""The code that students were given, which is no sign of copying."""

import ast
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

from arena.challenges.drawing import every_form
from arena.entrants import file_trees, sources, starter
from arena.errors import InputError
from arena.formats.outline import UNPARSED, Outline
from arena.languages import source_files
from arena.lessons import LESSONS_PAGE
from arena.records import Entrant


@cache
def given_to_everyone() -> list[list[str]]:
    """The starter, every form of the challenges, and the examples in the students' manual."""
    texts = starter.every_bot()
    for source in every_form():
        # A student copies a challenge's rule, and turns it round.
        texts += [source, re.sub(r"\b(mine|theirs)\b", lambda side: "theirs" if side[0] == "mine" else "mine", source)]
    for page in resources.files("arena_docs").joinpath("students").iterdir():
        # The lessons' code is common enough to appear in others' work by chance, so it has a rule of its own.
        if page.name.endswith(".md") and not LESSONS_PAGE.endswith(page.name):
            texts += examples_in(page)
    return [[text] for text in texts]


def starter_file(path: Path) -> list[str]:
    """The text of a file given with --starter, and of any files that it writes if it is a notebook."""
    if not path.is_file():
        raise InputError(f'there is no file "{path}"; give --starter a .py or .ipynb file')
    source = sources.read(path.name, file_trees.on_disk(path))
    if source.problem:
        raise InputError(f"--starter {source.problem}")
    # A notebook's bot may itself be one of the files that it writes, and must not be counted twice.
    written = [companion.text for companion in source.companions.values() if companion.text != source.text]
    return [source.text, *written]


def examples_in(page: Traversable) -> list[str]:
    """The blocks of Python in a page of the manual."""
    return re.findall(r"(?s)```python\n(.*?)```", page.read_text("utf-8"))


def unchanged_bots(bots: Sequence[Entrant], handed_out: Iterable[str]) -> list[Entrant]:
    """Those whose every top-level statement is in one of the texts that were handed out."""
    given = {statement for text in handed_out for statement in _statements(text)}

    def was_given(code: bytes, is_python: bool) -> bool:
        text = code.decode(errors="replace")
        return given.issuperset(_statements(text)) if is_python else starter.is_untouched(text)

    return [bot for bot in bots if all(was_given(code, bot.program.is_python) for _, code in source_files(bot.program))]


@lru_cache(128)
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
