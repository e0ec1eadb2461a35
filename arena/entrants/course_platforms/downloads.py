"""What a platform's bulk download is sorted into."""

from dataclasses import dataclass, field
from datetime import datetime

from arena.entrants import archives, sources
from arena.entrants.file_trees import File, Tree

TYPED_CODE = "code typed into Blackboard's text box"
"""Its name among a student's files. It is never played."""


@dataclass(frozen=True)
class Submission:
    """One student's files. `uploads` numbers them in order of time, where the platform tells.

    Files that were sent together have the same number, or numbers that follow one another.
    """

    name: str
    student_id: str
    late: bool = False
    on_time: bool = False
    files: Tree = field(default_factory=dict)
    uploads: dict[str, int] = field(default_factory=dict)
    times: dict[str, datetime] = field(default_factory=dict)
    """When each file was handed in, where the platform tells."""
    partners: dict[str, str] = field(default_factory=dict)
    """By ID, the name of each other student who handed it in, or nothing if the platform gave none."""
    folder: str = ""
    """Its name in the download, to stand as its place if it has no file with anything in it."""
    no_longer_sent: tuple[str, ...] = ()
    """The code that only an earlier submission had, where each submission replaces the last one whole."""


@dataclass(frozen=True)
class Download:
    """Each of a download's files is a student's, or is in one of the other three fields."""

    students: list[Submission]
    rest: Tree
    """The files that belong to no student."""
    superseded: Tree = field(default_factory=dict)
    """The files that a later upload or submission replaced."""
    platform_files: Tree = field(default_factory=dict)
    """The files that the platform itself wrote, such as receipts."""


def could_be_a_submission(path: str, file: File) -> bool:
    """Whether a file is code, in any language, or an archive that may hold some."""
    return sources.is_source(path) or bool(sources.why_it_cannot_play(path)) or archives.is_archive(file)
