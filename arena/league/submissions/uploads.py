"""What a student's file must be, for the league to keep it."""

import re

from arena.entrants.notebooks import without_outputs
from arena.errors import InputError
from arena.languages import ENDINGS
from arena.league.refusals import TooLarge
from arena.text import shorten

LARGEST_UPLOAD = 1 << 20
LARGEST_NOTEBOOK = 16 << 20
"""With its outputs."""
_ACCEPTED = (".py", ".ipynb", ".zip", *ENDINGS)
_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)[0-9]")


def plain_filename(given: str) -> str:
    """A name that is one plain file on every system."""
    stem, _, kind = re.split(r"[/\\]", given.strip())[-1].rpartition(".")
    stem = re.sub(r"[^\w .()-]", "_", stem)[:50].strip(" .-")
    if not stem or _RESERVED_ON_WINDOWS.fullmatch(stem):
        stem = "bot"
    kind = re.sub(r"\W", "_", kind.lower())[:10]
    return f"{stem}.{kind}"


def safe_filename(given: str) -> str:
    """The plain name of a bot's file."""
    name = plain_filename(given)
    if not name.endswith(_ACCEPTED):
        raise InputError(f'"{shorten(given, 60)}" is not a .py, .ipynb, .c, .cpp, .java, .js or .zip file.')
    return name


def as_kept(filename: str, content: bytes) -> bytes:
    """A notebook's saved plots and tables don't count towards the limit."""
    return without_outputs(content) if filename.endswith(".ipynb") else content


def checked_upload(filename: str, content: bytes) -> tuple[str, bytes]:
    """The name and the content to keep, or an `InputError`."""
    filename = safe_filename(filename)
    if not content.strip():
        raise InputError("That is empty. Write your bot in the editor, or choose a file.")
    content = as_kept(filename, content)
    if len(content) > LARGEST_UPLOAD:
        raise TooLarge(f"{filename} is larger than the limit of {LARGEST_UPLOAD >> 20} MB.")
    return filename, content
