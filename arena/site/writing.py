"""Writing a site, or bringing one up to date. A night's pages are made again only if they would differ."""

import hashlib
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from tqdm import tqdm

from arena.analysis.results import Results
from arena.errors import InputError
from arena.files import write_atomically
from arena.seasons import pseudonyms
from arena.seasons.identities import Competitor
from arena.seasons.standings import Season
from arena.site.pages import COMPETITORS, NIGHTS, Pages, night_pages, season_pages
from arena.site.public_names import (
    PseudonymRow,
    PublicNames,
    check_against_earlier_list,
    list_beside,
    names_in_a_night,
    public_names,
)
from arena.version import __version__

_MARK = "made-by-arena.txt"
"""In the site's folder, it says that the pages are ours to replace. In a night's, it says what they were made from."""


def write_site_of_folders(season: Season, folder: Path, with_pseudonyms: bool) -> list[PseudonymRow]:
    """Gives a row for each competitor whom it shows under another name than their own."""
    key = pseudonyms.key_of([results.folder for results in season.nights.values()]) if with_pseudonyms else None

    def name_for(competitor: Competitor) -> str:
        if key is None or competitor.latest.house:
            return competitor.latest.name
        return pseudonyms.drawn_for(competitor.first.student_id or competitor.first.name, key)

    # A night's name is its folder's, which may hold a path or a person's name.
    titles = [
        f"Night {number}" if with_pseudonyms or Path(name).name != name else name
        for number, name in enumerate(season.nights, 1)
    ]
    names = public_names(season, name_for)
    renamed = [each for each in season.competitors.values() if names[each] != each.latest.name]
    rows = [PseudonymRow(each.latest.name, each.student_id, "", names[each]) for each in renamed]
    if with_pseudonyms:
        check_against_earlier_list(rows, list_beside(folder))
    write_site(season, names, titles, folder)
    return rows


def check_room(folder: Path) -> None:
    """Refuse a folder in which a site would replace anything but an earlier one, or be published with other files."""
    if (folder / _MARK).is_file() or not os.path.lexists(folder):
        return
    if not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} is neither empty nor an earlier site, so it is kept; choose another --out")


def write_site(season: Season, names: PublicNames, titles: Sequence[str], folder: Path) -> None:
    """`titles` are the nights'. A site that was cut off is finished by writing it again."""
    check_room(folder)
    for results in season.nights.values():
        if results.folder.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{results.folder} is inside {folder}, and would be published with it; move it out")
    try:
        write_atomically(folder / _MARK, b"arena report wrote this folder, and replaces its pages each time.\n")
        _write_nights(season, names, titles, folder / NIGHTS)
        _remove(folder / COMPETITORS)
        _write(season_pages(season, names, titles), folder)
    except OSError as error:
        raise InputError(f"can't write the site in {folder}: {error.strerror}") from None


def _write_nights(season: Season, names: PublicNames, titles: Sequence[str], home: Path) -> None:
    folders = [home / str(number) for number in range(1, len(titles) + 1)]
    for outdated in set(home.glob("*")) - set(folders):
        _remove(outdated)
    nights = list(zip(season.nights.values(), titles, folders, strict=True))
    for at, (results, title, folder) in enumerate(tqdm(nights, "Writing", unit="night", leave=False, disable=None)):
        own_names = names_in_a_night(at, results.tournament, names)
        made_from = _digest(results, own_names, title, season.event)
        if not ((folder / _MARK).is_file() and (folder / _MARK).read_bytes() == made_from):
            _remove(folder)
            _write(night_pages(results.reader.folder, own_names, title, season.event), folder)
            write_atomically(folder / _MARK, made_from)


def _digest(results: Results, names: Mapping[str, str], title: str, event: str | None) -> bytes:
    """It is published, so it is made only from what the pages may show."""
    matches = results.matches
    shown = matches[["event", "score"]].assign(a=matches["bot_a"].map(names), b=matches["bot_b"].map(names))
    parts = (__version__, title, event, results.reader.started(), sorted(names.values()), shown.to_csv())
    return hashlib.sha256(repr(parts).encode()).hexdigest().encode()


def _write(pages: Pages, folder: Path) -> None:
    for path, text in pages:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode(errors="replace"))


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
