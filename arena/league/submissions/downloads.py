"""Reading a course platform's download for a league, with the intake behind `arena run`. None of its code runs here."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.classlists.people import Person
from arena.entrants.intake import BotRequest, Intake
from arena.entrants.student_files import too_many_bots
from arena.errors import InputError
from arena.files import zipped
from arena.grading.submitters import submitters
from arena.languages import ENDINGS
from arena.league.submissions.handed_in import HandedIn
from arena.league.submissions.uploads import plain_filename
from arena.records import Entrant, Limits, Notice, Rejection, Tournament
from arena.store.serialisation import dump_entry
from arena.students_in_results import Entry, entries_by_student


def read_download(filename: str, content: bytes, students: Sequence[Person]) -> tuple[list[HandedIn], list[Notice]]:
    """What each person in it handed in, and what the organiser should know. `students` are the league's."""
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        path = Path(folder, plain_filename(filename if "." in filename else f"{filename}.zip"))
        path.write_bytes(content)

        def without_the_folder(text: str) -> str:
            return text.replace(str(path), path.name)

        intake = Intake({})
        try:
            intake.add(BotRequest(path))
        except InputError as error:
            raise InputError(without_the_folder(str(error))) from None
        entries, notices = intake.name_entries()
    by_name = {entry.name: entry for entry in entries}
    bots = tuple(entry for entry in entries if isinstance(entry, Entrant))
    rejections = tuple(entry for entry in entries if isinstance(entry, Rejection))
    by_id = entries_by_student(Tournament("download", "", Limits(), (), bots, rejections))
    handed_in = []
    for record in submitters(by_id, students):
        entry = _the_one_entry([by_name[name] for name in record.entries])
        if isinstance(entry, Rejection):
            entry = replace(entry, reason=without_the_folder(entry.reason))
        handed_in.append(_as_a_version(record.person, entry))
    return handed_in, [replace(notice, text=without_the_folder(notice.text)) for notice in notices]


def _the_one_entry(entries: Sequence[Entry]) -> Entry:
    """A league plays one bot for each student."""
    first = entries[0]
    if len(entries) == 1:
        return first
    return Rejection(first.name, too_many_bots([entry.name for entry in entries]), first.origin)


def _as_a_version(person: Person, entry: Entry) -> HandedIn:
    """Nothing that is stored with it names its author, so that it needs no change when they are renamed."""
    handed_in_as = re.split(r"[/\\]", entry.origin.place)[-1]
    if isinstance(entry, Rejection):
        filename = "why-it-was-rejected.txt"
        content = entry.reason.encode(errors="replace")
    elif len(entry.program.files) == 1 and entry.program.main.endswith((".py", *ENDINGS)):
        filename = plain_filename(entry.program.main)
        content = entry.program.source
    else:
        filename = "bot.zip"
        content = zipped(dict(entry.program.files))
    origin = replace(entry.origin, place=filename, student_id="", partners=(), partner_names=())
    return HandedIn(
        person=person,
        submission=entry.name,
        handed_in_as=handed_in_as,
        origin=origin,
        problem=entry.reason if isinstance(entry, Rejection) else "",
        filename=filename,
        content=content,
        entry=dump_entry(replace(entry, name=filename, origin=origin)),
    )
