"""What a bot is shown in a Penney game."""

from random import Random
from typing import TYPE_CHECKING

from arena.games.view import View

if TYPE_CHECKING:
    from arena.games.penney.game import CallingGame


class CallingView(View):
    """The argument of `choose`."""

    __module__ = "arena.seat.views"  # the name that stored pickles know it by

    def __init__(self, game: "CallingGame", rounds: int, rng: Random) -> None:
        super().__init__(game.name, rounds, rng)
        self.symbols = game.symbols
        self.length = game.length
        self.scoring = game.scoring
        self.rules = game
        self.opponent: str | None = None
