"""The built-in hand games: rps, rpsls, and their extensions to any odd number of gestures."""

from arena.games.hand.game import HandGame
from arena.games.hand.rules import MOST_GESTURES
from arena.games.interface import RulesError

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
