"""What an agent observes, in training and again as a bot. This module also runs in a bot's process."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.games import Game

Observation = NDArray[np.int64]
Policy = Callable[[Observation], Any]
_TENTHS = 10


@dataclass(frozen=True)
class Layout:
    """The numbers in an observation. In each place, the value after the real ones stands for "none"."""

    window: int
    moves: tuple[str, ...]
    has_deal: bool
    takes_turns: bool
    secret_symbol: str
    """The symbol whose share of the deals is shown, where its chance is a secret."""

    @classmethod
    def of(cls, game: Game, window: int) -> "Layout":
        secret = game.symbols[:1] if game.draw_secrets(Random(0)) != game else ""
        return cls(window, game.moves, game.has_deal, not game.simultaneous, secret)

    @property
    def blank_round(self) -> list[int]:
        """Its move, the opponent's, and after a deal 0, 1 or 2 for a loss, a tie or a win."""
        no_move = len(self.moves)
        return [no_move, no_move, 3] if self.has_deal else [no_move, no_move]

    @property
    def sizes(self) -> list[int]:
        """How many values each place has."""
        sizes = [blank + 1 for blank in self.blank_round] * self.window
        if self.secret_symbol:
            sizes.append(_TENTHS + 2)
        if self.takes_turns:
            sizes.append(len(self.moves) + 2)
        return sizes

    def legal(self, action: Any, facing: str | None) -> int:
        """An action as a move's position. Repeating the call that is faced is illegal, so it means the next call."""
        try:
            position = action.item() if isinstance(action, np.ndarray | np.generic) else action.__index__()
            move = self.moves[position if position >= 0 else len(self.moves)]
        except (AttributeError, TypeError, ValueError, IndexError):
            raise ValueError(f"an action is a whole number from 0 to {len(self.moves) - 1}, not {action!r}") from None
        return int(position if move != facing else (position + 1) % len(self.moves))


class Observer:
    """One side's memory of one match."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._past = layout.blank_round * layout.window
        self._seen = self._dealt = 0

    def add(self, mine: int, theirs: int, outcome: int, deal: str) -> None:
        if self._layout.has_deal:
            if outcome < 0:
                result = 0
            elif outcome == 0:
                result = 1
            else:
                result = 2
            self._past = [mine, theirs, result, *self._past[:-3]]
            self._seen += deal.count(self._layout.secret_symbol)
            self._dealt += len(deal)
        else:
            self._past = [mine, theirs, *self._past[:-2]]

    def observe(self, facing: str | None, to_move: bool = True) -> Observation:
        layout = self._layout
        numbers = self._past
        if layout.secret_symbol:
            share = round(_TENTHS * self._seen / self._dealt) if self._dealt else _TENTHS + 1
            numbers = [*numbers, share]
        if layout.takes_turns:
            if not to_move:
                turn = len(layout.moves) + 1
            elif facing:
                turn = layout.moves.index(facing)
            else:
                turn = len(layout.moves)
            numbers = [*numbers, turn]
        return np.array(numbers, np.int64)


class PolicyBot:
    """A bot that hands a policy the observations that it was trained on."""

    def __init__(self, policy: Policy, game: Game, layout: Layout, name: str) -> None:
        self.func = policy
        self.__name__ = name
        self._layout = layout
        self._score = 0
        self._observer = Observer(layout)
        setattr(self, game.function, self._play)

    def _play(self, view: Any) -> str:
        moves = self._layout.moves
        facing = getattr(view, "opponent", None)
        if view.round == 0:
            rules = getattr(view, "rules", None)
            if moves != getattr(view, "gestures", None) and moves != getattr(rules, "calls", None):
                raise ValueError(f"{self.__name__} was trained on a game with other moves")
            self._observer = Observer(self._layout)
        else:
            deal = view.deals[-1] if self._layout.has_deal else ""
            mine, theirs = moves.index(view.mine[-1]), moves.index(view.theirs[-1])
            self._observer.add(mine, theirs, view.score - self._score, deal)
        self._score = view.score
        action = self.func(self._observer.observe(facing))
        return moves[self._layout.legal(action, facing)]
