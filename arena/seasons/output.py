"""A season in the terminal, and as CSV files."""

import os
from pathlib import Path

import pandas as pd
from rich.cells import cell_len

from arena.errors import InputError
from arena.files import write_atomically
from arena.report.csv_files import to_csv
from arena.report.terminal import console, say, table
from arena.seasons.standings import FIRST, HISTORY, LAST, MISSED, NOT_JOINED, PLAYED, REJECTED, STANDINGS, Season
from arena.text import count, printable

FILES = {"season.csv": STANDINGS, "history.csv": HISTORY}
_MARKS = {MISSED: "-", REJECTED: "x", NOT_JOINED: "."}
_MEANINGS = {MISSED: "missed", REJECTED: "bot rejected", NOT_JOINED: "not joined yet"}
_WIDEST_NAME = 24


def show(season: Season) -> None:
    """The standings, with the points of as many of the latest nights as fit across the terminal."""
    standings, history = season.standings, season.history
    length = len(season.nights)
    dropping = f", counting each bot's best {season.best}" if season.best and season.best < length else ""
    say(f"Season of {count(length, 'night')}{dropping}", "bold")
    shape = "{:.0f}" if (history["points"] % 1 == 0).all() else "{:.1f}"
    latest = history[history["night"] == list(season.nights)[-1]]
    columns = {
        "rank": list(standings["rank"].astype(str)),
        "bot": list(standings["bot"]),
        "points": list(standings["points"].map(shape.format)),
        "nights": list(standings["nights"].astype(str)),
        "rating": _whole(latest["rating"]),
        "+/-": _whole((latest["rating_high"] - latest["rating_low"]) / 2),
    }
    cells = [_cell(shape.format(p), *rest) for p, *rest in history[["points", "status", "counted"]].to_numpy()]
    nights = {f"#{at + 1} ": cells[at::length] for at in range(length)}
    room = console().width - sum(_width(*column) for column in columns.items())
    widest_night = max(_width(heading, column) for heading, column in nights.items())
    nights_that_fit = max(1, room // widest_night)
    shown = list(nights)[-nights_that_fit:]
    columns |= {heading: nights[heading] for heading in shown}
    table(list(columns), zip(*columns.values(), strict=True), words=[1])
    say()
    if len(shown) < length:
        say(f"Only the last {count(len(shown), 'night')} fit here; --out writes them all.")
    say("Nights: " + ", ".join(f"#{at} {name}" for at, name in enumerate(season.nights, 1)) + ".", "dim")
    _name_what_is_left_out(season)
    marks = [f"{mark} {_MEANINGS[status]}" for status, mark in _MARKS.items() if (history["status"] == status).any()]
    if any("(" in cell for cell in cells):
        marks.insert(0, "( ) not counted")
    if marks:
        say("Marks: " + "   ".join(marks), "dim")
    listed = ", ".join(f"{value:.10g}" for value in season.points or ())
    scale = f"{listed}, then 0" if listed else f"{FIRST} for first place, evenly down to {LAST} for last"
    say(f"Points each night: {scale}.", "dim")
    if len(set(season.games)) > 1:
        say(f"Each game has its own ratings. These are for the latest: {season.games[-1]}.", "dim")
    say('Ties go to the most first places, then seconds, and so on. "+/-" is a 95% interval.', "dim")


def _name_what_is_left_out(season: Season) -> None:
    if season.for_comparison:
        say(f"These played only for comparison, and took no places: {', '.join(season.for_comparison)}.", "dim")
    for night, bot in season.second_bots:
        say(f"{bot} is left out of {night}, where another bot with its student's ID counts.", "dim")


def _cell(points: str, status: str, counted: bool) -> str:
    if status != PLAYED:
        return f"{_MARKS[status]} "
    return f"{points} " if counted else f"({points})"


def _whole(values: pd.Series) -> list[str]:
    return ["" if pd.isna(value) else f"{value:.0f}" for value in values]


def _width(heading: str, cells: list[str]) -> int:
    return min(_WIDEST_NAME, max(cell_len(printable(text)) for text in (heading, *cells))) + 2


def check_room(folder: Path) -> None:
    """Refuse a folder in which these files would replace anything but an earlier season's."""
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise InputError(f"{folder} is not a folder; give --out a folder for {' and '.join(FILES)}")
    for name, columns in FILES.items():
        if os.path.lexists(folder / name) and not _has_headings(folder / name, columns):
            raise InputError(f"{folder} already holds a {name} that isn't from arena season; choose another --out")


def _has_headings(path: Path, columns: list[str]) -> bool:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return file.readline(1000).rstrip() == ",".join(columns).encode()


def write(season: Season, folder: Path) -> None:
    """Write each file whole or not at all."""
    check_room(folder)
    for name, rows in zip(FILES, (season.standings, season.history), strict=True):
        try:
            write_atomically(folder / name, to_csv(rows).encode())
        except OSError as error:
            advice = "close it if it is open, or choose another --out"
            raise InputError(f"can't write {folder / name}: {error.strerror}; {advice}") from None
