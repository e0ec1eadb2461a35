"""The games that need no file or plugin, and the plain form in which any game is stored."""

import re
from dataclasses import asdict
from typing import Any

from arena.games.calling import CallingGame, HumbleNishiyama, Penney
from arena.games.hand import MOST_GESTURES, HandGame, RulesError

Game = HandGame | CallingGame

GAME_NAMES = ("rps", "rpsls", "rps7", "rps101", "penney", "humble-nishiyama")
"""What to offer someone who mistyped; every odd size between the two numbered ones exists too."""

_KINDS: dict[str, type[Game]] = {game.kind: game for game in (HandGame, Penney, HumbleNishiyama)}

_VERBS = {
    ("scissors", "paper"): "cuts",
    ("paper", "rock"): "covers",
    ("rock", "lizard"): "crushes",
    ("lizard", "spock"): "poisons",
    ("spock", "scissors"): "smashes",
    ("scissors", "lizard"): "decapitates",
    ("lizard", "paper"): "eats",
    ("paper", "spock"): "disproves",
    ("spock", "rock"): "vaporizes",
    ("rock", "scissors"): "crushes",
}


def cyclic(size: int) -> HandGame:
    """The fair game of `size` gestures, in which the classic five keep their rules and verbs."""
    if size % 2 == 0 or not 3 <= size <= MOST_GESTURES:
        raise RulesError(f"a fair game has an odd number of gestures from 3 to {MOST_GESTURES}, not {size}")
    extras = [f"g{number}" for number in range(6, size + 1)]
    # Round this circle, each gesture beats those an odd number of steps behind it.
    circle = ["rock", "paper", "scissors", "spock", "lizard", *extras][:size]
    pairs = [(circle[i], circle[i - step]) for i in range(size) for step in range(1, size, 2)]
    return HandGame(
        name={3: "rps", 5: "rpsls"}.get(size, f"rps{size}"),
        gestures=("rock", "paper", "scissors", "lizard", "spock", *extras)[:size],
        rules=tuple((winner, _VERBS.get((winner, loser), "beats"), loser) for winner, loser in pairs),
    )


def built_in(name: str) -> Game | None:
    """The game of that name with its default options, if there is one."""
    name = {"rps": "rps3", "rpsls": "rps5"}.get(name.lower(), name.lower())
    if sized := re.fullmatch(r"rps-?([0-9]{1,9})", name):
        return cyclic(int(sized[1]))
    return next((game for game in (Penney(), HumbleNishiyama()) if game.name == name), None)


def to_record(game: Game) -> dict[str, Any]:
    """The game as JSON-ready data, whole, so that results open without its rules file or plugin."""
    return {"kind": game.kind, **asdict(game)}


def from_record(record: dict[str, Any]) -> Game:
    """The game that `to_record` described."""
    return _KINDS[record["kind"]](**{key: _frozen(value) for key, value in record.items() if key != "kind"})


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
