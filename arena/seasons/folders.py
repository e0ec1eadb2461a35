"""Finding a season's nights among results folders."""

import os
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from arena.errors import InputError
from arena.store import DATABASE, Reader
from arena.store.folders import LEAGUE_DATABASE, is_league_folder, is_results_folder, nights_folder


def find_nights(places: Iterable[Path]) -> dict[str, Path]:
    """Each results folder once, by its own name or, where two share one, by its path."""
    folders: dict[Path, Path] = {}
    for place in places:
        for folder in _folders(place):
            folders.setdefault(folder.resolve(), folder)
    uses = Counter(real.name for real in folders)
    return {real.name if uses[real.name] == 1 else str(given): given for real, given in folders.items()}


def _folders(place: Path) -> list[Path]:
    if place.name in (DATABASE, LEAGUE_DATABASE) and os.path.isfile(place):
        place = place.parent
    if not os.path.isdir(place):
        what = "is not a folder" if os.path.exists(place) else "does not exist"
        raise InputError(f"{place} {what}; give results folders, a folder of them, or a league's data folder")
    if is_results_folder(place):
        return [place]
    league = is_league_folder(place)
    parent = nights_folder(place) if league else place
    try:
        found = list(filter(is_results_folder, parent.iterdir())) if os.path.isdir(parent) else []
    except OSError as error:
        raise InputError(f"{parent} can't be read: {error.strerror}") from None
    if not found and league:
        raise InputError(f"the league in {place} has no nights yet; play one first")
    if not found:
        raise InputError(f"{place} holds no results; give a folder that arena run wrote, or the folder just above it")
    return sorted(found, key=lambda folder: (_started(folder), folder.name))


def _started(folder: Path) -> float:
    if not Reader.finds_tournament(folder):
        return float("inf")
    return datetime.fromisoformat(Reader(folder).started()).timestamp()
