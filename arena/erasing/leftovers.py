"""What an erasure can't reach."""

import html
import re
import sqlite3
import unicodedata
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from arena.erasing.plan import Plan
from arena.erasing.results_folder import MADE_FROM_THE_DATABASE, gradings_in
from arena.errors import InputError
from arena.grading import decisions_file
from arena.records import Notice
from arena.store import DATABASE, Reader
from arena.store.folders import LEAGUE_DATABASE, PSEUDONYM_KEY, is_league_folder, nights_folder

_MOST_READ = 16 << 20
_SIDE_FILE = re.compile(r"-(wal|shm|journal)$")
"""How SQLite names the files that it keeps beside a database."""
_PRACTICE_FILE = re.compile(r"night-\d+-[0-9a-f]+\.db")
_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


def leftovers(folder: Path, plan: Plan) -> list[Notice]:
    """Warnings of what still names an erased person, or may: a classmate's code, or a file that someone put here."""
    if not plan.people:
        return []
    results = _results_folders(folder)
    return [*_on_tournaments(results, plan), *_on_other_files(folder, results, plan)]


def _results_folders(folder: Path) -> list[Path]:
    """Those that an erasure goes through. One anywhere else is somebody's copy."""
    tournaments = [folder]
    if is_league_folder(folder):
        tournaments = [*nights_folder(folder).glob("*/"), *(folder / "discarded").glob("*/")]
    everywhere = [each for tournament in tournaments for each in (tournament, *gradings_in(tournament))]
    return [each for each in everywhere if (each / DATABASE).exists()]


def _on_tournaments(results: Collection[Path], plan: Plan) -> list[Notice]:
    in_code: set[str] = set()
    in_names: set[str] = set()
    for reader in map(Reader, results):
        try:
            in_code |= _bots_that_mention(reader, plan)
            in_names |= _names_that_mention(reader, plan)
        except InputError:
            continue  # It has a warning of its own.
    warnings = []
    if in_code:
        warnings.append(Notice(f"the code of these bots names them, and was not changed: {_all_of(in_code)}"))
    if in_names:
        warnings.append(Notice(f"these names in the results hold theirs, and were not changed: {_all_of(in_names)}"))
    return warnings


def _bots_that_mention(reader: Reader, plan: Plan) -> set[str]:
    bots = set()
    for bot in reader.tournament.entrants:
        files = [f"{path} {content.decode(errors='ignore')}" for path, content in bot.program.files]
        code = files if bot.program.is_submitted else []
        if any(_mentions(text, plan) for text in (*code, bot.program.params)):
            bots.add(bot.name)
    return bots


def _names_that_mention(reader: Reader, plan: Plan) -> set[str]:
    """Results are found by these, so they can't be changed: the tournament's, its events', entries' and rubric's."""
    tournament = reader.tournament
    events = [event.name for event in tournament.events]
    entries = reader.student_ids().keys() - plan.new_names.values()
    names = [tournament.name, *events, *entries, reader.request()["rubric"]]
    return set(filter(plan.is_mentioned_in, names))


def _on_other_files(folder: Path, results: Collection[Path], plan: Plan) -> list[Notice]:
    """Every file is named, since one can identify a person by a spelling or an address that the plan doesn't have."""
    ours = {
        each / name
        for each in results
        for name in (DATABASE, PSEUDONYM_KEY, decisions_file.FILE, *MADE_FROM_THE_DATABASE)
    }
    ours.add(folder / LEAGUE_DATABASE)
    suspect = []
    not_found = []
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        owner = path.with_name(_SIDE_FILE.sub("", path.name))
        if path in ours or (owner in ours and owner.suffix == ".db"):
            continue
        if owner.parent == folder / "practice" and _PRACTICE_FILE.fullmatch(owner.name):
            if path == owner and _practice_may_mention(path, plan):
                suspect.append(name)
        elif plan.is_mentioned_in(path.name) or _may_mention(path, plan):
            suspect.append(name)
        elif path.is_file() and path.stat().st_size:
            not_found.append(name)
    notices = []
    if suspect:
        advice = "were not changed; read or delete them"
        notices.append(Notice(f"these other files in {folder} may name them, and {advice}: {_all_of(suspect)}"))
    if not_found:
        finding = "Their name was not found in these other files, which may still hold another spelling or their email"
        notices.append(Notice.remark(f"{finding}: {_all_of(not_found)}"))
    return notices


def _may_mention(path: Path, plan: Plan) -> bool:
    """A picture, a zip, a very large file, text in an old encoding or a linked folder isn't searched, so it may."""
    if not path.is_file():
        return path.is_symlink()
    try:
        if path.stat().st_size > _MOST_READ:
            return True
        # Windows refuses to read a lock that is held, and those are empty.
        text = path.read_bytes().decode() if path.stat().st_size else ""
    except (OSError, UnicodeDecodeError):
        return True
    return "\0" in text or _mentions(text, plan)


def _practice_may_mention(path: Path, plan: Plan) -> bool:
    """A classmate's fault in practice can name them."""
    try:
        with closing(sqlite3.connect(path)) as database:
            for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                cells = (cell for row in database.execute(f'SELECT * FROM "{table}"') for cell in row)
                texts = {cell for cell in cells if isinstance(cell, str)}
                if any(_mentions(text, plan) for text in texts):
                    return True
    except sqlite3.Error:
        return True
    return False


def _mentions(text: str, plan: Plan) -> bool:
    """Also as a web page or JSON would write the name."""
    unescaped = _JSON_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), html.unescape(text))
    return plan.is_mentioned_in(text) or plan.is_mentioned_in(unicodedata.normalize("NFC", unescaped))


def _all_of(names: Collection[str]) -> str:
    return ", ".join(sorted(names))
