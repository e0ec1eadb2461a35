"""Penney games, with a coin or with cards."""

from arena.games.penney.cards import HumbleNishiyama
from arena.games.penney.coins import Penney
from arena.games.penney.game import CallingGame

__all__ = ["CallingGame", "HumbleNishiyama", "Penney"]
