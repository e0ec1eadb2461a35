"""Reading tournament files and rules files."""

import json
import os
import re
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from arena import plugins
from arena.errors import InputError
from arena.files import parse_toml, read_bytes
from arena.games import GAME_NAMES, Game, RulesError, built_in
from arena.games.catalogue import VARIANTS, why_unplayable
from arena.games.hand import HandGame
from arena.games.hand.game import game_of_payoffs
from arena.text import decode, suggestion
from arena.tournament.settings import Name, Settings, validated

LARGEST_FILE = 2 << 20
ASSIGNMENT = "assignment.toml"
GameLike = str | os.PathLike[str] | Game


@dataclass(frozen=True)
class TournamentFile:
    path: Path
    settings: Settings
    from_python: bool = False
    """Whether a caller gave these settings, and so there is no such file."""

    @property
    def rubric(self) -> str:
        """The whole path of the rubric file that it names, or else the rubric's name; nothing if it names none."""
        named = self.settings.rubric or ""
        path = self.path.parent / os.path.expanduser(named)
        return os.path.abspath(path) if "." in named or os.path.isfile(path) else named


class _RulesFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name | None = None
    gestures: list[str] = []
    rules: list[str] = []
    payoffs: Any = None


def ready_made_tournaments() -> dict[str, Path]:
    """The ready-made tournaments, by name."""
    folder = Path(str(resources.files("arena_tournaments")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def read_tournament(spec: str | os.PathLike[str] | None) -> TournamentFile:
    """A TOML file, or one named in the user's own `tournaments/` or else in ours; ours is the default."""
    ours = ready_made_tournaments()
    name = "" if spec is None else os.fspath(spec)
    places = [Path(name), Path(f"{name}.toml"), Path("tournaments", name), Path("tournaments", f"{name}.toml")]
    path: Path | None
    if spec is None:
        path = ours["default"]
    else:
        ready_made = ours.get(name.removesuffix(".toml"))
        path = next(filter(os.path.isfile, places), ready_made)
    if path is None or path.suffix.lower() in (".py", ".zip", ".ipynb"):
        if os.path.exists(name):
            raise InputError(f"{name} is not a tournament file; to enter bots, write --bot {name}")
        advice = suggestion(name, [*ours, *map(str, Path().glob("*.toml"))], f"the ready ones are {', '.join(ours)}")
        raise InputError(f'there is no tournament "{name}"{advice}')
    return TournamentFile(path, validated(Settings, _toml(path), str(path)))


def assignment_beside(bot: str) -> Path | None:
    """The assignment's file in the folder of a bot's file, or in a folder that is itself the bot's."""
    path = Path(os.path.expanduser(bot if os.path.exists(bot) else re.sub(r":\w+$", "", bot)))
    found = (path if os.path.isdir(path) else path.parent) / ASSIGNMENT
    return found if os.path.isfile(found) else None


def find_game(wanted: GameLike, base: Path = Path()) -> Game:
    """A built-in game, a plugin's, or the one in a rules file."""
    if isinstance(wanted, Game):
        if problem := why_unplayable(wanted):
            raise InputError(f'the game "{wanted.name}" {problem}')
        return wanted
    spec = os.fspath(wanted)
    try:
        if game := built_in(spec.strip()):
            return game
        installed = plugins.discover()
        if game := installed.games.get(spec):
            return game
        if os.path.isfile(base / spec):
            return _read_rules(base / spec)
    except RulesError as error:
        raise InputError(f"{spec}: {error}") from None
    if spec in installed.refused_games:
        raise InputError(installed.refused_games[spec])
    if spec in VARIANTS:
        keys = ", ".join(f"{key} = {json.dumps(value)}" for key, value in VARIANTS[spec].items())
        raise InputError(f"{spec} is a game with options; in a tournament file, set {keys}")
    if re.search(r"[/\\.]", spec):
        raise InputError(f'there is no rules file "{base / spec}"')
    names = [*GAME_NAMES, *installed.games]
    raise InputError(f'unknown game "{spec}"' + suggestion(spec, names, f"the games are {', '.join(names)}"))


def _read_rules(path: Path) -> HandGame:
    if path.suffix.lower() == ".toml":
        file = validated(_RulesFile, _toml(path), str(path))
        if file.payoffs is not None:
            if not file.gestures:
                raise RulesError('payoffs need the names of their rows, as in gestures = ["rock", "paper", "scissors"]')
            return game_of_payoffs(file.name or path.stem, file.gestures, file.payoffs, file.rules)
        if not file.rules:
            raise InputError(f'{path}: "rules" is missing; give rules, or gestures and payoffs')
        return HandGame.from_rules(file.name or path.stem, file.rules, file.gestures)
    text = decode(read_bytes(path, LARGEST_FILE), str(path))
    lines = [line.partition("#")[0] for line in text.splitlines()]
    sentences = [re.sub(r"[,;\"]", " ", line).lstrip("-*\u2022 \t").strip() for line in lines]
    return HandGame._from_lines(path.stem, lines, sentences, (), "line")


def _toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_bytes(path, LARGEST_FILE), str(path))
