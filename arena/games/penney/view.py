"""What a bot is shown in a Penney game."""

from random import Random
from typing import TYPE_CHECKING, NoReturn, cast

from arena.games.view import View

if TYPE_CHECKING:
    from arena.games.penney.game import CallingGame


class CallingView(View):
    """The argument of `choose`."""

    def __init__(self, game: "CallingGame", rounds: int, rng: Random) -> None:
        super().__init__(game.name, rounds, rng)
        self.symbols = game.symbols
        self.length = game.length
        self.scoring = game.scoring
        self.rules = game if game.hints else cast("CallingGame", _RulesWithoutHints(game))
        self.opponent: str | None = None
        self.deals: list[str] = []
        heads = getattr(game, "heads", None)
        self.heads: float | None = None if isinstance(heads, tuple) else heads


class _RulesWithoutHints:
    _SETTINGS = ("name", "title", "symbols", "length", "scoring", "calls", "blind", "hints", "heads")
    _HINTS = ("best_reply", "best_opening", "expected_score", "equilibrium")

    def __init__(self, game: "CallingGame") -> None:
        shown = (*self._SETTINGS, "deal", "takings", "outcome", "tell")
        vars(self).update({name: getattr(game, name) for name in shown if hasattr(game, name)})

    def __getattr__(self, name: str) -> NoReturn:
        if name in self._HINTS:
            raise AttributeError(f"view.rules.{name} is withheld, as this event has hints = false; work out the odds")
        raise AttributeError(f'view.rules has no "{name}"')
