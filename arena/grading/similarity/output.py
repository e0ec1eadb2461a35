"""The pairs as a table, a CSV file and a page."""

import csv
import io
from collections.abc import Sequence

from arena.entrants import copies
from arena.grading.similarity.pairs import Comparison
from arena.records import Entrant
from arena.report.templating import environment
from arena.report.terminal import say, table
from arena.text import count, spreadsheet_safe

MOST_SHOWN = 20
WORTH_READING = 0.5
_FAINT = 0.1
_MOST_LINES = 600
_CAUTION = "A score is evidence for a person to read, not proof: short bots are often alike by chance."


def as_csv(comparison: Comparison) -> str:
    rows = [(spreadsheet_safe(p.a.name), spreadsheet_safe(p.b.name), p.similarity) for p in comparison.pairs]
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([("bot_a", "bot_b", "similarity"), *rows])
    return text.getvalue()


def warnings_of(bots: Sequence[Entrant], unread: Sequence[str] = ()) -> list[str]:
    found = [f"{bot.name} {deed}" for bot in bots if (deed := copies.house_import(bot.program))]
    return found + ([f"not compared, since they were rejected: {', '.join(unread)}"] if unread else [])


def show(comparison: Comparison) -> None:
    top = [pair for pair in comparison.pairs[:MOST_SHOWN] if pair.similarity]
    rows = [
        [p.a.name, p.b.name + (" (a house bot)" if p.b.program.is_house else ""), f"{p.similarity:.2f}"] for p in top
    ]
    if rows:
        table(["bot", "and", "similarity"], rows, words=[0, 1])
    close = sum(pair.similarity >= WORTH_READING for pair in comparison.pairs)
    say(f"Of {count(len(comparison.pairs), 'pair')}, {close} scored {WORTH_READING} or more. {_CAUTION}")


def page(comparison: Comparison, warnings: Sequence[str]) -> bytes:
    def listing(bot: Entrant, other: Entrant) -> list[tuple[str, list[tuple[int, str, bool]]]]:
        shared = comparison.shared_lines(bot, other)
        texts = ((path, source.decode().rstrip().split("\n")[:_MOST_LINES]) for path, source in bot.program.modules)
        return [
            (path, [(n, line[:300], (path, n) in shared) for n, line in enumerate(lines, 1)]) for path, lines in texts
        ]

    top = [p for place, p in enumerate(comparison.pairs[:MOST_SHOWN]) if p.similarity > (_FAINT if place > 2 else 0)]
    pairs = [(p, listing(p.a, p.b), listing(p.b, p.a)) for p in top]
    template = environment("arena.grading").get_template("similar.html")
    return template.render(pairs=pairs, warnings=warnings, caution=_CAUTION).encode(errors="replace")
