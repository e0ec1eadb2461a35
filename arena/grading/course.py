"""What is graded: a results folder, its students, and the record of the teacher's decisions that is kept with it."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Protocol

from arena.csv_rows import Row
from arena.errors import InputError
from arena.grading import decisions_file
from arena.grading.decisions import Decision
from arena.grading.files import rubric_at
from arena.grading.gradebook import Gradebook
from arena.grading.groups import with_groups_shared
from arena.grading.rubric import Rubric
from arena.grading.student_record import StudentRecord
from arena.grading.submitters import submitters
from arena.store import Reader
from arena.students_in_results import entries_by_student


class Course(Protocol):
    results: Reader
    own_rubric: str
    """In words, which rubric is the course's own, unless it is simply the default."""

    def rubric(self, chosen: str | None = None) -> Rubric:
        """The one in a file or of a name that the teacher has `chosen`, or else the course's own."""

    def known_ids(self) -> Collection[str]: ...

    def students(self, gradebook: Gradebook, teams: Mapping[Row, str]) -> Sequence[StudentRecord]:
        """The gradebook, and the teams of its rows, may help to tell who they are."""

    def decisions(self) -> list[Decision]: ...

    def keep(self, before: Sequence[Decision], after: Sequence[Decision]) -> None:
        """Store what has changed between the two. Raises `InputError` if it can't."""


class FolderCourse:
    """A results folder that belongs to no league. Its class is whoever is in the gradebook."""

    def __init__(self, folder: Path) -> None:
        self.results = Reader(folder)
        self._entries = entries_by_student(self.results.tournament)
        named = self.results.request()["rubric"]
        self.own_rubric = f"{named}, which the tournament's file names" if named else ""
        if not self._entries:
            raise InputError(f"{folder} holds only house bots; grade a tournament that students entered")

    def rubric(self, chosen: str | None = None) -> Rubric:
        request = self.results.request()
        named = request["rubric"]
        if chosen is None and os.path.isabs(named) and not os.path.isfile(named):
            advice = "give its new place with --rubric"
            raise InputError(f"this tournament names the rubric {named}, which is no longer there; {advice}")
        return rubric_at(chosen or named or None, request["marking"]["credit"])

    def known_ids(self) -> Collection[str]:
        return self._entries.keys()

    def students(self, gradebook: Gradebook, teams: Mapping[Row, str]) -> Sequence[StudentRecord]:
        records = submitters(self._entries, list(gradebook.people.values()), gradebook.may_list_brightspaces_numbers)
        stated = self.results.tournament.deadline
        deadline = datetime.fromisoformat(stated) if stated else None
        return [
            replace(record, deadline=deadline, is_in_the_class=False)
            for record in with_groups_shared(records, gradebook, teams)
        ]

    def decisions(self) -> list[Decision]:
        return decisions_file.read(self.results.folder)

    def keep(self, before: Sequence[Decision], after: Sequence[Decision]) -> None:
        decisions_file.keep(self.results.folder, before, after)
