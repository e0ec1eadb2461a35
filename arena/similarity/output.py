"""The pairs as a table, a CSV file and a page."""

import csv
import io
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text

from arena.entrants.identical_bots import Identical
from arena.languages import source_files
from arena.records import Entrant, Notice
from arena.report.templating import environment
from arena.report.terminal import say, table
from arena.similarity.authors import student_ids, with_ids
from arena.similarity.groups import Finding, findings
from arena.similarity.pairs import CLOSE_MATCH, Comparison, Pair, closely_matches
from arena.text import count, printable, spreadsheet_safe

MOST_SHOWN = 20
"""A group counts as one."""
_FAINT = 0.1
"""A pair with no more than this is left off the page, unless it is one of the first few."""
_FIRST_FEW = 3
_MOST_LINES = 600
_LONGEST_LINE = 300
_CAUTION = "A score is evidence for a person to read, not proof: short bots are often alike by chance."
_WHY_LOW = "low score: short, or mostly starter or lesson code"
_IN_CSV = {None: "", Identical.FILES: "files", Identical.CODE: "code", Identical.CODE_BUT_NUMBERS: "code but numbers"}


class _ListedLine(NamedTuple):
    number: int
    text: str
    is_shared: bool


def as_csv(comparison: Comparison) -> str:
    """Every pair and its similarity, most alike first."""
    group_of = {pair.names: finding.group for finding in findings(comparison.pairs) for pair in finding.pairs}
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["bot_a", "bot_b", "similarity", "student_id_a", "student_id_b", "identical", "group"])
    for pair in comparison.pairs:
        names = [spreadsheet_safe(bot.name) for bot in (pair.a, pair.b)]
        ids = [spreadsheet_safe(" ".join(student_ids(bot))) for bot in (pair.a, pair.b)]
        writer.writerow([*names, pair.similarity, *ids, _IN_CSV[pair.identical], group_of.get(pair.names)])
    return text.getvalue()


def show(comparison: Comparison) -> None:
    """Print the most alike groups and pairs, and how many pairs are worth reading."""
    found = findings(comparison.pairs)
    shown = found[:MOST_SHOWN]
    has_notes = any(map(_notes, shown))
    rows = []
    for finding in shown:
        first, *others = map(_label, finding.bots)
        row = [_cell([first]), _cell(others), _cell([_scores(finding)])]
        rows.append([*row, _cell(_notes(finding))] if has_notes else row)
    if rows:
        headings = ["bot", "and", "similarity"]
        table([*headings, "note"] if has_notes else headings, rows, words=[0, 1, 3])
    say(f"{_totals(comparison, found)} {_CAUTION}")


def page(comparison: Comparison, notices: Sequence[Notice]) -> bytes:
    """An HTML page with the most alike bots' code side by side, and their shared lines marked."""
    found = findings(comparison.pairs)
    templates = environment("arena.similarity", label=_label, scores=_scores, notes=_notes)
    text = templates.get_template("similar.html").render(
        findings=_findings_on_page(found),
        listing=partial(_listing, comparison),
        notices=notices,
        totals=_totals(comparison, found),
        caution=_CAUTION,
    )
    return text.encode(errors="replace")


def _cell(lines: Sequence[str]) -> Text:
    return Text("\n".join(map(printable, lines)))


def _label(bot: Entrant) -> str:
    return f"{bot.name} (a house bot)" if bot.program.is_house else with_ids(bot)


def _scores(finding: Finding) -> str:
    """Such as "0.85" or, for a group, "0.62 to 1.00"."""
    scores = [pair.similarity for pair in finding.pairs]
    lowest, highest = f"{min(scores):.2f}", f"{max(scores):.2f}"
    return highest if lowest == highest else f"{lowest} to {highest}"


def _notes(finding: Finding) -> list[str]:
    """What a finding's bots and scores don't show."""
    notes = []
    bots = finding.bots
    if finding.group:
        notes.append(f"group {finding.group}, of {len(bots)} bots")
    for kind in Identical:
        for names in _identical_sets(finding.pairs, kind):
            whom = ", ".join(_label(bot) for bot in bots if bot.name in names)
            notes.append(kind.value if len(names) == len(bots) else f"{kind.value}: {whom}")
    if any(pair.identical and pair.similarity < CLOSE_MATCH for pair in finding.pairs):
        notes.append(_WHY_LOW)
    if finding.weaker_pairs and not _is_faint(finding.pairs[0]):
        notes.append(f"the closest of {finding.weaker_pairs + 1:,} such pairs")
    return notes


def _identical_sets(pairs: Sequence[Pair], kind: Identical) -> list[frozenset[str]]:
    """The names in each set of bots that are identical in this way."""
    sets: list[frozenset[str]] = []
    for pair in pairs:
        if pair.identical is kind:
            overlapping = [names for names in sets if names & pair.names]
            sets = [names for names in sets if names not in overlapping]
            sets.append(pair.names.union(*overlapping))
    return sorted(sets, key=min)


def _totals(comparison: Comparison, found: Sequence[Finding]) -> str:
    """How many pairs closely match, and whether there was room for them all."""
    close = sum(map(closely_matches, comparison.pairs))
    text = f"Of {count(len(comparison.pairs), 'pair')}, house bots included, {close:,} scored {CLOSE_MATCH} or more"
    text += " or are identical." if any(pair.identical for pair in comparison.pairs) else "."
    if not_shown := sum(closely_matches(pair) for finding in found[MOST_SHOWN:] for pair in finding.pairs):
        text += f" There is no room here for at least {not_shown:,} of those; arena similar --format csv lists all."
    return text


def _findings_on_page(found: Sequence[Finding]) -> list[Finding]:
    """The first few, and later ones only if they are more than faintly alike."""
    later = found[_FIRST_FEW:MOST_SHOWN]
    return [*found[:_FIRST_FEW], *(each for each in later if not _is_faint(each.pairs[0]))]


def _is_faint(pair: Pair) -> bool:
    return pair.similarity <= _FAINT and not pair.identical


def _listing(comparison: Comparison, bot: Entrant, other: Entrant) -> list[tuple[str, list[_ListedLine]]]:
    """The path and lines of each of a bot's files, saying which lines it shares with the other bot."""
    shared = comparison.shared_lines(bot, other)
    files = []
    for path, source in source_files(bot.program):
        texts = source.decode().rstrip().split("\n")[:_MOST_LINES]
        lines = [
            _ListedLine(number, text[:_LONGEST_LINE], is_shared=(path, number) in shared)
            for number, text in enumerate(texts, 1)
        ]
        files.append((path, lines))
    return files
