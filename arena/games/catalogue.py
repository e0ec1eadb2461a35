"""The list of games: finding one by name, setting its options, and rebuilding a stored one."""

import re
from collections.abc import Sequence
from typing import Any

from arena.games.hand.classic import cyclic
from arena.games.interface import Game, RulesError
from arena.games.penney import HumbleNishiyama, Penney

GAMES: list[Game] = [cyclic(3), cyclic(5), Penney(), HumbleNishiyama()]
"""With their default options. A new kind of game is registered by adding it here."""
GAME_NAMES = ("rps", "rpsls", "rps7", "rps101", "penney", "humble-nishiyama")
"""What to offer someone who mistyped; every odd size between the two numbered ones exists too."""
VARIANTS: dict[str, dict[str, Any]] = {
    "blind-penney": {"game": "penney", "blind": True, "hints": False},
    "secret-coin": {"game": "penney", "heads": [0.2, 0.8], "hints": False},
}
"""Games with options, as tournament keys, for forms that offer one list of games."""
FORM_TITLES = {
    "rpsls": "Rock, paper, scissors, lizard, Spock",
    "rps": "Rock, paper, scissors",
    "blind-penney": "Penney's game, with blind calls",
    "secret-coin": "Penney's game, with a secret coin",
    "penney": "Penney's game, classic",
    "humble-nishiyama": "Humble-Nishiyama cards",
}
_RULES = (
    "outcome", "payoffs", "matrix", "counters", "kind", "function", "moves", "simultaneous", "deal", "add_noise",
    "objection", "read_move", "view", "update_view",
)  # fmt: skip
"""The parts of a `Game` that decide how it is played."""


def built_in(name: str) -> Game | None:
    if sized := re.fullmatch(r"rps-?([0-9]{1,9})", name.lower()):
        return cyclic(int(sized[1]))
    return next((game for game in GAMES if game.name == name.lower()), None)


def with_options(game: Game, **given: Any) -> Game:
    """The game with these options set. One that is None keeps its value."""
    options = {key: value for key, value in given.items() if value is not None}
    for key in options:
        check_option(key, [game])
    return game.with_options(**options) if options else game


def check_option(key: str, games: Sequence[Game]) -> None:
    """Refuse an option that none of these games has."""
    if not any(key in game.options for game in games):
        owner = next(game for game in GAMES if key in game.options)
        whole_family = all(key in game.options for game in GAMES if game.family == owner.family)
        owners = owner.family if whole_family else owner.name
        raise RulesError(f"{key} is a setting of {owners}, and not of {games[0].name}")


def to_record(game: Game) -> dict[str, Any]:
    return {"kind": game.kind, **game.to_record()}


def from_record(record: dict[str, Any]) -> Game:
    return {game.kind: game for game in GAMES}[record["kind"]].from_record(record)


def why_unplayable(game: Game) -> str:
    """What is wrong with a user's subclass of a game, to follow its name; nothing if it can be played.

    Results store a game as data, and the game that is played is the one that the data describes.
    """
    listed = {type(each) for each in GAMES}
    for added in type(game).__mro__:
        if added in listed or added.__module__.startswith("arena.games."):
            break
        for rule in _RULES:
            if rule in vars(added):
                return (
                    f"overrides {added.__name__}.{rule}, but a game is played by its rules alone and not by a "
                    "subclass's code; describe it with HandGame.from_rules"
                )
    return ""


def without_subclass(game: Game) -> Game:
    """The same game in the arena's own class. A bot's process could not import a class from the user's script."""
    is_ours = type(game) in {type(each) for each in GAMES}
    return game if is_ours else from_record(to_record(game))
