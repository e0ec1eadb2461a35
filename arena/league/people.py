"""Who is in the league, and who runs it."""

from collections.abc import Iterable, Set
from dataclasses import dataclass

from arena.errors import InputError
from arena.grading.classlists.ids import loose
from arena.league import pseudonyms, tokens
from arena.league.database import Database
from arena.league.refusals import Forbidden, NotFound, Refusal
from arena.text import printable, shorten

MOST_STUDENTS = 1000
LONGEST_NAME = 60
LONGEST_ID = 120
_ASK_FOR_THE_LINK = " Ask the organiser for its private link."

_STUDENT = "SELECT number, name, student_id, bot, pseudonym, removed, email, roster_id FROM students"


@dataclass(frozen=True)
class Student:
    number: int
    name: str
    student_id: str
    bot: str
    """The name in results folders, which never changes."""
    pseudonym: str
    removed: bool
    email: str = ""
    roster_id: str = ""
    """The ID that they came with, if the organiser has corrected it."""


@dataclass(frozen=True)
class Policy:
    """What the organiser has set for the whole league."""

    id: str
    join_code: str | None
    pseudonyms: bool
    best_nights: int | None
    house_imports: bool
    practice: bool
    practice_rubric: str
    """For the marks that practice shows: a rubric's name or its TOML. Empty if it shows none."""


Invitation = tuple[Student, str]
"""A student and their new token, which can be shown only now."""


class People:
    """`reserved` are the names of installed bots, which no student's bot may share."""

    def __init__(self, database: Database, reserved: Set[str] = frozenset()) -> None:
        self._db = database
        self._reserved = reserved

    @property
    def policy(self) -> Policy:
        columns = "id, join_code, pseudonyms, best_nights, house_imports, practice, practice_rubric"
        return Policy(*self._db.rows(f"SELECT {columns} FROM league")[0])

    def set_policy(self, use_pseudonyms: bool, best_nights: int | None, house_imports: bool) -> None:
        query = "UPDATE league SET pseudonyms = ?, best_nights = ?, house_imports = ?"
        self._db.rows(query, use_pseudonyms, best_nights, house_imports)

    def set_practice(self, wanted: bool, rubric: str) -> None:
        self._db.rows("UPDATE league SET practice = ?, practice_rubric = ?", wanted, rubric)

    def set_joining(self, wanted: bool) -> None:
        self._db.rows("UPDATE league SET join_code = ?", tokens.new_code() if wanted else None)

    def new_organiser(self) -> str:
        """The token for one more organiser's link."""
        token = tokens.new_token()
        self._db.rows("INSERT INTO organisers VALUES (?)", tokens.hashed(token))
        return token

    def is_organiser(self, token: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM organisers WHERE token = ?", tokens.hashed(token)))

    def revoke_organisers(self) -> str:
        """End every organiser's link, and give the one that replaces them."""
        with self._db.transaction():
            self._db.rows("DELETE FROM organisers")
            return self.new_organiser()

    def everyone(self) -> list[Student]:
        """Those who were removed too, since earlier nights still name them."""
        return [Student(*row) for row in self._db.rows(_STUDENT)]

    def count(self) -> int:
        return int(self._db.value("SELECT count(*) FROM students"))

    def students(self) -> list[Student]:
        return sorted((s for s in self.everyone() if not s.removed), key=lambda student: student.name.casefold())

    def student(self, number: int) -> Student:
        for row in self._db.rows(f"{_STUDENT} WHERE number = ? AND NOT removed", number):
            return Student(*row)
        raise NotFound("There is no such student.")

    def holder_of(self, token: str) -> Student | None:
        rows = self._db.rows(f"{_STUDENT} WHERE token = ? AND NOT removed", tokens.hashed(token))
        return Student(*rows[0]) if rows else None

    def shown_names(self) -> dict[str, str]:
        """What public pages call each student's bot: a pseudonym; or the student's name, if nobody else has it."""
        everyone = self.everyone()
        if self.policy.pseudonyms:
            return {student.bot: student.pseudonym for student in everyone}
        taken = {student.bot for student in everyone} | self._reserved
        shown = {}
        for student in everyone:
            shown[student.bot] = student.bot if student.name in taken else student.name
            taken.add(student.name)
        return shown

    def join(self, code: str, name: str, student_id: str) -> Invitation:
        with self._db.transaction():
            if (wanted := self.policy.join_code) is None:
                raise Forbidden("Joining is closed. Ask the organiser for your private link.")
            if not tokens.same_code(code, wanted):
                raise Forbidden("That isn't the join code. Check it against the projector.")
            # A gradebook forgives lost zeros and letter case, so an ID that differs only in those is taken already.
            typed = loose(_tidy(student_id))
            for student in self.students():
                if typed and loose(student.student_id) == typed:
                    raise _id_is_taken(student.student_id, advice=_ASK_FOR_THE_LINK)
            return self._add(name, student_id, self.everyone())

    def enrol(self, roster: Iterable[tuple[str, ...]]) -> list[Invitation]:
        """Add each ID, name and perhaps email, or none if any is refused. Someone here already gains only the email."""
        rows = list(roster)
        invitations = []
        with self._db.transaction():
            everyone = self.everyone()
            known = self._students_with([_tidy(row[0]) for row in rows])
            for student_id, name, *email in rows:
                student = known.get(_tidy(student_id))
                if student is None:
                    student, token = self._add(shorten(name, LONGEST_NAME), student_id, everyone)
                    everyone.append(student)
                    invitations.append((student, token))
                if any(email):
                    self._db.rows("UPDATE students SET email = ? WHERE number = ?", email[0], student.number)
            # Read each again, for the email.
            return [(self.student(student.number), token) for student, token in invitations]

    def _students_with(self, ids: list[str]) -> dict[str, Student]:
        """The student who has each of a roster's IDs, where there is one. No student is given two.

        The surest way to match goes first: the ID as written; then as a spreadsheet would have left it, without its
        zeros; then the ID that the student had before the organiser corrected it.
        """
        students = self.students()
        found: dict[str, Student] = {}
        for spelling, field in ((str.casefold, "student_id"), (loose, "student_id"), (loose, "roster_id")):
            matched = {student.number for student in found.values()}
            unmatched = [student for student in students if student.number not in matched and getattr(student, field)]
            by_id = {spelling(getattr(student, field)): student for student in unmatched}
            for wanted in ids:
                if wanted not in found and spelling(wanted) in by_id:
                    found[wanted] = by_id.pop(spelling(wanted))
        return found

    def amend(self, number: int, name: str, student_id: str) -> None:
        """Correct a student's name or ID. The first ID is kept, so that the roster that had it still finds them."""
        with self._db.transaction():
            before = self.student(number)
            name, student_id = self._checked(name, student_id, own_number=number)
            roster_id = before.roster_id
            if not roster_id and student_id != before.student_id:
                roster_id = before.student_id
            query = "UPDATE students SET name = ?, student_id = ?, roster_id = ? WHERE number = ?"
            self._db.rows(query, name, student_id, roster_id, number)

    def new_link(self, number: int) -> Invitation:
        """Replace a student's private link. The old one stops working."""
        student = self.student(number)
        token = tokens.new_token()
        self._db.rows("UPDATE students SET token = ? WHERE number = ?", tokens.hashed(token), number)
        return student, token

    def remove(self, number: int) -> None:
        self._db.rows("UPDATE students SET removed = 1 WHERE number = ?", self.student(number).number)

    def _add(self, name: str, student_id: str, everyone: list[Student]) -> Invitation:
        name, student_id = self._checked(name, student_id)
        if sum(not student.removed for student in everyone) >= MOST_STUDENTS:
            raise Refusal(f"The league is full, at its limit of {MOST_STUDENTS:,} students.")
        bot = _numbered_apart(name, taken={student.bot for student in everyone} | self._reserved)
        pseudonym = pseudonyms.fresh({student.pseudonym for student in everyone})
        token = tokens.new_token()
        query = "INSERT INTO students (name, student_id, bot, pseudonym, token) VALUES (?, ?, ?, ?, ?) RETURNING number"
        number = self._db.value(query, name, student_id, bot, pseudonym, tokens.hashed(token))
        return Student(number, name, student_id, bot, pseudonym, removed=False), token

    def _checked(self, name: str, student_id: str, own_number: int = 0) -> tuple[str, str]:
        """The name and ID tidied, or an `InputError`. The student of `own_number` may already have the ID."""
        name, student_id = _tidy(name), _tidy(student_id)
        if not name:
            raise InputError("Give a name.")
        if len(name) > LONGEST_NAME or len(student_id) > LONGEST_ID:
            raise InputError(f"A name can be up to {LONGEST_NAME} characters, and an ID up to {LONGEST_ID}.")
        query = "SELECT 1 FROM students WHERE student_id = ? COLLATE NOCASE AND number != ? AND NOT removed"
        if student_id and self._db.value(query, student_id, own_number):
            raise _id_is_taken(student_id, advice="" if own_number else _ASK_FOR_THE_LINK)
        return name, student_id


def _id_is_taken(student_id: str, advice: str) -> Refusal:
    return Refusal(f"The ID {student_id} is in the league already.{advice}")


def _numbered_apart(name: str, taken: Set[str]) -> str:
    """The name; or if that is taken, the first of "name #2", "name #3" and so on that isn't."""
    free = name
    number = 1
    while free in taken:
        number += 1
        free = f"{name} #{number}"
    return free


def _tidy(text: str) -> str:
    return printable(" ".join(text.split()))
