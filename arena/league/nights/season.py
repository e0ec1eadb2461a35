"""A league's season, in which a student is known by their number in the league."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from arena.api.tournaments import load
from arena.errors import InputError
from arena.league.database import Database
from arena.league.nights.store import Nights, State
from arena.league.people.store import People
from arena.seasons.identities import Competitor
from arena.seasons.standings import Season, season
from arena.site.public_names import PseudonymRow, public_names
from arena.site.writing import write_site


def season_of(nights: Mapping[str, Path], best: int | None, numbers: Mapping[str, int]) -> Season | None:
    """From each student's `best` nights. `numbers` has the student behind each bot.

    A night that is unfinished or can't be read is left out.
    """
    readable = {}
    for name, folder in nights.items():
        with suppress(InputError):
            if (results := load(folder)).finished:
                readable[name] = results
    ids = {bot: str(number) for bot, number in numbers.items()}
    return season(readable, best, ids=ids) if readable else None


def write_league_site(database: Database, folder: Path, with_pseudonyms: bool = False) -> list[PseudonymRow]:
    """It has pseudonyms if the league's own pages do, too. Gives the list of them, if it has."""
    people = People(database)
    with_pseudonyms = with_pseudonyms or people.policy.pseudonyms
    students = {name: student for student in people.everyone() for name in student.bot_names}
    if any(student.is_being_erased for student in students.values()):
        raise InputError("a student is being erased from this league; finish that first")
    nights = {str(n.number): n for n in Nights(database).all() if n.state == State.FINISHED and n.in_season}
    numbers = {name: student.number for name, student in students.items()}
    found = season_of({key: night.folder for key, night in nights.items()}, people.policy.best_nights, numbers)
    if found is None:
        raise InputError("no night that counts has finished, so there is no season to show")
    for key in nights.keys() - found.nights.keys():
        raise InputError(f"the results of {nights[key].name} can't be read; leave it out of the season")

    def name_for(competitor: Competitor) -> str:
        if competitor.latest.plugin:
            return competitor.latest.name
        if (student := students.get(competitor.latest.name)) is None:
            return "Someone"
        return student.neutral_name or (student.pseudonym if with_pseudonyms else student.bot)

    write_site(found, public_names(found, name_for), [nights[key].name for key in found.nights], folder)
    listed = [student for student in people.everyone() if with_pseudonyms and not student.neutral_name]
    return [PseudonymRow(each.name, each.student_id, each.email, each.pseudonym) for each in listed]
