"""One person's part of a course platform's download, ready to become a version."""

from dataclasses import dataclass

from arena.classlists.people import Person
from arena.records import Origin

LARGEST_DOWNLOAD = 128 << 20


@dataclass(frozen=True)
class HandedIn:
    person: Person
    submission: str
    """Its name in the download. Partners who handed it in together have the same one."""
    handed_in_as: str
    """The name of its main file in the download."""
    origin: Origin
    problem: str
    """Why it can't be entered, if it can't."""
    filename: str
    content: bytes
    """These two are what the student and the organiser can save."""
    entry: str
    """What intake made of it, as JSON. This is what plays, so that it is the same bot as in `arena run`."""
