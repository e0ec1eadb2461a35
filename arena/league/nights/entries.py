"""From the students' files to a night's entrants. None of a file's code runs here."""

import hashlib
import io
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from arena.entrants import identical_bots, imported_bots
from arena.entrants.freezing import LARGEST_BOT
from arena.errors import InputError
from arena.languages import ENDINGS
from arena.league.nights.store import Night
from arena.league.people.students import Student
from arena.league.submissions.versions import Version, Versions
from arena.records import Confinement, Entrant, Event, Notice, Origin, Rejection, Tournament
from arena.store.serialisation import load_entry
from arena.tournament.planning import NotOneBot, take_in_one
from arena.tournament.seeds import new_seed


def proposal(night: Night, entries: Sequence[Entrant | Rejection]) -> Tournament:
    """The night's tournament, with the students added to every event. Any seed in its settings is only for marks."""
    plain = night.settings.without_students()
    names = tuple(entry.name for entry in entries)
    others = {bot.name for bot in plain.entrants} | {bot.name for bot in plain.rejections}
    if shared := others.intersection(names):
        raise InputError(
            f'"{shared.pop()}" names both a student and a bot in {night.settings.file}; give that bot another name'
        )
    entrants = tuple(entry for entry in entries if isinstance(entry, Entrant))
    rejections = tuple(entry for entry in entries if isinstance(entry, Rejection))
    return replace(
        plain,
        name=night.name,
        seed=new_seed(),
        events=tuple(_with_students(event, names) for event in plain.events),
        entrants=plain.entrants + entrants,
        rejections=plain.rejections + rejections,
        notices=(*plain.notices, *identical_bots.notices(entrants), *imported_bots.notices(entrants)),
    )


def _with_students(event: Event, names: tuple[str, ...]) -> Event:
    """An event that is seeded by another takes its order from that one's results, so it lists nobody."""
    return replace(
        event, field=tuple(sorted(event.field + names)), listed=() if event.seeding else event.listed + names
    )


def confined(tournament: Tournament, confinement: Confinement) -> Tournament:
    """Confined as the server was asked to, whatever a stored folder says."""
    return replace(tournament, limits=replace(tournament.limits, trusted=False, confinement=confinement))


def entry_of(student: Student, version: Version, versions: Versions, house_imports: bool) -> Entrant | Rejection:
    """A student's version, under the name that their bot has in results."""
    entry, _ = entry_in(version, versions, house_imports)
    origin = replace(
        entry.origin, place=f"{version.filename} (version {version.number})", student_id=student.student_id
    )
    if version.carried or not version.is_downloaded:
        received = datetime.fromtimestamp(round(version.received)).astimezone().isoformat()
        origin = replace(origin, late=False, on_time=True, received=received)
    return replace(entry, name=student.bot, origin=origin)


def entry_in(version: Version, versions: Versions, house_imports: bool) -> tuple[Entrant | Rejection, list[Notice]]:
    """Under its file's name, with what its author should know."""
    if version.is_downloaded:
        return _under_the_rule(load_entry(versions.downloaded(version)), house_imports), []
    return take_in(version.filename, versions.content(version), house_imports)


def _under_the_rule(entry: Entrant | Rejection, house_imports: bool) -> Entrant | Rejection:
    """The league's rule about importing house bots."""
    if isinstance(entry, Rejection):
        return entry
    if not house_imports and (why := imported_bots.why_refused(entry.program)):
        return Rejection(entry.name, why, entry.origin)
    return entry.with_house_imports(house_imports)


def take_in(filename: str, content: bytes, house_imports: bool) -> tuple[Entrant | Rejection, list[Notice]]:
    """The one bot in an uploaded file, under the file's name, and what its author should know."""
    origin = Origin(
        filename, sha256=hashlib.sha256(content).hexdigest() if filename.endswith((".py", *ENDINGS)) else ""
    )

    def rejected(reason: str) -> tuple[Rejection, list[Notice]]:
        return Rejection(filename, reason, origin), []

    if _unpacked_size(content) > LARGEST_BOT:
        return rejected(f"{filename} unpacks to more than {LARGEST_BOT >> 20} MB")
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        path = Path(folder, filename)
        path.write_bytes(content)
        try:
            entry, notices = take_in_one(path)
        except InputError as error:
            reason = f"{error.problem}; submit only one" if isinstance(error, NotOneBot) else str(error)
            entry, notices = rejected(reason)
    # The student should not see the server's temporary folder.
    notices = [replace(notice, text=notice.text.replace(str(path), filename)) for notice in notices]
    if isinstance(entry, Rejection):
        return Rejection(filename, entry.reason.replace(str(path), filename), origin), notices
    return _under_the_rule(replace(entry, name=filename, origin=origin), house_imports), notices


def _unpacked_size(content: bytes) -> int:
    """What is wrong with a zip that can't be listed is for intake to say."""
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return sum(member.file_size for member in archive.infolist())
    return 0
