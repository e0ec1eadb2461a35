"""Who is in the league, and who runs it."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from itertools import count

from arena.errors import InputError
from arena.grading.classlists.ids import loose
from arena.league import pseudonyms, tokens
from arena.league.database import Database
from arena.league.refusals import Forbidden, NotFound, Refusal
from arena.text import printable, shorten

MOST_STUDENTS = 1000
LONGEST_NAME = 60

_STUDENT = "SELECT number, name, student_id, bot, pseudonym, removed, email, roster_id FROM students"


@dataclass(frozen=True)
class Student:
    number: int
    name: str
    student_id: str
    bot: str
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
        self._db.rows("INSERT INTO organisers VALUES (?)", tokens.hashed(token := tokens.new_token()))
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
        """What public pages call each student's bot."""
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
            # A gradebook forgives lost zeros and letter case, so they can't tell two students apart.
            typed = loose(_tidy(student_id))
            same = (s.student_id for s in self.students() if typed and loose(s.student_id) == typed)
            return self._add(name, next(same, student_id), self.everyone())

    def enrol(self, roster: Iterable[tuple[str, ...]]) -> list[Invitation]:
        """Add each ID, name and perhaps email, or none if any is refused. Someone here already gains only the email."""
        with self._db.transaction():
            everyone, invitations, rows = self.everyone(), [], list(roster)
            known = self._known([_tidy(row[0]) for row in rows])
            for student_id, name, *email in rows:
                if (found := known.get(_tidy(student_id))) is None:
                    invitations.append(self._add(shorten(name, LONGEST_NAME), student_id, everyone))
                    everyone.append(found := invitations[-1][0])
                if any(email):
                    self._db.rows("UPDATE students SET email = ? WHERE number = ?", email[0], found.number)
            return [(self.student(student.number), token) for student, token in invitations]

    def _known(self, ids: list[str]) -> dict[str, Student]:
        """Who has each ID: as written; or as a spreadsheet would have left it; or before it was corrected."""
        students, known = self.students(), dict[str, Student]()
        for spelling, field in ((str.casefold, "student_id"), (loose, "student_id"), (loose, "roster_id")):
            taken = {student.number for student in known.values()}
            free = {spelling(getattr(s, field)): s for s in students if getattr(s, field) and s.number not in taken}
            known |= {each: free.pop(spelling(each)) for each in ids if each not in known and spelling(each) in free}
        return known

    def amend(self, number: int, name: str, student_id: str) -> None:
        with self._db.transaction():
            name, student_id = self._checked(name, student_id, self.student(number).number)
            before = self.student(number)
            came_with = before.roster_id or (before.student_id if before.student_id != student_id else "")
            query = "UPDATE students SET name = ?, student_id = ?, roster_id = ? WHERE number = ?"
            self._db.rows(query, name, student_id, came_with, number)

    def new_link(self, number: int) -> Invitation:
        student, token = self.student(number), tokens.new_token()
        self._db.rows("UPDATE students SET token = ? WHERE number = ?", tokens.hashed(token), number)
        return student, token

    def remove(self, number: int) -> None:
        self._db.rows("UPDATE students SET removed = 1 WHERE number = ?", self.student(number).number)

    def _add(self, name: str, student_id: str, everyone: list[Student]) -> Invitation:
        name, student_id = self._checked(name, student_id)
        if sum(not student.removed for student in everyone) >= MOST_STUDENTS:
            raise Refusal(f"The league is full, at its limit of {MOST_STUDENTS:,} students.")
        taken = {student.bot for student in everyone} | self._reserved
        bot = next(n for n in (name + (f" #{number}" if number > 1 else "") for number in count(1)) if n not in taken)
        pseudonym, token = pseudonyms.fresh({student.pseudonym for student in everyone}), tokens.new_token()
        number = self._db.value(
            "INSERT INTO students (name, student_id, bot, pseudonym, token) VALUES (?, ?, ?, ?, ?) RETURNING number",
            *(name, student_id, bot, pseudonym, tokens.hashed(token)),
        )
        return Student(number, name, student_id, bot, pseudonym, False), token

    def _checked(self, name: str, student_id: str, own_number: int = 0) -> tuple[str, str]:
        name, student_id = _tidy(name), _tidy(student_id)
        if not name:
            raise InputError("Give a name.")
        if max(len(name), len(student_id) // 2) > LONGEST_NAME:
            raise InputError(f"A name can be up to {LONGEST_NAME} characters, and an ID up to {2 * LONGEST_NAME}.")
        query = "SELECT 1 FROM students WHERE student_id = ? COLLATE NOCASE AND number != ? AND NOT removed"
        if student_id and self._db.value(query, student_id, own_number):
            advice = "" if own_number else " Ask the organiser for its private link."
            raise Refusal(f"The ID {student_id} is in the league already.{advice}")
        return name, student_id


def _tidy(text: str) -> str:
    return printable(" ".join(text.split()))
