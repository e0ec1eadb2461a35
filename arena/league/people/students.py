"""A student of the league, and the rules for their name and ID."""

from dataclasses import dataclass

from arena.classlists.people import Person
from arena.text import printable

LONGEST_NAME = 60
LONGEST_ID = 120


@dataclass(frozen=True)
class Student:
    number: int
    name: str
    student_id: str
    bot: str
    """Their name in public and in results, from the next freeze on: their own, numbered if it is taken."""
    pseudonym: str
    removed: bool
    email: str = ""
    neutral_name: str = ""
    """It is given when their erasure begins."""
    other_ids: tuple[str, ...] = ()
    """Those in a roster's other columns, and any that the organiser has corrected."""
    frozen_names: tuple[str, ...] = ()
    """Each name that their bot has had in a night's results."""

    @property
    def is_being_erased(self) -> bool:
        return self.neutral_name not in ("", self.name)

    @property
    def all_ids(self) -> set[str]:
        return {self.student_id, self.email, *self.other_ids} - {""}

    @property
    def person(self) -> Person:
        return Person(self.student_id, self.name, self.email, ids=("", *sorted(self.all_ids)))

    @property
    def bot_names(self) -> set[str]:
        """Any of these may stand for the student in a results folder."""
        return {self.bot, *self.frozen_names}


Invitation = tuple[Student, str]
"""A student and their new token, which can be shown only now."""


def tidy(text: str) -> str:
    return printable(" ".join(text.split()))
