"""Stored pickles of notebook bots name the views in this module, so it must stay importable."""

from arena.games.hand.view import HandView
from arena.games.penney.view import CallingView

__all__ = ["CallingView", "HandView"]
