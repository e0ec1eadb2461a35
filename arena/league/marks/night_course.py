"""A league's night as something to grade, for the league's own pages and for `arena grades` alike."""

import sqlite3
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arena.classlists.people import Person
from arena.csv_rows import Row
from arena.errors import InputError, described
from arena.grading.course import Course, FolderCourse
from arena.grading.decisions import Decision, with_changes
from arena.grading.files import rubric_at
from arena.grading.gradebook import Gradebook
from arena.grading.rubric import Rubric
from arena.grading.student_record import StudentRecord
from arena.grading.submitters import submitters
from arena.league.database import Database
from arena.league.marks.deadlines import deadline_for
from arena.league.marks.decisions import NightDecisions, key_of
from arena.league.marks.rubrics import rubric_of
from arena.league.nights.store import Night, Nights
from arena.league.people.store import People
from arena.league.people.students import Student
from arena.store import Reader
from arena.store.folders import is_league_folder, nights_folder
from arena.students_in_results import entries_by_student, results_folder


def course_at(folder: Path) -> Course:
    """For a results folder, a league's night, or a league that has one night."""
    results = results_folder(folder)
    league = results.resolve().parent.parent
    if is_league_folder(league) and results.resolve().parent == nights_folder(league):
        database = Database(league, write=False)
        for night in Nights(database).all():
            if night.folder.name == results.resolve().name:
                return NightCourse(database, night)
    return FolderCourse(results)


class NightCourse:
    """Its class is the whole league, whichever gradebook is filled."""

    own_rubric = "the rubric that the league has for this night"

    def __init__(self, database: Database, night: Night) -> None:
        self._database = database
        self._night = night
        self.results = Reader(night.folder)

    def rubric(self, chosen: str | None = None) -> Rubric:
        rubric = rubric_at(chosen, self.results.request()["marking"]["credit"]) if chosen else rubric_of(self._night)
        if People(self._database).policy.house_imports:
            return rubric.model_copy(update={"allow_house_imports": True})
        return rubric

    def known_ids(self) -> Collection[str]:
        return {student.student_id or student.bot for student in self.in_the_night()}

    def students(self, gradebook: Gradebook, teams: Mapping[Row, str]) -> Sequence[StudentRecord]:
        """With anyone whose bot the tournament's file entered."""
        records = self.records()
        theirs = {name for record in records for name in record.entries}
        by_id = entries_by_student(self.results.tournament)
        others = {key: own for key, own in by_id.items() if own[0].name not in theirs}
        guests = submitters(others, list(gradebook.people.values()))
        return [*records, *(replace(guest, is_in_the_class=False) for guest in guests)]

    def decisions(self) -> list[Decision]:
        return NightDecisions(self._database).of(self._night.number)

    def keep(self, before: Sequence[Decision], after: Sequence[Decision]) -> None:
        try:
            stored = NightDecisions(Database(self._database.folder))
            stored.change(self._night.number, lambda current: with_changes(current, before, after))
        except sqlite3.Error as error:
            raise InputError(f"the corrections can't be kept in {self._database.folder}: {described(error)}") from None

    def in_the_night(self) -> list[Student]:
        """Those in the league, and anyone who was removed after their bot had played or they were given a mark."""
        bots = self.results.student_ids().keys()
        decided = {decision.student for decision in self.decisions()}
        everyone = sorted(People(self._database).everyone(), key=lambda student: student.name.casefold())
        return [
            each for each in everyone if not each.removed or each.bot_names & bots or key_of(each.number) in decided
        ]

    def records(self) -> list[StudentRecord]:
        tournament = self.results.tournament
        times = {entry.name: entry.origin.received for own in entries_by_student(tournament).values() for entry in own}
        records = []
        for student in self.in_the_night():
            entries = tuple(sorted(student.bot_names & times.keys()))
            record = StudentRecord(
                key=key_of(student.number),
                person=_in_a_gradebook(student),
                entries=entries,
                deadline=deadline_for(self._night, student.number, times[entries[0]] if entries else ""),
                has_an_extension=student.number in self._night.extensions,
                is_erased=bool(student.neutral_name),
            )
            records.append(record)
        return records


def _in_a_gradebook(student: Student) -> Person:
    """A student with no ID stands in the results under their bot's name."""
    if student.student_id:
        return student.person
    return replace(student.person, id=student.bot, ids=(*student.person.ids, *sorted(student.bot_names)))
