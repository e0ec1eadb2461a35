"""One student's mark: their best entry's lines, any late penalty, and the teacher's corrections; or why it is held."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from arena.classlists.people import Person
from arena.grading import lateness, mark_lines
from arena.grading.advice import EasiestMarks
from arena.grading.class_to_mark import ClassToMark
from arena.grading.decisions import NO, RIVALS, Decided, Decision, Subject
from arena.grading.evidence import BotEvidence, Evidence
from arena.grading.holds import Hold, HoldKind
from arena.grading.lateness import Lateness
from arena.grading.mark_lines import GradeLine, total_of
from arena.grading.student_record import StudentRecord
from arena.records import Entrant
from arena.students_in_results import Entry
from arena.text import count

_ADJUSTMENT = "the teacher's adjustment"
_KIND_OF_HOLD = {Subject.BY_HAND: HoldKind.BY_HAND, Subject.FILE: HoldKind.CORRECTED_FILE}


@dataclass(frozen=True)
class Mark:
    person: Person
    out_of: float
    lines: Sequence[GradeLine] = ()
    """With none, and no holds, the student's cell is to be left as it is."""
    holds: Sequence[Hold] = ()
    entry: Entry | None = None
    evidence: BotEvidence = field(default_factory=BotEvidence)
    note: str = ""
    """The teacher's own."""
    shared: bool = False
    """Whether the entry counts for other students too."""
    corrected: bool = False
    """Whether the entry is a corrected file, in place of what played in the tournament."""
    easiest: EasiestMarks | None = None
    moodle_name: str = ""
    """How Moodle's bulk download begins this student's files."""

    @property
    def is_given(self) -> bool:
        return bool(self.lines) and not self.holds

    @property
    def is_only_an_adjustment(self) -> bool:
        return [line.reason for line in self.lines] == [_ADJUSTMENT]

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

    def scaled_to(self, out_of: float) -> "Mark":
        factor = out_of / self.out_of
        lines = [line.scaled(factor) for line in self.lines]
        return replace(self, out_of=out_of, lines=lines, easiest=self.easiest and self.easiest.scaled(factor))


@dataclass(frozen=True)
class _Earned:
    """What one entry, or having none, earns a student."""

    entry: Entry | None = None
    evidence: BotEvidence = field(default_factory=BotEvidence)
    lines: Sequence[GradeLine] = ()
    holds: Sequence[Hold] = ()


@dataclass(frozen=True)
class Marker:
    to_mark: ClassToMark
    evidence: Evidence

    def mark(self, student: StudentRecord, decided: Decided) -> Mark:
        """In the rubric's marks."""
        earned = self._best(student, decided)
        corrected = decided.corrected is not None
        if corrected:
            earned = self._by_the_corrected_file(student, decided, in_place_of=earned.entry)
        holds = [*map(_hold_for, filter(self._matters, decided.unusable)), *earned.holds]
        if earned.lines or earned.holds:
            holds += self._holds_by_hand(decided)
        lines = list(earned.lines)
        if decided.grade is not None:
            # A final mark settles all that is unknown about the rest.
            lines = [] if earned.holds else lines
            holds = [_hold_for(each) for each in decided.unusable if each.subject in RIVALS]
            lines.append(GradeLine(decided.grade - total_of(lines), "the teacher's correction"))
        elif decided.adjust is not None:
            lines.append(GradeLine(max(decided.adjust, -total_of(lines)), _ADJUSTMENT))
        if student.doubt:
            holds = [Hold(HoldKind.WHO, student.doubt)]
        return Mark(
            person=student.person,
            out_of=self.to_mark.rubric.total,
            lines=() if holds else lines,
            holds=() if student.is_erased else tuple(dict.fromkeys(holds)),
            entry=earned.entry,
            evidence=earned.evidence,
            note=decided.note,
            shared=bool(self.to_mark.teammates(student)) and not corrected,
            corrected=corrected,
            easiest=earned.evidence.easiest,
        )

    def _matters(self, unusable: Decision) -> bool:
        rubric = self.to_mark.rubric
        if unusable.subject is Subject.BY_HAND:
            return unusable.line in rubric.by_hand
        return unusable.subject is not Subject.LATE or rubric.lateness_costs_marks

    def _best(self, student: StudentRecord, decided: Decided) -> _Earned:
        """By the bot that earns most; failing that, an entry that was rejected. Any of them could be the best."""
        options = [self._by_an_entry(entry, decided) for entry in self.to_mark.entries_of(student)]
        bots = [option for option in options if isinstance(option.entry, Entrant)]
        if bots:
            best = max(bots, key=lambda option: total_of(option.lines))
        elif options:
            best = options[0]
        else:
            best = _Earned(lines=self._without_a_bot(self.to_mark.rubric.missing, "entering no bot", decided))
        holds = [hold for option in options for hold in option.holds]
        if doubt := self.to_mark.doubt_about_team(student):
            holds.append(Hold(HoldKind.TEAMMATE, doubt))
        return replace(best, holds=holds)

    def _by_an_entry(self, entry: Entry, decided: Decided) -> _Earned:
        if isinstance(entry, Entrant):
            return self._by_a_bot(entry, self.evidence.bots[entry.name], self._lateness_of(entry, decided), decided)
        if entry.machines_fault:
            reason = f"this machine can't play {entry.name}, although it broke no rule: {entry.reason}"
            return _Earned(entry, holds=[Hold(HoldKind.MACHINE, reason)])
        lines = self._without_a_bot(self.to_mark.rubric.rejected, "a bot that was rejected", decided)
        return _Earned(entry, lines=lines)

    def _by_the_corrected_file(self, student: StudentRecord, decided: Decided, in_place_of: Entry | None) -> _Earned:
        """A late student stays late."""
        found = self._lateness_of(in_place_of, decided) if in_place_of else None
        bot = self.to_mark.corrected[student.key]
        return self._by_a_bot(bot, self.evidence.corrected[student.key], found, decided)

    def _lateness_of(self, entry: Entry, decided: Decided) -> Lateness | None:
        owner = self.to_mark.owner_of(entry)
        if owner.has_an_extension and entry.origin.late:
            return Lateness(0, lateness.MOST_DAYS, "the download says that it was late, but they had an extension")
        return lateness.as_found(entry.origin, owner.deadline, decided.status, self.to_mark.rubric)

    def _by_a_bot(self, bot: Entrant, evidence: BotEvidence, found: Lateness | None, decided: Decided) -> _Earned:
        if evidence.hold:
            return _Earned(bot, holds=[evidence.hold])
        rubric = self.to_mark.rubric
        lines = [*evidence.lines, *self._lines_by_hand(decided)]
        found = found or lateness.ON_TIME
        late = lateness.as_decided(found, decided)
        least = lateness.penalty(rubric, late.fewest)
        if least != lateness.penalty(rubric, late.most):
            return _Earned(bot, evidence, lines, [Hold(HoldKind.LATENESS, late.doubt)])
        if least:
            how_late = f"{count(late.fewest, 'day')} late" if rubric.late_penalty_per_day else "late"
            lines.append(GradeLine(-min(least, total_of(lines)), f"being {how_late}"))
        elif decided.late == NO and lateness.penalty(rubric, found.fewest):
            lines.append(GradeLine(0, "being late (waived)"))
        return _Earned(bot, evidence, lines)

    def _without_a_bot(self, marks: float | None, reason: str, decided: Decided) -> list[GradeLine]:
        """None is the rubric's "leave", which holds unless the teacher has marked something by hand."""
        by_hand = self._lines_by_hand(decided)
        if marks is None and not by_hand:
            return []
        return [GradeLine(marks or 0, reason), *by_hand]

    def _lines_by_hand(self, decided: Decided) -> list[GradeLine]:
        lines = self.to_mark.rubric.by_hand
        marked = [name for name in lines if name in decided.by_hand]
        return [GradeLine(decided.by_hand[name], name, lines[name], "Marked by your teacher.") for name in marked]

    def _holds_by_hand(self, decided: Decided) -> list[Hold]:
        """The rubric may have changed since the marks were given."""
        holds = []
        unusable = {decision.line for decision in decided.unusable}
        for name, most in self.to_mark.rubric.by_hand.items():
            marks = decided.by_hand.get(name)
            if marks is None and name not in unusable:
                holds.append(Hold(HoldKind.BY_HAND, f'there is no mark for "{name}"'))
            elif marks is not None and marks > most:
                holds.append(Hold(HoldKind.BY_HAND, f'the mark for "{name}" is {marks:g}, but it is out of {most:g}'))
        return holds


def _hold_for(unusable: Decision) -> Hold:
    return Hold(_KIND_OF_HOLD.get(unusable.subject, HoldKind.CELL), unusable.problem)
