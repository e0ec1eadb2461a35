"""What a bot is shown in a hand game."""

from random import Random
from typing import TYPE_CHECKING

from arena.games.view import View

if TYPE_CHECKING:
    from arena.games.hand.game import HandGame


class HandView(View):
    """The argument of `move`."""

    def __init__(self, game: "HandGame", rounds: int, rng: Random) -> None:
        super().__init__(game.name, rounds, rng)
        self.gestures = game.gestures
        self._counters = game.counters
        self._payoffs = game.payoffs

    def counters(self, gesture: str) -> tuple[str, ...]:
        """The gestures that beat this one. With a table of payoffs, there may be none."""
        try:
            return self._counters[gesture]
        except (KeyError, TypeError):
            raise self._unknown(gesture) from None

    def payoff(self, a: str, b: str) -> int:
        """What the thrower of `a` gains against `b`: +1, 0 or -1, unless the game has a table of payoffs."""
        try:
            return self._payoffs[a][b]
        except (KeyError, TypeError):
            raise self._unknown(b if a in self.gestures else a) from None

    def _unknown(self, gesture: object) -> ValueError:
        return ValueError(f"{gesture!r} is not one of view.gestures")
