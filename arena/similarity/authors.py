"""Whose each bot is, so that a student's bots are not taken for copies of one another."""

from collections.abc import Sequence
from pathlib import PurePath

from arena.entrants.sources import is_source, stem
from arena.languages import language_of
from arena.records import Entrant
from arena.students_in_results import Entry


def student_ids(entry: Entry) -> tuple[str, ...]:
    """The IDs of all who submitted it. There are none unless a course platform or a league gave them."""
    return tuple(filter(None, (entry.origin.student_id, *entry.origin.partners)))


def with_ids(entry: Entry) -> str:
    """Such as "ada (1001)", or only the name if no ID is known."""
    ids = student_ids(entry)
    if not ids:
        return entry.name
    # Intake puts the ID after a name that two entries share.
    name = entry.name.removesuffix(f" ({ids[0]})")
    return f"{name} ({', '.join(ids)})"


def authors(bots: Sequence[Entrant]) -> dict[str, set[str | PurePath]]:
    """By bot, its students' IDs or else its student's folder or file. Bots that share any are one student's."""
    found: dict[str, set[str | PurePath]] = {}
    for bot in bots:
        if ids := student_ids(bot):
            found[bot.name] = set(ids)
        elif is_source(bot.origin.place) or language_of(bot.origin.place):
            found[bot.name] = {_own_folder_or_file(bot, bots)}
        else:
            # In a league, many students' bots come from "bot.py (version 1)", and each student has only one bot.
            found[bot.name] = set()
    return found


def _own_folder_or_file(bot: Entrant, bots: Sequence[Entrant]) -> PurePath:
    """Intake names the bots in a student's folder or zip "folder/file", if it holds several.

    A loose file gets such a name too if its own is taken, but then the class's folder holds bots with other names.
    """
    file = PurePath(bot.origin.place)
    student, slash, _ = bot.name.partition("/")
    for folder in reversed(file.parents):
        if slash and stem(folder.name).strip() == student.strip():
            inside = [other for other in bots if PurePath(other.origin.place).is_relative_to(folder)]
            if all(other.name.startswith(f"{student}/") for other in inside):
                return folder
    return file
