"""Telling a results folder from a league's folder, which holds a results folder for each night."""

import os
from pathlib import Path

from arena.store.migrations import DATABASE

PSEUDONYM_KEY = ".pseudonym-key"
"""In a results folder. It is a random secret, and names nobody."""
LEAGUE_DATABASE = "league.db"


def is_results_folder(folder: Path) -> bool:
    return os.path.isfile(folder / DATABASE)


def is_league_folder(folder: Path) -> bool:
    return os.path.isfile(folder / LEAGUE_DATABASE)


def nights_folder(league: Path) -> Path:
    return league / "nights"
