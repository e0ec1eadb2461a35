"""Teams' names, and reading a file of teams."""

import re
import unicodedata

from arena.classlists.layout import ClassList
from arena.csv_rows import Row
from arena.errors import InputError
from arena.text import printable

PARTNERS = "partners "
"""It begins the name of a team whose members handed in one bot together. It is stored, so never reword it."""


def comparable(name: str) -> str:
    """A name without letter case, spaces, or the characters that Moodle drops to make a folder's name of it."""
    return re.sub(r"[\s_\"'`&<>|:*?/\\]", "", unicodedata.normalize("NFKC", name).casefold())


def teams_in(file: ClassList) -> dict[Row, str]:
    """The team on each line that has one."""
    if file.column_of("team") is None:
        raise InputError(
            f'{file.source} needs a row for each student, with an ID and a column "Team" or "Group"; '
            f"its headings are {file.listed_headings}"
        )
    teams = {line: printable(team) for line in file.students if comparable(team := file.cell_of(line, "team"))}
    if not teams:
        raise InputError(f"{file.source} gives no student a team")
    return teams
