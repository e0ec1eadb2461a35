"""What the teacher should be told about the marks. None of it changes one."""

from collections.abc import Iterator, Mapping

from arena.classlists import moodle_statuses
from arena.entrants import imported_bots
from arena.grading import lateness
from arena.grading.class_to_mark import ClassToMark
from arena.grading.decisions import NO
from arena.grading.student_mark import Mark
from arena.records import Notice
from arena.text import listed


def notes_on_marks(to_mark: ClassToMark, marks: Mapping[str, Mark]) -> list[Notice]:
    """`marks` are by the students' keys."""
    return [
        *_on_several_entries(to_mark, marks),
        *_on_teammates(to_mark),
        *_on_teams_of_one(to_mark),
        *_on_lines_that_have_gone(to_mark),
        *_on_lateness(to_mark),
        *_on_statuses_not_used(to_mark),
        *_on_house_imports(to_mark),
    ]


def _on_several_entries(to_mark: ClassToMark, marks: Mapping[str, Mark]) -> Iterator[Notice]:
    for student in to_mark.students:
        mark = marks[student.key]
        entries = to_mark.entries_of(student)
        if mark.entry and len(entries) > 1 and mark.is_given and not mark.corrected:
            whose = " with their team's" if to_mark.teammates(student) else ""
            yield Notice.remark(
                f"{student.person.label} has {len(entries)} entries{whose}; "
                f"the best counts, which is {mark.entry.name}."
            )


def _on_teammates(to_mark: ClassToMark) -> Iterator[Notice]:
    """An override or a corrected file is one student's, even if their bot is a team's."""
    overridden = {student.key for student in to_mark.students if to_mark.decided(student).changes_the_mark}
    for what, keys in (("override", overridden), ("corrected file", set(to_mark.corrected))):
        for student in to_mark.students:
            unchanged = [other.person.name for other in to_mark.teammates(student) if other.key not in keys]
            if student.key in keys and unchanged:
                others = f"the rest of the team is unchanged: {'; '.join(unchanged)}"
                yield Notice.remark(f"The {what} for {student.person.label} is for that student alone; {others}.")


def _on_teams_of_one(to_mark: ClassToMark) -> Iterator[Notice]:
    in_teams = [student for student in to_mark.students if to_mark.decided(student).team]
    if alone := [to_mark.decided(student).team for student in in_teams if len(to_mark.team_of(student)) == 1]:
        yield Notice(f"check the spelling of the teams that have only one member: {listed(alone, 8)}.")


def _on_lines_that_have_gone(to_mark: ClassToMark) -> Iterator[Notice]:
    given = {name for student in to_mark.students for name in to_mark.decided(student).by_hand}
    for name in sorted(given - to_mark.rubric.by_hand.keys()):
        yield Notice(f'the marks given for "{name}" are kept but not counted, since the rubric has no such line.')


def _on_lateness(to_mark: ClassToMark) -> Iterator[Notice]:
    rubric = to_mark.rubric
    teacher_says = any(to_mark.decided(student).late not in ("", NO) for student in to_mark.students)
    if teacher_says and not rubric.lateness_costs_marks:
        yield Notice("some students are marked as late, but the rubric has no late penalty, so they lost nothing.")
    found = [
        lateness.as_found(entry.origin, student.deadline, to_mark.decided(student).status, rubric)
        for student in to_mark.students
        for entry in to_mark.entries_of(student)
    ]
    if rubric.lateness_costs_marks and found and not (teacher_says or any(found)):
        yield Notice("the rubric has a late penalty, but there is no deadline and nobody is marked as late.")


def _on_statuses_not_used(to_mark: ClassToMark) -> Iterator[Notice]:
    names = []
    for student in to_mark.students:
        decided = to_mark.decided(student)
        was_on_time = any(entry.origin.on_time for entry in to_mark.entries_of(student))
        if was_on_time and not decided.late and moodle_statuses.says_late(decided.status):
            names.append(student.person.label)
    if names:
        yield Notice(f"Moodle says that these were late, but their bots came here in time: {listed(names, 20)}.")


def _on_house_imports(to_mark: ClassToMark) -> Iterator[Notice]:
    is_allowed = to_mark.rubric.allow_house_imports
    outcome = "the rubric allows that" if is_allowed else "it is rejected, unless you allow house imports"
    for bot in to_mark.all_bots:
        if what_it_does := imported_bots.house_import(bot.program):
            yield Notice(f"{bot.name} {what_it_does}; {outcome}.")
