from itertools import permutations

import numpy as np
import pytest

from arena.games.penney import Penney, coin_table


def flipped_out(call, other, heads):
    """The chance that `call` wins and the mean flips, by following the last few flips until nothing is left."""
    alive, won, flips = {"": 1.0}, 0.0, 0.0
    while (playing := sum(alive.values())) > 1e-13:
        flips += playing
        after = {}
        for recent, chance in alive.items():
            for face, likelihood in (("H", heads), ("T", 1 - heads)):
                window = (recent + face)[-len(call) :]
                after[window] = after.get(window, 0) + chance * likelihood
        won += after.pop(call, 0)
        after.pop(other, 0)
        alive = after
    return won, flips


@pytest.mark.parametrize(("length", "heads"), [(2, 0.5), (2, 0.9), (3, 0.5), (3, 0.6)])
def test_chances_and_lengths_agree_with_following_every_flip(length, heads):
    table = coin_table.every_pair(length, heads)
    for (row, call), (column, other) in permutations(enumerate(Penney(length=length).calls), 2):
        found = table.wins[row, column], table.flips[row, column]
        assert found == pytest.approx(flipped_out(call, other, heads), abs=1e-9)


def test_the_most_lopsided_coin_keeps_twelve_decimals():
    # All heads beats tails-then-heads only by coming straight away, and heads-then-tails only by its last flip.
    wins = coin_table.every_pair(10, 0.999).wins
    assert wins[0, 512] == pytest.approx(0.999**10, abs=1e-12)
    assert wins[0, 1] == pytest.approx(0.999, abs=1e-12)
    assert wins[1023, 1022] == pytest.approx(0.001, abs=1e-12)
    assert np.isnan(wins).sum() == 1024
