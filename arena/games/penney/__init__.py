"""Penney games, with a coin or with cards."""

from arena.games.penney.game import CallingGame, HumbleNishiyama, Penney

__all__ = ["CallingGame", "HumbleNishiyama", "Penney"]
