"""Many games played at once, with an array element for each. Nothing here uses the exact odds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from arena.games.hand import HandGame
from arena.games.penney.cards import CARDS_OF_A_COLOUR, HumbleNishiyama
from arena.probability.hand_odds import Mix, always_tie, beats

Calls = NDArray[np.uint16]
"""Positions in `game.calls`. In binary, a position spells its call, with 0 for the game's first symbol."""


@dataclass(frozen=True)
class Sample:
    """What happened in each game."""

    outcomes: NDArray[np.int8]
    """+1, 0 or -1 for the first player."""
    lengths: NDArray[np.int64] | None = None
    """Flips or rounds, where they vary."""
    ties: NDArray[np.bool_] | None = None
    """Whether the opening throw was tied, where ties are thrown again."""
    scores: NDArray[np.int64] | None = None
    """What the first player gained, where there is a table of payoffs."""


def deal_cards(rng: Generator, game: HumbleNishiyama, first: Calls, second: Calls) -> Sample:
    """A deck for each pair of calls. Drawing each colour in proportion to what is left saves shuffling."""
    size = len(first)
    blacks = np.full(size, CARDS_OF_A_COLOUR, np.int8)
    window = np.zeros(size, np.uint16)  # the last few cards, spelled as a call
    pile = np.zeros(size, np.int8)  # the cards dealt since the last trick
    lead = np.zeros(size, np.int8)
    outcomes = np.zeros(size, np.int8)
    playing = np.arange(size)
    # Multiplying by arrays of booleans stands in for an `if` on each game, which keeps this loop fast.
    for left in range(2 * CARDS_OF_A_COLOUR, 0, -1):
        black = rng.random(len(playing), np.float32) * left < blacks
        blacks -= black
        window = (window + window + black) & (2**game.length - 1)
        pile += 1
        hit = ((window == first).view(np.int8) - (window == second).view(np.int8)) * (pile >= game.length)
        if game.scoring == "first":
            lead += hit * (lead == 0)
        else:
            lead += hit * pile if game.scoring == "cards" else hit
        pile *= hit == 0
        # Setting decided games aside costs more than dealing them a card, so it waits until most are.
        if game.scoring == "first" and np.count_nonzero(lead) > 0.7 * len(lead):
            outcomes[playing] = lead
            kept = np.flatnonzero(lead == 0)
            playing, first, second = playing[kept], first[kept], second[kept]
            blacks, window, pile, lead = blacks[kept], window[kept], pile[kept], lead[kept]
    outcomes[playing] = np.sign(lead)
    return Sample(outcomes)


def flip_coins(rng: Generator, length: int, heads: NDArray[np.float64], first: Calls, second: Calls) -> Sample:
    """For each pair of calls, flips of its own coin until one of them appears. Equal calls draw with no flips."""
    outcomes = np.zeros(len(first), np.int8)
    lengths = np.zeros(len(first), np.int64)
    playing = np.flatnonzero(first != second)
    first, second = first[playing], second[playing]
    heads = heads[playing]
    window = np.zeros(len(playing), np.uint16)  # the last few flips, spelled as a call
    flips = 0
    while len(playing):
        window = (window + window + (rng.random(len(playing)) >= heads)) & (2**length - 1)
        flips += 1
        if flips >= length and (over := (window == first) | (window == second)).any():
            outcomes[playing[over]] = np.where(window[over] == first[over], 1, -1)
            lengths[playing[over]] = flips
            playing, window, first, second = playing[~over], window[~over], first[~over], second[~over]
            heads = heads[~over]
    return Sample(outcomes, lengths)


def throw_rounds(rng: Generator, game: HandGame, first: Mix, second: Mix, size: int) -> Sample:
    """One throw each."""
    scores = np.array(game.matrix)[_throws(rng, first, size), _throws(rng, second, size)]
    return Sample(np.sign(scores).astype(np.int8), scores=scores if game.stakes else None)


def play_best_of(rng: Generator, game: HandGame, first: Mix, second: Mix, rounds: int, size: int) -> Sample:
    """Matches to a majority of an odd number of rounds, in which every tie is replayed."""
    if always_tie(game, first, second):
        return Sample(np.zeros(size, np.int8), ties=np.ones(size, bool))
    payoffs = np.sign(game.matrix).astype(np.int8)
    opening = _outcomes(rng, payoffs, first, second, size)
    wins = (opening > 0).astype(int)
    losses = (opening < 0).astype(int)
    lengths = np.ones(size, np.int64)
    playing: NDArray[Any] = np.arange(size)
    while len(playing := playing[np.maximum(wins[playing], losses[playing]) <= rounds // 2]):
        outcomes = _outcomes(rng, payoffs, first, second, len(playing))
        wins[playing] += outcomes > 0
        losses[playing] += outcomes < 0
        lengths[playing] += 1
    return Sample(np.sign(wins - losses).astype(np.int8), lengths, opening == 0)


def play_knockout(rng: Generator, game: HandGame, first: Mix, rival: Mix, players: int, size: int) -> Sample:
    """All throw at once and score a point for each rival beaten; those tied at the top throw again."""
    wins = beats(game)
    rivals_tie = always_tie(game, rival, rival)
    all_tie = always_tie(game, first, rival)
    still_in = np.ones((size, players), bool)
    lengths = np.zeros(size, np.int64)
    playing = np.arange(size)
    ties = None
    while len(playing):
        throws = np.column_stack([_throws(rng, first, len(playing)), _throws(rng, rival, (len(playing), players - 1))])
        still_in[playing] = leaders = _leaders(wins, throws, still_in[playing])
        lengths[playing] += 1
        tied = leaders.sum(axis=1) > 1
        ties = tied if ties is None else ties
        playing = playing[tied & ~np.where(leaders[:, 0], all_tie, rivals_tie)]
    outcomes = np.where(still_in[:, 0], 1, -1) * (still_in.sum(axis=1) == 1)
    # Rivals with a single gesture never part, so such a contest need have no length.
    return Sample(outcomes.astype(np.int8), lengths if outcomes.all() else None, ties)


def _leaders(wins: NDArray[np.float64], throws: NDArray[np.intp], still_in: NDArray[np.bool_]) -> NDArray[np.bool_]:
    cells = throws + len(wins) * np.arange(len(throws))[:, None]
    counts = np.bincount(cells[still_in], minlength=len(throws) * len(wins)).reshape(len(throws), -1)
    points = np.where(still_in, (counts @ wins.T).ravel()[cells], -1)
    return np.asarray(points == points.max(axis=1, keepdims=True))


def _outcomes(rng: Generator, payoffs: NDArray[np.int8], first: Mix, second: Mix, size: int) -> NDArray[np.int8]:
    return payoffs[_throws(rng, first, size), _throws(rng, second, size)]


def _throws(rng: Generator, mix: Mix, shape: int | tuple[int, int]) -> NDArray[np.intp]:
    return np.asarray(rng.choice(len(mix), shape, p=mix))
