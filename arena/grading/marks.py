"""One student's mark: their best entry's lines, any late penalty, and the teacher's corrections."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from arena.entrants import copies
from arena.grading import marking
from arena.grading.classlists.layout import ClassList
from arena.grading.classlists.sheet import Row
from arena.grading.evidence import BotEvidence
from arena.grading.marking import GradeLine, total_of
from arena.grading.overrides import Override
from arena.grading.rubric import Rubric
from arena.grading.students import Entry
from arena.grading.teams import Assigned
from arena.records import Entrant, Notice

_CANVAS_FILE = re.compile(r"(^|[/\\])[^/\\]*_(\d+_\d+|anon_\w+)_")


@dataclass(frozen=True)
class Mark:
    """A grade that was written, with the student's ID and name as the gradebook has them."""

    student_id: str
    name: str
    lines: Sequence[GradeLine]
    """In the gradebook's marks."""
    out_of: float
    entry: Entry | None = None
    evidence: BotEvidence = BotEvidence()  # noqa: RUF009
    note: str = ""
    """The teacher's own."""
    email: str = ""
    moodle_name: str = ""
    """How Moodle's bulk download begins this student's files."""
    shared: bool = False
    """Whether the entry counts for other students too."""

    @property
    def grade(self) -> float:
        return round(max(0.0, total_of(self.lines)), 2)

    @property
    def why(self) -> str:
        return self.explanation()

    def explanation(self, minus: str = "-") -> str:
        """The lines and the teacher's note, in one sentence. `minus` goes before marks that are taken off."""
        lines = "; ".join(marking.explained(self.lines, minus))
        return f"{lines} ({self.note})" if self.note else lines


@dataclass(frozen=True)
class Marker:
    book: ClassList
    assigned: Assigned
    rubric: Rubric
    evidence: Mapping[str, BotEvidence]
    late: set[Row] | None

    def name_and_id(self, row: Row) -> tuple[str, str]:
        student_id = self.book.id_of(row, self.assigned.id_column)
        return self.book.name_of(row) or student_id or f"line {row.line}", student_id

    def mark(self, row: Row, entries: list[Entry], out_of: float, override: Override) -> Mark:
        """It has no lines if the student's cell is to be left as it is."""
        rubric, (name, student_id) = self.rubric, self.name_and_id(row)
        played = [bot for bot in entries if isinstance(bot, Entrant)]
        earned = {bot.name: self._with_penalty(row, bot, override) for bot in played if bot.name in self.evidence}
        best = max(played or entries, key=lambda entry: total_of(earned.get(entry.name, [])), default=None)
        fixed, reason = (rubric.rejected, "a bot that was rejected") if entries else (rubric.missing, "entering no bot")
        lines = earned.get(best.name, []) if best and played else [] if fixed is None else [GradeLine(fixed, reason)]
        lines = [line.scaled(out_of / rubric.total) for line in lines]
        if override.grade is not None:
            lines.append(GradeLine(override.grade - total_of(lines), "the teacher's correction"))
        elif override.adjust is not None:
            lines.append(GradeLine(max(override.adjust, -total_of(lines)), "the teacher's adjustment"))
        evidence = self.evidence.get(best.name if best and played else "", BotEvidence())
        in_moodle = f"{name}_{self.book.id_of(row, self.book.id_columns[0])}" if self.book.is_worksheet else ""
        personal = override.note, self.book.cell_of(row, "email"), "" if self.assigned.moodle_groups else in_moodle
        shared = sum(any(best and each.name == best.name for each in own) for own in self.assigned.entries.values()) > 1
        return Mark(student_id, name, lines, out_of, best, evidence, *personal, shared)

    def _with_penalty(self, row: Row, bot: Entrant, override: Override) -> list[GradeLine]:
        lines = list(self.evidence[bot.name].lines)
        was_late = bot.origin.late or row in (self.late or ())
        if not (self.rubric.late_penalty and (was_late or override.late)):
            return lines
        if override.late is False:
            return [*lines, GradeLine(0, "being late (waived)")]
        return [*lines, GradeLine(-min(self.rubric.late_penalty, total_of(lines)), "being late")]

    def cautions(self, bots: Sequence[Entrant], corrections: Mapping[Row, Override]) -> Iterator[Notice]:
        from_canvas = any(
            bot.origin.late or (bot.origin.student_id and _CANVAS_FILE.search(bot.origin.place)) for bot in bots
        )
        by_hand = any(override.late for override in corrections.values())
        if self.rubric.late_penalty and self.late is None and not (from_canvas or by_hand):
            yield Notice(
                "the rubric has a late penalty, but neither the bots' files nor the gradebook says who was "
                'late, so nobody lost it. Use Moodle\'s worksheet, or a column "late" in --overrides.'
            )
        for bot in (bot for bot in bots if copies.house_import(bot.program)):
            outcome = "the rubric allows that" if self.rubric.allow_house_imports else "--allow-house-imports grades it"
            yield Notice(f"{bot.name} {copies.house_import(bot.program)}; {outcome}.")
