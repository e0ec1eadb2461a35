"""What a platform's bulk download is sorted into."""

from dataclasses import dataclass, field

from arena.entrants import archives, sources
from arena.entrants.file_trees import Tree


@dataclass(frozen=True)
class Submission:
    """One student's files. `uploads` orders them in time, where the platform tells."""

    name: str
    student_id: str
    late: bool = False
    files: Tree = field(default_factory=dict)
    uploads: dict[str, int] = field(default_factory=dict)
    partners: tuple[str, ...] = ()
    folder: str = ""
    """Its name in the download, to stand as its place if it has no file with anything in it."""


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


def could_be_a_submission(path: str) -> bool:
    """Whether a file is code, in any language, or an archive that may hold some."""
    return sources.is_source(path) or archives.is_archive(path) or bool(sources.why_not_python(path))
