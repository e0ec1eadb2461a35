"""The first of grading's two steps: from results, a rubric, students and decisions to marks. No gradebook is needed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from arena.grading.class_to_mark import ClassToMark
from arena.grading.copying_notices import copy_flags
from arena.grading.decisions import Decided
from arena.grading.evidence import Evidence, PlayOptions, gather
from arena.grading.notes_on_marks import notes_on_marks
from arena.grading.opponents import check_bots_of
from arena.grading.student_mark import Mark, Marker
from arena.grading.student_record import StudentRecord
from arena.records import Notice


@dataclass(frozen=True)
class Marks:
    """All in the rubric's marks."""

    by_student: Mapping[str, Mark]
    """By the key of each student in the class."""
    by_group: Mapping[str, Mark]
    """Each Moodle group's mark, before anything that concerns only one of its members."""
    notes: Sequence[Notice]
    copy_flags: Mapping[frozenset[str], Notice]
    """Warnings that bots may be copies, by the bots' names."""


def mark_class(to_mark: ClassToMark, options: PlayOptions) -> Marks:
    """Play whichever grading matches have not been played, and mark each student."""
    check_bots_of(to_mark.rubric)
    evidence = gather(to_mark, options)
    return marks_from(replace(to_mark, refused=evidence.refused), evidence)


def marks_from(to_mark: ClassToMark, evidence: Evidence) -> Marks:
    marker = Marker(to_mark, evidence)
    marks = {student.key: marker.mark(student, to_mark.decided(student)) for student in to_mark.students}
    notes = [*notes_on_marks(to_mark, marks), *evidence.notes]
    return Marks(marks, _group_marks(to_mark, marker), notes, _copies_in(to_mark))


def _group_marks(to_mark: ClassToMark, marker: Marker) -> dict[str, Mark]:
    """With only what was decided for every member alike, since the whole group will read it."""
    groups: dict[str, list[StudentRecord]] = {}
    for student in to_mark.students:
        if student.group:
            groups.setdefault(student.group, []).append(student)
    marks = {}
    for group, members in groups.items():
        first, *others = map(to_mark.decided, members)
        by_hand = dict(set(first.by_hand.items()).intersection(*(other.by_hand.items() for other in others)))
        late = first.late if all(other.late == first.late for other in others) else ""
        marks[group] = marker.mark(members[0], Decided(late=late, status=first.status, by_hand=by_hand))
    return marks


def _copies_in(to_mark: ClassToMark) -> dict[frozenset[str], Notice]:
    """A student's corrected file may match their own first one, and a team's bots one another."""
    files = {}
    for student in to_mark.students:
        if bot := to_mark.corrected.get(student.key):
            name = f"the corrected file of {student.person.label}"
            files[student.key] = replace(bot, name=name, origin=replace(bot.origin, student_id=""))
    teams = set()
    for student in to_mark.students:
        members = [student, *to_mark.teammates(student)]
        corrected = [files[member.key] for member in members if member.key in files]
        teams.add(frozenset(entry.name for entry in (*to_mark.entries_of(student), *corrected)))
    bots = {bot.name: bot for bot in (*files.values(), *to_mark.all_bots)}
    return copy_flags(list(bots.values()), [team for team in teams if len(team) > 1])
