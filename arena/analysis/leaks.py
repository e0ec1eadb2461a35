"""The rule that would have guessed a bot's moves, over the stretch in which one opponent beat it."""

from collections import defaultdict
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
    rule: str
    """In words."""
    guessed: float
    chance: float
    """Both are shares of the rounds."""

    @property
    def gain(self) -> float:
        return self.guessed - self.chance


def leak_in(sides: Sequence[Side], from_round: int) -> Leak | None:
    """A rule starts afresh in each match, as an opponent does. None if no rule does better than chance."""
    rounds = sum(len(side.mine[from_round:]) for side in sides)
    if not (rounds and sides[0].game.simultaneous):
        return None
    right: dict[str, float] = defaultdict(float)
    by_chance: dict[str, float] = defaultdict(float)
    for side in sides:
        for rule, is_right, chances in _rules(side):
            right[rule] += is_right[from_round:].sum() / rounds
            by_chance[rule] += chances[from_round:].sum() / rounds
    leaks = [Leak(rule, float(right[rule]), float(by_chance[rule])) for rule in right]
    best = max(leaks, key=lambda leak: leak.gain)
    if best.gain < max(_WORTH_SAYING, 4 * sqrt(best.chance * (1 - best.chance) / rounds)):
        return None
    return next(leak for leak in leaks if leak.gain >= best.gain - _AS_GOOD)


def _rules(side: Side) -> Iterator[tuple[str, NDArray[np.bool_], NDArray[np.float64]]]:
    """From the simplest. Each has whether it is right in each round, and its chance there against random play."""
    game = side.game
    equilibrium = np.array(game.as_made(game.equilibrium), float)
    beats = np.array(game.score_table) > 0
    for knowing, clues in _clues(side):
        rule = f"look at {knowing}, and expect what it did the last time that it met the same"
        is_right = _is_as_last_time(side.mine, clues)
        yield rule if knowing else "expect the same move again", is_right, np.full(len(clues), equilibrium.max())

        usual = _commonest_so_far(side.theirs, clues, len(game.moves))
        rule = f"expect it to beat the opponent's commonest {game.verb}"
        rule = f"look at {knowing}, and {rule} after the same" if knowing else rule
        yield rule, beats[side.mine, usual], (equilibrium @ beats)[usual]


def _clues(side: Side) -> Iterator[tuple[str, _Moves]]:
    """From the simplest. Each has a number for each round, which stands for what is known before it."""
    size, verb = len(side.game.moves), side.game.verb
    both = side.mine * size + side.theirs
    yield "", np.zeros_like(side.mine)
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


def _commonest_so_far(moves: _Moves, clues: _Moves, kinds: int) -> _Moves:
    """For each round, the commonest move of the earlier rounds with the same clue."""
    order = np.argsort(clues, kind="stable")
    in_order = clues[order]
    made = moves[order, None] == np.arange(kinds)
    before = made.cumsum(axis=0, dtype=np.int32) - made
    first_with_its_clue = np.searchsorted(in_order, in_order)
    commonest = np.empty_like(moves)
    commonest[order] = (before - before[first_with_its_clue]).argmax(axis=1)
    return commonest
