"""What a site calls each competitor, and the teacher's list of pseudonyms."""

import csv
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import pandas as pd

from arena import plugins
from arena.errors import InputError
from arena.files import read_bytes, write_atomically
from arena.records import Entrant, Rejection, Tournament
from arena.report.csv_files import to_csv
from arena.report.redaction import SHORTEST_SECRET, whole_words
from arena.seasons import pseudonyms
from arena.seasons.identities import Competitor
from arena.seasons.standings import Season
from arena.store.folders import PSEUDONYM_KEY
from arena.text import decode, numbered_apart, printable, spreadsheet_safe

PublicNames = Mapping[Competitor, str]
_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+\.[^\s@]+")
_LONG_NUMBER = re.compile(r"\d{5,}")
"""In the name of a file that came from no platform, it may be an ID that the arena doesn't know of."""
_EMPTY_BRACKETS = re.compile(r"\(\s*\)")


@dataclass(frozen=True)
class PseudonymRow:
    name: str
    student_id: str
    email: str
    pseudonym: str


def public_names(season: Season, name_for: Callable[[Competitor], str]) -> PublicNames:
    """No two are alike, and none holds an ID or an address. Of two namesakes, the later to join gets a number."""
    stored_ids = [results.reader.student_ids() for results in season.nights.values()]
    long_ids = whole_words({each for ids in stored_ids for each in ids.values() if len(each) >= SHORTEST_SECRET})
    taken = set(season.for_comparison) - season.competitors.keys()
    chosen = {}
    for competitor in sorted(season.competitors.values(), key=_order_of_joining):
        own_ids = whole_words({stored_ids[at][entry.name] for at, entry in competitor.entries.items()} - {""})
        name = name_for(competitor)
        for secret in (_ADDRESS, own_ids, long_ids, _LONG_NUMBER, _EMPTY_BRACKETS):
            name = secret.sub("", name)
        chosen[competitor] = numbered_apart(printable(name.strip(" _-")) or "Competitor", taken)
        taken.add(chosen[competitor])
    return chosen


def _order_of_joining(competitor: Competitor) -> tuple[int, str]:
    """Within a night it goes by the hash of their code, which tells nothing of their name or ID."""
    return min(competitor.entries), competitor.first.digest


def names_in_a_night(at: int, tournament: Tournament, names: PublicNames) -> dict[str, str]:
    """For every bot of the season's night at that position, by its real name."""
    chosen = {competitor.entries[at].name: name for competitor, name in names.items() if at in competitor.entries}
    bots: list[Entrant | Rejection] = [*tournament.entrants, *tournament.rejections]
    taken = set(chosen.values())
    for bot in bots:
        if bot.name not in chosen:
            name = bot.name if bot.origin.plugin in plugins.SHIPPED else "A student's other bot"
            chosen[bot.name] = numbered_apart(name, taken)
            taken.add(chosen[bot.name])
    return chosen


def list_beside(site: Path) -> Path:
    site = site.resolve()
    return site.parent / f"{site.name}-pseudonyms.csv"


def holds_pseudonyms(file: Path) -> bool:
    return bool(_pseudonyms_in(file))


def _pseudonyms_in(file: Path) -> dict[tuple[str, str], str]:
    """By name and ID, as an earlier list has them."""
    lines = decode(read_bytes(file, 1 << 24), str(file)).splitlines() if file.is_file() else []
    rows = [row for row in csv.DictReader(lines, restval="") if pseudonyms.is_drawn(row.get("pseudonym", ""))]
    return {(row.get("name", ""), row.get("student_id", "")): row["pseudonym"] for row in rows}


def check_against_earlier_list(rows: Sequence[PseudonymRow], file: Path) -> None:
    """Students may have been told their pseudonyms, so none may change unasked."""
    told = _pseudonyms_in(file)
    for row in rows:
        before = told.get((spreadsheet_safe(row.name), spreadsheet_safe(row.student_id)), row.pseudonym)
        if before != row.pseudonym:
            raise InputError(
                f"{file} has other pseudonyms than these nights give, perhaps because a night was copied without its "
                f"file {PSEUDONYM_KEY}; put that back or, to give everyone a new pseudonym, delete the list"
            )


def write_list(rows: Sequence[PseudonymRow], file: Path) -> None:
    """It replaces an earlier list, and no other file."""
    headings = [field.name for field in fields(PseudonymRow)]
    if file.exists() and not read_bytes(file, 1 << 24).startswith(",".join(headings).encode()):
        raise InputError(f"{file} is not an earlier list of pseudonyms, so it is kept; move it, and run this again")
    try:
        write_atomically(file, to_csv(pd.DataFrame(map(asdict, rows), columns=headings)).encode())
    except OSError as error:
        raise InputError(f"can't write {file}: {error.strerror}; close it if it is open") from None
