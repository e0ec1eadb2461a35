"""A starter and its tests, for the game of a tournament file."""

import os
from pathlib import Path

from arena.entrants import starter
from arena.records import Confinement
from arena.tournament.bot_check import events_only
from arena.tournament.settings import EventSettings, Settings
from arena.tournament.settings_files import TournamentFile


def starting_files(file: TournamentFile, bot: Path, check_options: str = "") -> tuple[str, str]:
    """The text of the bot that is to be saved at this path, and of its tests. They test it at the first event."""
    games = [event.rules.game for event in events_only(file, Settings(), Confinement()).events]
    arguments = _arguments(file, games[0].options, bot.parent)
    return starter.bot_for(games, bot.name + check_options), starter.tests_for(games[0], bot.name, arguments)


def _arguments(file: TournamentFile, options: tuple[str, ...], folder: Path) -> str:
    """The first event's game and options, as Python. Noise is left out, since a test wants its script kept to."""
    keys = {"game", *options} - {"noise"}
    first_event = next(iter(file.settings.event), EventSettings())
    settings = file.settings.model_dump(include=keys, exclude_none=True)
    settings |= first_event.model_dump(include=keys, exclude_none=True)
    game = settings.pop("game")
    if os.path.isfile(rules_file := file.path.parent / game):
        game = f"HERE / {starter.quoted(Path(os.path.relpath(rules_file, folder)).as_posix())}"
    else:
        game = starter.quoted(game)
    return ", ".join([f"game={game}", *(f"{key}={value!r}" for key, value in settings.items())])
