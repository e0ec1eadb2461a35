"""Who is in the league, and who runs it."""

import json
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, fields, replace

from pydantic import TypeAdapter

from arena.classlists.ids import loose
from arena.errors import InputError
from arena.league.database import Database
from arena.league.people import tokens
from arena.league.people.students import LONGEST_ID, LONGEST_NAME, Invitation, Student, tidy
from arena.league.refusals import Forbidden, NotFound, Refusal
from arena.seasons import pseudonyms
from arena.text import numbered_apart

MOST_STUDENTS = 1000
_ASK_FOR_THE_LINK = " Ask the organiser for its private link."

_STUDENT = """
    SELECT number, name, student_id, bot, pseudonym, removed, email, neutral_name,
        (SELECT json_group_array(id) FROM other_ids WHERE student = number),
        (SELECT json_group_array(name) FROM frozen_names WHERE student = number)
    FROM students
"""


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
    renamings: int
    erasing: bool
    """Whether an erasure has begun and not ended."""


_POLICY = TypeAdapter(Policy)


class People:
    """`reserved` are the names of installed bots, which no student's bot may share."""

    def __init__(self, database: Database, reserved: Set[str] = frozenset()) -> None:
        self._db = database
        self._reserved = reserved

    @property
    def policy(self) -> Policy:
        columns = [field.name for field in fields(Policy)]
        (row,) = self._db.rows(f"SELECT {', '.join(columns)} FROM league")
        # SQLite has only 0 and 1 for what is true or false.
        return _POLICY.validate_python(dict(zip(columns, row, strict=True)))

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
        return self._select("")

    def count(self) -> int:
        return int(self._db.value("SELECT count(*) FROM students"))

    def students(self) -> list[Student]:
        return sorted((s for s in self.everyone() if not s.removed), key=lambda student: student.name.casefold())

    def student(self, number: int, even_if_removed: bool = False) -> Student:
        for student in self._select("WHERE number = ? AND (NOT removed OR ?)", number, even_if_removed):
            return student
        raise NotFound("There is no such student.")

    def holder_of(self, token: str) -> Student | None:
        return next(iter(self._select("WHERE token = ? AND NOT removed", tokens.hashed(token))), None)

    def shown_names(self) -> dict[str, str]:
        """What public pages call each name that a student's bot has had: their pseudonym, or their name now."""
        use_pseudonyms = self.policy.pseudonyms
        shown: dict[str, str] = {}
        for student in self.everyone():
            name = student.pseudonym if use_pseudonyms else student.bot
            shown |= dict.fromkeys(student.bot_names, student.neutral_name or name)
        return shown

    def join(self, code: str, name: str, student_id: str) -> Invitation:
        with self._db.transaction():
            if (wanted := self.policy.join_code) is None:
                raise Forbidden("Joining is closed. Ask the organiser for your private link.")
            if not tokens.same_code(code, wanted):
                raise Forbidden("That isn't the join code. Check it against the projector.")
            # A gradebook forgives lost zeros and letter case, so an ID that differs only in those is taken already.
            typed = loose(tidy(student_id))
            for student in self.everyone():
                # The organiser may have removed someone for taking another's ID, which is then free for its owner.
                is_theirs = not student.removed or student.name.casefold() == tidy(name).casefold()
                if is_theirs and typed in map(loose, student.all_ids):
                    raise _id_is_taken(tidy(student_id), advice=_ASK_FOR_THE_LINK)
            return self.add(name, student_id)

    def add(self, name: str, student_id: str) -> Invitation:
        with self._db.transaction():
            name, student_id = self._checked(name, student_id)
            self._check_room()
            pseudonym = pseudonyms.fresh({taken for (taken,) in self._db.rows("SELECT pseudonym FROM students")})
            token = tokens.new_token()
            query = (
                "INSERT INTO students (name, student_id, bot, pseudonym, token) VALUES (?, ?, ?, ?, ?) RETURNING number"
            )
            number = self._db.value(query, name, student_id, self._free_bot_name(name), pseudonym, tokens.hashed(token))
            return self.student(number), token

    def note_ids(self, number: int, ids: Iterable[str]) -> None:
        """Keep more IDs by which a student is known."""
        with self._db.transaction():
            student = self.student(number)
            for known in set(ids) - {student.student_id, student.email, ""}:
                self._db.rows("INSERT OR IGNORE INTO other_ids VALUES (?, ?)", number, known)

    def forget_ids(self, number: int, ids: Iterable[str]) -> None:
        for known in ids:
            self._db.rows("DELETE FROM other_ids WHERE (student, id) = (?, ?)", number, known)

    def check_is_nobody_elses(self, number: int, student_id: str) -> None:
        """Refuse an ID by which a roster would find another student."""
        for other in self.students():
            if other.number != number and tidy(student_id) in (*other.other_ids, other.email or None):
                advice = f"If that is a mistake, untick it on {other.name}'s entry first."
                raise Refusal(f"{other.name} is also known by the ID {tidy(student_id)}. {advice}")

    def set_email(self, number: int, email: str) -> None:
        """The old address is kept as an ID, so that a roster that has it still finds them."""
        with self._db.transaction():
            before = self.student(number)
            self._db.rows("UPDATE students SET email = ? WHERE number = ?", tidy(email), number)
            self.note_ids(number, [before.email])

    def amend(self, number: int, name: str, student_id: str) -> None:
        """Correct a student's name or ID. The old ID is kept, so that a roster that has it still finds them."""
        with self._db.transaction():
            before = self.student(number)
            name, student_id = self._checked(name, student_id, own_number=number)
            bot = self._free_bot_name(name, own_number=number)
            query = "UPDATE students SET name = ?, student_id = ?, bot = ? WHERE number = ?"
            self._db.rows(query, name, student_id, bot, number)
            self.note_ids(number, [before.student_id])
            self.forget_ids(number, [student_id])
            if (name, bot, student_id) != (before.name, before.bot, before.student_id):
                self._db.rows("UPDATE league SET renamings = renamings + 1")

    def record_frozen_names(self, students: Sequence[Student]) -> None:
        """Do this before a results folder holds these students' bots."""
        with self._db.transaction():
            for student in students:
                self._db.rows("INSERT OR IGNORE INTO frozen_names VALUES (?, ?)", student.bot, student.number)

    def new_link(self, number: int) -> Invitation:
        """Replace a student's private link. The old one stops working."""
        student = self.student(number)
        token = tokens.new_token()
        self._db.rows("UPDATE students SET token = ? WHERE number = ?", tokens.hashed(token), number)
        return student, token

    def remove(self, number: int) -> None:
        self._db.rows("UPDATE students SET removed = 1 WHERE number = ?", self.student(number).number)

    def bring_back(self, number: int) -> Invitation:
        """Undo `remove`. The student gets a new link, since the old one may be why they were removed."""
        with self._db.transaction():
            student = self.student(number, even_if_removed=True)
            if student.neutral_name or not student.removed:
                raise Refusal(f"{student.name} {'was erased' if student.neutral_name else 'is in the league already'}.")
            self._checked(student.name, student.student_id, own_number=number)
            self._check_room()
            self._db.rows("UPDATE students SET removed = 0 WHERE number = ?", number)
            return self.new_link(number)

    def mark_for_erasing(self, number: int, neutral_name: str) -> str:
        """Give the student's neutral name, which is this one unless they have one already."""
        neutral_name = self.student(number, even_if_removed=True).neutral_name or neutral_name
        self._db.rows("UPDATE students SET removed = 1, neutral_name = ? WHERE number = ?", neutral_name, number)
        self._db.rows("UPDATE league SET erasing = 1, renamings = renamings + 1")
        return neutral_name

    def _select(self, where: str, *values: object) -> list[Student]:
        students = []
        for *columns, other_ids, frozen_names in self._db.rows(f"{_STUDENT} {where}", *values):
            ids = tuple(json.loads(other_ids))
            names = tuple(json.loads(frozen_names))
            students.append(replace(Student(*columns), other_ids=ids, frozen_names=names))
        return students

    def _check_room(self) -> None:
        if self._db.value("SELECT count(*) FROM students WHERE NOT removed") >= MOST_STUDENTS:
            raise Refusal(f"The league is full, at its limit of {MOST_STUDENTS:,} students.")

    def _free_bot_name(self, name: str, own_number: int = 0) -> str:
        query = "SELECT bot FROM students WHERE number != ? UNION SELECT name FROM frozen_names WHERE student != ?"
        taken = {bot for (bot,) in self._db.rows(query, own_number, own_number)}
        return numbered_apart(name, taken | self._reserved)

    def _checked(self, name: str, student_id: str, own_number: int = 0) -> tuple[str, str]:
        """The name and ID tidied, or an `InputError`. The student of `own_number` may already have the ID."""
        name, student_id = tidy(name), tidy(student_id)
        if not name:
            raise InputError("Give a name.")
        if len(name) > LONGEST_NAME or len(student_id) > LONGEST_ID:
            raise InputError(f"A name can be up to {LONGEST_NAME} characters, and an ID up to {LONGEST_ID}.")
        query = "SELECT 1 FROM students WHERE student_id = ? COLLATE NOCASE AND number != ? AND NOT removed"
        if student_id and self._db.value(query, student_id, own_number):
            raise _id_is_taken(student_id, advice="")
        return name, student_id


def _id_is_taken(student_id: str, advice: str) -> Refusal:
    return Refusal(f"The ID {student_id} is in the league already.{advice}")
