"""The pairs as a table, a CSV file and a page."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from arena.entrants import copies
from arena.grading.similarity.pairs import Comparison, Pair
from arena.records import Entrant
from arena.report.templating import environment
from arena.report.terminal import say, table
from arena.text import count, spreadsheet_safe

MOST_SHOWN = 20
WORTH_READING = 0.5
_FAINT = 0.1
"""A pair with no more than this is left off the page, unless it is one of the first few."""
_FIRST_FEW = 3
_MOST_LINES = 600
_LONGEST_LINE = 300
_CAUTION = "A score is evidence for a person to read, not proof: short bots are often alike by chance."


class _ListedLine(NamedTuple):
    number: int
    text: str
    is_shared: bool


def as_csv(comparison: Comparison) -> str:
    """Every pair and its similarity, most alike first."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["bot_a", "bot_b", "similarity"])
    for pair in comparison.pairs:
        writer.writerow([spreadsheet_safe(pair.a.name), spreadsheet_safe(pair.b.name), pair.similarity])
    return text.getvalue()


def warnings_of(bots: Sequence[Entrant], unread: Sequence[str] = ()) -> list[str]:
    """What the scores can't show: bots that import a house bot, and `unread` submissions that were not compared."""
    warnings = []
    for bot in bots:
        if house_import := copies.house_import(bot.program):
            warnings.append(f"{bot.name} {house_import}")
    if unread:
        warnings.append(f"not compared, since they were rejected: {', '.join(unread)}")
    return warnings


def show(comparison: Comparison) -> None:
    """Print the most alike pairs, and how many pairs are worth reading."""
    rows = []
    for pair in comparison.pairs[:MOST_SHOWN]:
        if pair.similarity > 0:
            other = f"{pair.b.name} (a house bot)" if pair.b.program.is_house else pair.b.name
            rows.append([pair.a.name, other, f"{pair.similarity:.2f}"])
    if rows:
        table(["bot", "and", "similarity"], rows, words=[0, 1])
    close = [pair for pair in comparison.pairs if pair.similarity >= WORTH_READING]
    say(f"Of {count(len(comparison.pairs), 'pair')}, {len(close)} scored {WORTH_READING} or more. {_CAUTION}")


def page(comparison: Comparison, warnings: Sequence[str]) -> bytes:
    """An HTML page with the most alike pairs' code side by side, and their shared lines marked."""
    pairs = []
    for pair in _pairs_on_page(comparison):
        left = _listing(comparison, pair.a, pair.b)
        right = _listing(comparison, pair.b, pair.a)
        pairs.append((pair, left, right))
    template = environment("arena.grading").get_template("similar.html")
    return template.render(pairs=pairs, warnings=warnings, caution=_CAUTION).encode(errors="replace")


def _pairs_on_page(comparison: Comparison) -> list[Pair]:
    """The first few pairs if they share anything at all, and later ones only if they are more than faintly alike."""
    first = [pair for pair in comparison.pairs[:_FIRST_FEW] if pair.similarity > 0]
    later = [pair for pair in comparison.pairs[_FIRST_FEW:MOST_SHOWN] if pair.similarity > _FAINT]
    return first + later


def _listing(comparison: Comparison, bot: Entrant, other: Entrant) -> list[tuple[str, list[_ListedLine]]]:
    """The path and lines of each of a bot's files, saying which lines it shares with the other bot."""
    shared = comparison.shared_lines(bot, other)
    files = []
    for path, source in bot.program.modules:
        texts = source.decode().rstrip().split("\n")[:_MOST_LINES]
        lines = [
            _ListedLine(number, text[:_LONGEST_LINE], is_shared=(path, number) in shared)
            for number, text in enumerate(texts, 1)
        ]
        files.append((path, lines))
    return files
