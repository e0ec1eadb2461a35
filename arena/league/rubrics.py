"""A league's rubrics: the one that a night's tournament file names, and the one for the students' marks so far."""

import os
from pathlib import Path

from arena.errors import InputError
from arena.files import read_bytes
from arena.grading.rubric import LARGEST_RUBRIC, NAMED_RUBRICS, Rubric, read_rubric
from arena.league.night_settings import NightSettings
from arena.text import decode

OF_THE_NIGHT = "night"
"""As the league's choice for marks so far, it stands for whichever rubric the night's file names."""


def practice_rubric(choice: str, settings: NightSettings) -> str:
    """The name or the TOML of the rubric for marks so far; nothing if none are shown."""
    if choice != OF_THE_NIGHT:
        return choice
    named = settings.as_tournament_file().rubric
    if not os.path.isabs(named):
        return named.lower()
    try:
        return decode(read_bytes(Path(named), LARGEST_RUBRIC))
    except InputError:
        return ""


def rubric_in(text: str | bytes, settings: NightSettings, source: str = "the rubric") -> Rubric:
    """An uploaded rubric, or a stored name or TOML. Its files are beside the night's own rubric or tournament file."""
    if isinstance(text, bytes):
        return read_rubric(text, source, _folder_of(settings))
    return NAMED_RUBRICS.get(text) or read_rubric(text.encode(), source, _folder_of(settings))


def _folder_of(settings: NightSettings) -> Path | None:
    """None for a night that was set up on the form, which has no files."""
    named = settings.as_tournament_file().rubric
    if os.path.isabs(named):
        return Path(named).parent
    return Path(settings.file).parent if settings.file else None
