"""Finding the results to grade, and the students in them."""

import os
from collections.abc import Sequence
from pathlib import Path

from arena.analysis.results import Results
from arena.errors import InputError
from arena.records import Entrant, Rejection, Tournament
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
            for student in (entry.origin.student_id or entry.name, *entry.origin.partners):
                students.setdefault(student, []).append(entry)
    return students


def places(results: Results, events: Sequence[str], bots: Sequence[Entrant]) -> dict[str, dict[str, tuple[int, int]]]:
    """By event, these bots' places among themselves, and how many of them played. Identical bots share their best."""
    contents, found = {bot.name: bot.program.content for bot in bots}, {}
    for event in events:
        table = results.event(event).standings
        table = table[table["bot"].isin(contents)]
        ranks = dict(zip(table["bot"], map(int, table["rank"].rank(method="min")), strict=True))
        best = {contents[bot]: ranks[bot] for bot in sorted(ranks, key=ranks.__getitem__, reverse=True)}
        found[event] = {bot: (best[contents[bot]], len(table)) for bot in ranks}
    return found
