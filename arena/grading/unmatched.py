"""Naming the submissions that earn nobody in the gradebook a mark."""

from collections.abc import Sequence

from arena.accounting import Reason, left_out
from arena.grading.class_to_mark import ClassToMark
from arena.grading.gradebook_rows import RowMatch
from arena.records import Notice
from arena.store import Reader
from arena.students_in_results import Entry, entries_by_student


def unmatched(to_mark: ClassToMark, rows: Sequence[RowMatch]) -> tuple[str, ...]:
    """The students who have a bot and no row. A partner with no row is one, though the others got the bot's marks."""
    with_a_row = {row.key for row in rows} | {student.key for row in rows for student, _ in row.candidates}
    tournament = to_mark.results.tournament
    entries: list[Entry] = [*tournament.entrants, *tournament.rejections]
    names = {entry.name for entry in entries}
    without = [each for each in to_mark.everyone if each.key not in with_a_row and not names.isdisjoint(each.entries)]
    return tuple(sorted(student.person.label for student in without if not student.is_erased))


def entries_left_out(results: Reader) -> list[Notice]:
    """Name any file that is called after the ID of a student who has a submission from the platform."""
    tournament = results.tournament
    entries: list[Entry] = [*tournament.entrants, *tournament.rejections]
    given = {entry.name: entry.origin.place for entry in entries if not entry.origin.plugin}
    used = {entry.name for own in entries_by_student(tournament).values() for entry in own}
    why = Reason("not graded, since the student with that ID has a submission from the platform; use --replace")
    return left_out(str(results.folder), "bot", given, used, why)
