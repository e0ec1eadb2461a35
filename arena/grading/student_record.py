"""A student as marking knows them, whether they come from a league or from a platform's download."""

from dataclasses import dataclass
from datetime import datetime

from arena.classlists.people import Person


@dataclass(frozen=True)
class StudentRecord:
    key: str
    """It stays the same from one grading to the next, and decisions are kept under it."""
    person: Person
    entries: tuple[str, ...] = ()
    """The names, in the results, of what they handed in, alone or with a group."""
    deadline: datetime | None = None
    has_an_extension: bool = False
    """Whether they were given one that the platform may not know of."""
    is_in_the_class: bool = True
    """Otherwise they may be in another section, and get no mark this time."""
    is_erased: bool = False
    doubt: str = ""
    """Why it isn't known which submission is theirs, if it isn't."""
    group: str = ""
    """The name and ID of the Moodle group that handed in for them, as Moodle's download has them."""

    @property
    def is_only_listed(self) -> bool:
        """Whether only a gradebook knows them."""
        return self.key == self.person.key
