"""One student's mark: their best entry's lines, any late penalty, and the teacher's corrections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arena.csv_rows import Row
from arena.grading import mark_lines
from arena.grading.advice import EasiestMarks
from arena.grading.class_to_grade import ClassToGrade
from arena.grading.evidence import BotEvidence
from arena.grading.mark_lines import GradeLine, total_of
from arena.grading.overrides import Override
from arena.grading.rubric import Rubric
from arena.records import Entrant, Rejection
from arena.students_in_results import Entry


@dataclass(frozen=True)
class Mark:
    """A grade that was written, with the student's ID and name as the gradebook has them."""

    student_id: str
    name: str
    lines: Sequence[GradeLine]
    """In the gradebook's marks."""
    out_of: float
    entry: Entry | None = None
    evidence: BotEvidence = field(default_factory=BotEvidence)
    note: str = ""
    """The teacher's own."""
    email: str = ""
    moodle_name: str = ""
    """How Moodle's bulk download begins this student's files."""
    shared: bool = False
    """Whether the entry counts for other students too."""
    corrected: bool = False
    """Whether the entry is a corrected file, in place of what played in the tournament."""
    easiest: EasiestMarks | None = None
    """In the gradebook's marks."""
    line: int = 0
    """The student's line in the gradebook."""

    @property
    def grade(self) -> float:
        return round(max(0.0, total_of(self.lines)), 2)

    @property
    def why(self) -> str:
        return self.explanation()

    def explanation(self, minus: str = "-") -> str:
        """The lines and the teacher's note, in one sentence. `minus` goes before marks that are taken off."""
        lines = "; ".join(mark_lines.explained(self.lines, minus))
        return f"{lines} ({self.note})" if self.note else lines


@dataclass(frozen=True)
class Marker:
    """The third step of grading."""

    graded_class: ClassToGrade
    evidence: Mapping[str, BotEvidence]

    def mark(self, row: Row, override: Override) -> Mark:
        """One student's mark. It has no lines if their cell is to be left as it is."""
        graded_class = self.graded_class
        out_of = graded_class.full_marks[row]
        entry = self._best_entry(row, override)
        in_rubric_marks = self._lines(row, entry, override)
        scale = out_of / graded_class.rubric.total
        lines = [line.scaled(scale) for line in in_rubric_marks]
        evidence = self.evidence.get(entry.name, BotEvidence()) if isinstance(entry, Entrant) else BotEvidence()
        corrected = row in graded_class.corrected
        if override.grade is not None:
            lines.append(GradeLine(override.grade - total_of(lines), "the teacher's correction"))
        elif override.adjust is not None:
            lines.append(GradeLine(max(override.adjust, -total_of(lines)), "the teacher's adjustment"))
        return Mark(
            student_id=graded_class.id_of(row),
            name=graded_class.name_of(row),
            lines=lines,
            out_of=out_of,
            entry=entry,
            evidence=evidence,
            note=override.note,
            email=graded_class.email_of(row),
            moodle_name=self._moodle_name(row),
            shared=bool(graded_class.teammates(row)) and not corrected,
            corrected=corrected,
            easiest=evidence.easiest.scaled(scale) if evidence.easiest else None,
            line=row.line,
        )

    def _best_entry(self, row: Row, override: Override) -> Entry | None:
        """The student's bot that earns most; failing that, an entry that was rejected; or None if they sent nothing."""
        entries = self.graded_class.entries_of(row)
        bots = [entry for entry in entries if isinstance(entry, Entrant)]
        if bots:
            return max(bots, key=lambda bot: total_of(self._lines(row, bot, override)))
        return entries[0] if entries else None

    def _lines(self, row: Row, entry: Entry | None, override: Override) -> list[GradeLine]:
        """What an entry earns this student, in the rubric's marks."""
        rubric = self.graded_class.rubric
        if entry is None:
            return _without_a_bot(rubric.missing, "entering no bot", rubric, override)
        if isinstance(entry, Rejection) and entry.machines_fault:
            return []
        if isinstance(entry, Rejection):
            return _without_a_bot(rubric.rejected, "a bot that was rejected", rubric, override)
        if entry.name not in self.evidence:
            return []
        lines = [*self.evidence[entry.name].lines, *mark_lines.by_hand(rubric, override.by_hand)]
        was_late = entry.origin.late or row in (self.graded_class.late_rows or ()) or override.late
        if not (was_late and rubric.late_penalty):
            return lines
        if override.late is False:
            return [*lines, GradeLine(0, "being late (waived)")]
        return [*lines, GradeLine(-min(rubric.late_penalty, total_of(lines)), "being late")]

    def _moodle_name(self, row: Row) -> str:
        """Nothing unless Moodle takes a feedback file for each student. For a group it takes the group's instead."""
        book = self.graded_class.book
        if not book.is_worksheet or self.graded_class.assigned.moodle_groups:
            return ""
        return f"{self.graded_class.name_of(row)}_{book.id_of(row, book.id_columns[0])}"


def _without_a_bot(marks: float | None, reason: str, rubric: Rubric, override: Override) -> list[GradeLine]:
    """None is the rubric's "leave", which holds unless the teacher has marked something by hand."""
    if marks is None and not override.by_hand:
        return []
    return [GradeLine(marks or 0, reason), *mark_lines.by_hand(rubric, override.by_hand)]
