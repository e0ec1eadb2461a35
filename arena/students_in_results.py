"""Finding the results to grade, and the students in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.analysis.results import Results
from arena.errors import InputError
from arena.records import Entrant, Rejection, Tournament
from arena.seasons.folders import find_nights
from arena.store.folders import is_league_folder

Entry = Entrant | Rejection
ERASED = "erased"
"""The place that an erased student's entry came from. Stored folders have it, so never reword it."""


@dataclass(frozen=True)
class Place:
    """A bot's rank at one event of the tournament, among the students who are being graded."""

    event: str
    rank: int
    students: int


def results_folder(folder: Path) -> Path:
    """The folder itself or, for a league's data folder, its only night."""
    if not is_league_folder(folder):
        return folder
    nights = list(find_nights([folder]).values())
    if len(nights) > 1:
        raise InputError(f"{folder} is a league with {len(nights)} nights; choose one: {', '.join(map(str, nights))}")
    return nights[0]


def entries_by_student(tournament: Tournament) -> dict[str, list[Entry]]:
    """Each student's entries, by their ID. Installed bots belong to no student.

    Where no platform gave an ID, the bot's name is used, unless that name is another student's real ID.
    """
    entries: list[Entry] = [*tournament.entrants, *tournament.rejections]
    real_ids = {entry.origin.student_id for entry in entries}
    students: dict[str, list[Entry]] = {}
    for entry in entries:
        origin = entry.origin
        if not origin.student_id and (origin.plugin or entry.name in real_ids):
            continue
        for student in (origin.student_id or entry.name, *origin.partners):
            students.setdefault(student, []).append(entry)
    return students


def is_erased(entry: Entry) -> bool:
    return entry.origin.place == ERASED


def _content_of(bot: Entrant, tournament: Tournament) -> object:
    """A value that is equal for identical bots. An erased one has only the name of another that was identical."""
    first = next((other for other in tournament.entrants if other.name == bot.program.twin), bot)
    if first.program.twin and first.name != first.program.twin:
        return _content_of(first, tournament)
    return first.name if first.program.erased else first.program.content


def places(results: Results, events: Sequence[str], bots: Sequence[Entrant]) -> dict[str, list[Place]]:
    """Each of these bots' places among them, at the events that it played. Identical bots share their best place."""
    content = {bot.name: _content_of(bot, results.tournament) for bot in bots}
    found: dict[str, list[Place]] = {}
    for event in events:
        table = results.event(event).standings
        table = table[table["bot"].isin(content)]
        best_rank: dict[object, int] = {}
        # The table has the best first, so the first rank seen for some content is its best.
        for bot, rank in zip(table["bot"], table["rank"].rank(method="min"), strict=True):
            shared_rank = best_rank.setdefault(content[bot], int(rank))
            found.setdefault(bot, []).append(Place(event, shared_rank, len(table)))
    return found
