"""The rule that would have guessed a bot's moves, over the stretch in which one opponent beat it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from arena.games.habits import Side

_Moves = NDArray[np.intp]
_WORTH_SAYING = 0.08
"""How far above chance a share of right guesses must be, beside being beyond sampling error."""
_AS_GOOD = 0.03
"""A simpler rule is named if it is within this of the best."""


@dataclass(frozen=True)
class Leak:
    knowing: str
    """The rule expects the bot to do what it did the last time that this was the same."""
    guessed: float
    chance: float


def leak_in(sides: Sequence[Side], from_round: int) -> Leak | None:
    """A rule starts afresh in each match, as an opponent does. None if no rule does better than chance."""
    if not (sides and sides[0].game.simultaneous):
        return None
    game = sides[0].game
    right: dict[str, int] = {}
    for side in sides:
        for knowing, clues in _clues(side):
            right[knowing] = right.get(knowing, 0) + int(_is_as_last_time(side.mine, clues)[from_round:].sum())
    rounds = sum(len(side.mine[from_round:]) for side in sides)
    if not rounds:
        return None
    chance = float(max(game.as_made(game.equilibrium)))
    best = max(right.values()) / rounds
    if best - chance < max(_WORTH_SAYING, 4 * sqrt(chance * (1 - chance) / rounds)):
        return None
    simplest = next(knowing for knowing in right if right[knowing] / rounds >= best - _AS_GOOD)
    return Leak(simplest, right[simplest] / rounds, chance)


def _clues(side: Side) -> Iterator[tuple[str, _Moves]]:
    """From the simplest. Each has a number for each round, which stands for what is known before it."""
    size, verb = len(side.game.moves), side.game.verb
    both = side.mine * size + side.theirs
    yield "nothing", np.zeros_like(side.mine)
    yield f"its own last {verb}", _last(1, side.mine, size)
    yield f"the opponent's last {verb}", _last(1, side.theirs, size)
    yield "the last round", _last(1, both, size**2)
    yield f"its own last two {verb}s", _last(2, side.mine, size)
    yield f"the opponent's last two {verb}s", _last(2, side.theirs, size)
    yield "the last two rounds", _last(2, both, size**2)
    yield "the last three rounds", _last(3, both, size**2)


def _last(rounds: int, values: _Moves, kinds: int) -> _Moves:
    clues = np.zeros_like(values)
    for back in range(1, rounds + 1):
        clues[back:] = clues[back:] * kinds + values[:-back]
    return clues


def _is_as_last_time(moves: _Moves, clues: _Moves) -> NDArray[np.bool_]:
    """For each round, whether its move is the one of the latest earlier round with the same clue."""
    order = np.argsort(clues, kind="stable")
    same = np.zeros(len(moves), bool)
    same[order[1:]] = (clues[order[1:]] == clues[order[:-1]]) & (moves[order[1:]] == moves[order[:-1]])
    return same
