"""Hand games, such as rock-paper-scissors."""

from arena.games.hand.game import HandGame

__all__ = ["HandGame"]
