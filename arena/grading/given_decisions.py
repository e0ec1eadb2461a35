"""The decisions that come with one grading: files of overrides and teams, and corrected files.

Each is first given to a row of the gradebook. Which student that row is comes later.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.classlists import headings, names
from arena.classlists.layout import ClassList
from arena.classlists.matching import Match, match_people
from arena.classlists.people import Person
from arena.classlists.roster import people_in
from arena.csv_rows import Row
from arena.errors import InputError
from arena.grading.corrections import corrected_file
from arena.grading.decisions import Decision, Subject
from arena.grading.decisions_file import source_for
from arena.grading.gradebook import Gradebook
from arena.grading.overrides import overrides_in
from arena.grading.rubric import Rubric
from arena.grading.teams import comparable, teams_in
from arena.records import Notice


@dataclass(frozen=True)
class GivenFiles:
    overrides: Sequence[ClassList] = ()
    teams: ClassList | None = None
    replacements: Mapping[str, Path | None] = field(default_factory=dict)
    """By student's ID, a corrected file to grade, or None to withdraw one."""


class GivenDecisions:
    """Raises `InputError` for a mistake in any of the files, so that it is found before any match is played."""

    def __init__(
        self, files: GivenFiles, gradebook: Gradebook, rubric: Rubric, results: Path, earlier: Sequence[Decision]
    ) -> None:
        self._earlier = earlier
        self._gradebook = gradebook
        self._results = results
        self._by_cell: dict[object, tuple[Decision, str]] = {}
        self._sources: set[str] = set()
        self.notes: list[Notice] = []
        self.lines_without_a_row: dict[str, str] = {}
        """By the person's key, where each line is that the gradebook has no row for."""
        for file in files.overrides:
            by_line, warnings = overrides_in(file, rubric)
            self._add_file(file, by_line)
            self.notes += warnings
        if files.teams:
            teams = teams_in(files.teams)
            self._add_file(files.teams, {line: [Decision("", Subject.TEAM, team)] for line, team in teams.items()})
        for student, path in files.replacements.items():
            self._add_corrected_file(student, path)

    @property
    def decisions(self) -> list[Decision]:
        return [decision for decision, _ in self._by_cell.values()]

    def withdraw(self, earlier: Decision) -> bool:
        """Whether an earlier decision came from a file that has been given again. An erased student's stays."""
        return earlier.subject is not Subject.FILE and earlier.source in self._sources and earlier.person is not None

    def _add_file(self, file: ClassList, by_line: Mapping[Row, Sequence[Decision]]) -> None:
        self.notes += file.notes
        source = source_for(file.source, self._results)
        self._sources.add(source)
        people = people_in(file, self._gradebook.id_columns_in(file))
        if not any(map(headings.name_part, file.headings)):
            # With Moodle's IDs it would be taken for a worksheet, whose second column has the names.
            people = [replace(person, name=person.id) for person in people]
        matches = match_people(people, list(self._gradebook.people.values()), may_repeat=True)
        last_time = self._people_given_for(source)
        for line, person, match in zip(file.students, people, matches, strict=True):
            place = f"{file.source}, line {line.line}"
            if match.position is not None and not person.real_name and person.id in last_time:
                self._check_is_the_same_person(last_time[person.id], match.position, place)
            if self._is_switched_off(file, line):
                self.notes.append(Notice(f"{place}: its ID begins with #, so nothing was done."))
                continue
            for decision in by_line.get(line, ()):
                self._add_for_a_match(replace(decision, source=source), person, match, place)

    def _people_given_for(self, source: str) -> dict[str, Person]:
        """By each of their IDs, whom a file's lines were for when it was last given."""
        people = [each.person for each in self._earlier if each.person and each.source == source]
        return {text: person for person in people for text in person.all_ids}

    def _check_is_the_same_person(self, then: Person, position: int, place: str) -> None:
        """A gradebook may have been numbered afresh since a file of bare IDs was written."""
        now = self._gradebook.people[self._gradebook.book.students[position]]
        is_another_name = names.compare(then.real_name, now.real_name) is names.Agreement.DIFFERENT
        if is_another_name and not names.share_a_part(then.real_name, now.real_name):
            raise InputError(
                f"{place} was for {then.label} when that file was last given, and its ID is now that of {now.label}; "
                'add a column "Name", to say who is meant'
            )

    def _is_switched_off(self, file: ClassList, line: Row) -> bool:
        """Only Brightspace writes a # before its IDs."""
        return not self._gradebook.has_hashes_before_ids and line[file.main_id_column].startswith("#")

    def _add_for_a_match(self, decision: Decision, person: Person, match: Match, place: str) -> None:
        rows = self._gradebook.book.students
        if match.position is not None:
            self._add(decision, rows[match.position], place)
        for candidate in match.candidates:
            row = rows[candidate.position]
            other = self._gradebook.people[row]
            problem = f"{place} is for {person.label}, and {other.label} {candidate.likeness.value}"
            if decision.subject in (Subject.NOTE, Subject.ROW):
                decision = replace(decision, subject=Subject.NOTE, value="")
            self._add(replace(decision, problem=problem), row, place)
        if match.position is None and not match.candidates:
            self.lines_without_a_row[person.key] = place
            self._keep(replace(decision, student=person.key, person=person), place)

    def _add(self, decision: Decision, row: Row, place: str) -> None:
        person = self._gradebook.people[row]
        out_of = self._gradebook.full_marks[row] if decision.subject in (Subject.GRADE, Subject.ADJUST) else None
        self._keep(replace(decision, student=person.key, person=person, out_of=out_of), place)

    def _keep(self, decision: Decision, place: str) -> None:
        """Two lines may say the same thing of a student, but never different things."""
        assert decision.person
        is_whole_mark = decision.subject in (Subject.GRADE, Subject.ADJUST)
        cell = (decision.student, "whole mark") if is_whole_mark else decision.cell
        earlier, earlier_place = self._by_cell.get(cell, (None, ""))
        if earlier is None or (decision.problem and not earlier.problem):
            self._by_cell[cell] = decision, place
        elif earlier.problem or _say_the_same(earlier, decision):
            return
        elif decision.subject is Subject.NOTE:
            self._by_cell[cell] = replace(earlier, value=f"{earlier.value} {decision.value}"), earlier_place
        else:
            assert decision.person
            raise InputError(
                f"{earlier_place} gives {decision.person.label} {_in_words(earlier)}, "
                f"but {place} gives {_in_words(decision)}; keep only one"
            )

    def _add_corrected_file(self, student_id: str, path: Path | None) -> None:
        row = self._gradebook.row_with_id(student_id)
        if row is None:
            raise InputError(f'--replace names "{student_id}", but {self._gradebook.book.source} has no such ID')
        value = ""
        if path:
            value, notices = corrected_file(path, student_id)
            self.notes += notices
        self._add(
            Decision("", Subject.FILE, value, source=source_for(str(path), self._results)),
            row,
            f"--replace {student_id}",
        )


def _say_the_same(one: Decision, other: Decision) -> bool:
    if one.subject is Subject.TEAM:
        return comparable(one.value) == comparable(other.value)
    return (one.subject, one.value) == (other.subject, other.value)


def _in_words(decision: Decision) -> str:
    if decision.subject is Subject.FILE:
        return "a corrected file"
    return f'the {decision.line or decision.subject} "{decision.value.removesuffix(".0")}"'
