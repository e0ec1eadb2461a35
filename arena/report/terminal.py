"""Printing people's text and tables so that nothing in them is taken for markup or a terminal command."""

import sys
import textwrap
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.records import Notice
from arena.text import printable

_WIDTH_OF_A_FILE = 160
_WIDTH_OF_PROSE = 100
_PRINTED_LINES = 15


def console(errors: bool = False) -> Console:
    width = None if (sys.stderr if errors else sys.stdout).isatty() else _WIDTH_OF_A_FILE
    return Console(stderr=errors, markup=False, emoji=False, highlight=False, width=width)


def say(text: str = "", style: str = "", errors: bool = False) -> None:
    """Print one line, left to the terminal to wrap so that commands and paths can be copied."""
    console(errors).print(Text(printable(text), style), soft_wrap=True)


def explain(text: str, style: str = "dim") -> None:
    """Print sentences that nobody needs to copy, broken into lines between words."""
    width = min(console().width, _WIDTH_OF_PROSE)
    for line in textwrap.wrap(printable(text), width, break_long_words=False, break_on_hyphens=False):
        say(line, style)


def show_notice(notice: Notice, errors: bool = False) -> None:
    say(str(notice), "yellow" if notice.is_warning else "", errors)


def warn(text: str) -> None:
    say(f"Warning: {text}", "yellow", errors=True)


def quote(text: str, style: str = "dim") -> None:
    """Print a bot's own lines, if there are any, marked so that they can't pass for the arena's."""
    if not text:
        return
    for line in text.rstrip("\n").split("\n"):
        say(f"  | {line.expandtabs()}", style)


def show_prints(heading: str, prints: str) -> None:
    lines = prints.splitlines()
    say(f"{heading} (the first {_PRINTED_LINES} lines):" if len(lines) > _PRINTED_LINES else f"{heading}:")
    quote("\n".join(lines[:_PRINTED_LINES]))


def table(headings: Sequence[str | Text], rows: Iterable[Sequence[str | Text]], words: Sequence[int]) -> None:
    """Print a table. The columns at the positions in `words` align left, and the rest hold numbers."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, heading in enumerate(headings):
        wordy = position in words
        grid.add_column(_as_text(heading), justify="left" if wordy else "right", no_wrap=not wordy, overflow="fold")
    for row in rows:
        grid.add_row(*map(_as_text, row))
    console().print(grid)


def _as_text(cell: str | Text) -> Text:
    return cell if isinstance(cell, Text) else Text(printable(cell))
