"""Finding the results to grade, and the students in them."""

import os
from collections.abc import Sequence
from pathlib import Path

import arena
from arena.errors import InputError
from arena.records import Entrant, Event, Rejection, Tournament
from arena.season.folders import find_nights

Entry = Entrant | Rejection


def results_folder(folder: Path) -> Path:
    """The folder itself or, for a league's data folder, its only night."""
    nights = list(find_nights([folder]).values()) if os.path.isfile(folder / "league.db") else [folder]
    if len(nights) > 1:
        raise InputError(f"{folder} is a league with {len(nights)} nights; choose one: {', '.join(map(str, nights))}")
    return nights[0]


def entries_by_student(tournament: Tournament) -> dict[str, list[Entry]]:
    """By ID or, where no platform gave one, by the bot's name, which never displaces a real ID."""
    every: list[Entry] = [*tournament.entrants, *tournament.rejections]
    identified = {entry.origin.student_id for entry in every}
    students: dict[str, list[Entry]] = {}
    for entry in every:
        if entry.origin.student_id or not (entry.origin.plugin or entry.name in identified):
            students.setdefault(entry.origin.student_id or entry.name, []).append(entry)
    return students


def places(folder: Path, events: Sequence[Event], bots: set[str]) -> list[dict[str, tuple[int, int]]]:
    """For each event, these bots' places among themselves, and how many of them played."""
    results = arena.load(folder)
    if not results.finished:
        raise InputError(f"{folder} is unfinished, and the rubric gives marks for rank; resume the run first")
    found = []
    for event in events:
        table = results.event(event.name).standings
        table = table[table["bot"].isin(bots)]
        ranks = zip(table["bot"], table["rank"].rank(method="min"), strict=True)
        found.append({bot: (int(place), len(table)) for bot, place in ranks})
    return found
