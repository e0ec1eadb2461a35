"""Questions about a game's odds, and their exact answers as tables."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.errors import InputError
from arena.games.hand import HandGame
from arena.games.penney import CallingGame, Penney, card_odds, coin_table
from arena.probability import hand_odds

OUTCOMES = ["first_wins", "draw", "second_wins"]
RANDOM, BEST, COUNTER, EQUILIBRIUM = "random", "best", "counter-sequence", "equilibrium"
MIXTURES = (RANDOM, EQUILIBRIUM)
FAIR = 0.5

MOST_KNOCKOUT_STEPS = 60_000_000
POINTS_IN_A_RANGE = 200
"""Enough for twelve decimals over the widest range of heads that a game allows."""

Positions = NDArray[np.intp]
"""Places in `game.calls`."""
Heads = float | tuple[float, float]
"""The chance of heads, or the range from which a secret one is drawn evenly."""


class TooLarge(InputError):
    """The exact answer would take too long, though a simulation can still estimate it."""


@dataclass(frozen=True, eq=False)
class Thrower:
    name: str
    mix: hand_odds.Mix
    """What it really throws, once noise has changed what it chose."""
    weights: NDArray[np.float64]
    """How often it chooses each gesture, in proportion, as they were given."""

    @classmethod
    def choosing(cls, game: HandGame, name: str, weights: NDArray[np.float64]) -> "Thrower":
        chosen = weights / weights.sum()
        return cls(name, np.array(game.as_made(chosen.tolist())), weights)

    @classmethod
    def random(cls, game: HandGame) -> "Thrower":
        return cls.choosing(game, RANDOM, np.ones(len(game.gestures)))

    @classmethod
    def always(cls, game: HandGame, gesture: str) -> "Thrower":
        return cls.choosing(game, gesture, (np.array(game.gestures) == gesture).astype(float))

    def best_reply(self, game: HandGame, ties_replayed: bool) -> "Thrower":
        """The gesture with the highest expected score against this thrower; of equals, the earliest."""
        replies = [self.always(game, gesture) for gesture in game.gestures]
        thrown = np.array([reply.mix for reply in replies])
        payoffs = np.sign(game.matrix) if ties_replayed else np.array(game.matrix)
        scores = thrown @ (payoffs @ self.mix)
        if ties_replayed:
            decisive = thrown @ (np.abs(payoffs) @ self.mix)
            scores = np.divide(scores, decisive, out=np.zeros_like(scores), where=decisive > 0)
        return replies[int(scores.round(12).argmax())]


@dataclass(frozen=True)
class HandQuestion:
    """One round between each pair of throwers, or a contest if `players` or `best_of` is set."""

    game: HandGame
    pairs: tuple[tuple[Thrower, Thrower], ...]
    players: int | None = None
    best_of: int | None = None

    @property
    def is_every_pair(self) -> bool:
        return len(self.pairs) == len(self.game.gestures) ** 2

    @property
    def is_contest(self) -> bool:
        return bool(self.players or self.best_of)

    @property
    def crowd(self) -> int | None:
        """The number of players, if it is more than two."""
        return self.players if self.players != 2 else None

    @property
    def title(self) -> str:
        if self.crowd:
            return f"{self.game.title}, {self.crowd} players"
        return f"{self.game.title}, best of {self.best_of or 1}" if self.is_contest else f"{self.game.title}, one round"


@dataclass(frozen=True)
class CallQuestion:
    """Each side is a call, the name of a way to choose one, or None for each call in turn."""

    game: CallingGame
    first: str | None = None
    second: str | None = None
    heads: Heads = FAIR
    expected_length: bool = False

    @property
    def is_every_pair(self) -> bool:
        return self.first is None and self.second is None

    @property
    def title(self) -> str:
        if self._game_has_this_coin:
            return self.game.title
        return f"{self.game.title}, heads {100 * cast(float, self.heads):.4g}% of the time"

    @property
    def _game_has_this_coin(self) -> bool:
        """A question may have a coin too biased for a tournament, and its game then keeps a fair one."""
        return not isinstance(self.game, Penney) or self.game.heads == self.heads

    @cached_property
    def coin(self) -> coin_table.CoinTable:
        """With a secret bias, the average over its range, by Gauss-Legendre quadrature."""
        if not isinstance(self.heads, tuple):
            return coin_table.every_pair(self.game.length, self.heads)
        points, weights = np.polynomial.legendre.leggauss(POINTS_IN_A_RANGE)
        tables = [coin_table.every_pair(self.game.length, heads) for heads in np.interp(points, (-1, 1), self.heads)]
        return coin_table.CoinTable(
            wins=np.average([table.wins for table in tables], axis=0, weights=weights),
            flips=np.average([table.flips for table in tables], axis=0, weights=weights),
        )

    @cached_property
    def pairs(self) -> tuple[Positions, Positions]:
        """The first and second calls of each pair that can meet."""
        calls = self.game.calls
        first = self._best_opening() if self.first == BEST else self.first
        firsts = self._positions(first)
        if self.second == BEST and self.game.blind:
            return firsts, self._best_blind_replies(firsts)
        if self.second == BEST:
            return firsts, self._best_replies(firsts)
        if self.second == COUNTER:
            replies = [self.game.symbols.replace(calls[at][1], "") + calls[at][:-1] for at in firsts]
            return firsts, np.array([calls.index(reply) for reply in replies])
        rows, columns = np.meshgrid(firsts, self._positions(self.second), indexing="ij")
        if self.game.blind:
            return rows.ravel(), columns.ravel()
        if first == self.second and first in calls:
            raise InputError(f"the second player may not repeat the first's call, {first}")
        return rows[rows != columns], columns[rows != columns]

    @cached_property
    def weights(self) -> NDArray[np.float64] | None:
        """How often each of `pairs` meets, in proportion, or None if they are equally likely."""
        if EQUILIBRIUM not in (self.first, self.second):
            return None
        firsts, seconds = self.pairs
        return self._weights(self.first)[firsts] * self._weights(self.second)[seconds]

    @cached_property
    def names(self) -> tuple[str, str]:
        """Each side as its call, where it only ever makes one."""
        first, second = (
            self.game.calls[at[0]] if np.ptp(at) == 0 else side or RANDOM
            for side, at in zip((self.first, self.second), self.pairs, strict=True)
        )
        return first, second

    def _positions(self, side: str | None) -> Positions:
        if side in (None, RANDOM, EQUILIBRIUM):
            return np.flatnonzero(self._weights(side))
        return np.array([self.game.calls.index(side)])

    def _weights(self, side: str | None) -> NDArray[np.float64]:
        return np.array(self.game.equilibrium) if side == EQUILIBRIUM else np.ones(len(self.game.calls))

    def _best_blind_replies(self, firsts: Positions) -> Positions:
        """The second player knows how the first chooses, but not what it chose. The same call, a draw, may be best."""
        scores = np.array(self.game.score_table)
        if self.first not in MIXTURES:
            return np.asarray(scores[:, firsts].round(11).argmax(axis=0))
        on_average = np.average(scores, axis=1, weights=self._weights(self.first))
        return np.full_like(firsts, on_average.round(9).argmax())

    def _best_replies(self, firsts: Positions) -> Positions:
        if self._game_has_this_coin:
            return np.array([self.game.calls.index(self.game.best_reply(self.game.calls[at])) for at in firsts])
        # The game's own shortcut holds only for a fair coin, so try every reply.
        return np.asarray(np.nanargmin(self.coin.wins[firsts], axis=1))

    def _best_opening(self) -> str:
        if self._game_has_this_coin:
            return self.game.best_opening()
        return self.game.calls[int(np.nanmin(self.coin.wins, axis=1).argmax())]


Question = HandQuestion | CallQuestion


def exact(question: Question, watch: card_odds.Watch = iter) -> pd.DataFrame:
    """A row for each pair of sides: `first`, `second`, the `OUTCOMES`, and whatever else was asked."""
    return _hand_odds(question) if isinstance(question, HandQuestion) else _call_odds(question, watch)


def best_replies(question: CallQuestion) -> pd.DataFrame:
    """Each call against its best reply."""
    return exact(replace(question, first=None, second=BEST))


def best_openings(replies: pd.DataFrame) -> pd.DataFrame:
    """The rows of `best_replies` in which the first player has the highest expected score."""
    score = replies["first_wins"] - replies["second_wins"]
    best: pd.DataFrame = replies[score > score.max() - 1e-11]
    return best


def _hand_odds(question: HandQuestion) -> pd.DataFrame:
    names = pd.DataFrame([(first.name, second.name) for first, second in question.pairs], columns=["first", "second"])
    if question.is_contest:
        answers = pd.DataFrame([asdict(_contest(question, *pair)) for pair in question.pairs], dtype=float)
    else:
        firsts, seconds = (np.array([thrower.mix for thrower in side]) for side in zip(*question.pairs, strict=True))
        answers = pd.DataFrame(hand_odds.one_round(question.game, firsts, seconds), columns=OUTCOMES)
        game = question.game
        if game.stakes:
            answers["expected_score"] = ((firsts @ game.matrix) * seconds).sum(axis=1).round(12) + 0.0
            answers["equilibrium"] = names["first"].map(dict(zip(game.gestures, game.equilibrium, strict=True)))
    return pd.concat([names, answers], axis=1)


def _contest(question: HandQuestion, first: Thrower, second: Thrower) -> hand_odds.ContestOdds:
    if not (players := question.crowd):
        return hand_odds.best_of(question.game, first.mix, second.mix, question.best_of or 1)
    fitting = [n for n in range(2, players + 1) if _fits(first, second, n)]
    if players not in fitting:
        raise TooLarge(
            f"exact odds for these throwers at {question.game.name} stop at {fitting[-1]} players; "
            f"arena simulate can estimate them for {players}"
        )
    return hand_odds.knockout(question.game, first.mix, second.mix, players)


def _fits(first: Thrower, rival: Thrower, players: int) -> bool:
    return hand_odds.knockout_steps(first.mix, rival.mix, players) <= MOST_KNOCKOUT_STEPS


def _call_odds(question: CallQuestion, watch: card_odds.Watch) -> pd.DataFrame:
    firsts, seconds = question.pairs
    table = _coin_odds(question) if isinstance(question.game, Penney) else _card_odds(question, watch)
    # A side that varies at random is averaged over. It takes position -1, which the labels end with.
    first_varies = question.first in MIXTURES
    second_follows = question.second in (BEST, COUNTER) and not question.game.blind
    second_varies = question.second in MIXTURES or (first_varies and second_follows)
    table.insert(0, "first", -1 if first_varies else firsts)
    table.insert(1, "second", -1 if second_varies else seconds)
    if first_varies or second_varies:
        table = _averaged(table, question.weights)
    for column, side in (("first", question.first), ("second", question.second)):
        table[column] = np.array([*question.game.calls, side], object)[table[column].to_numpy()]
    if question.game.blind:
        shares = dict(zip(question.game.calls, question.game.equilibrium, strict=True))
        table["equilibrium"] = table["first"].map(shares)
    return table


def _averaged(table: pd.DataFrame, weights: NDArray[np.float64] | None) -> pd.DataFrame:
    """One row for each pair of sides."""
    sides = ["first", "second"]
    if weights is None:
        return table.groupby(sides, as_index=False).mean()
    weighted = table.set_index(sides).assign(weight=1.0).mul(weights, axis=0)
    totals = weighted.groupby(sides).sum()
    return totals.drop(columns="weight").div(totals["weight"], axis=0).reset_index()


def _coin_odds(question: CallQuestion) -> pd.DataFrame:
    firsts, seconds = question.pairs
    coin = question.coin
    wins, losses = coin.wins[firsts, seconds], coin.wins[seconds, firsts]
    table = pd.DataFrame({"first_wins": wins, "draw": 0.0, "second_wins": losses})
    if question.expected_length:
        table["expected_flips"] = coin.flips[firsts, seconds]
    # Equal calls, which only blind players can make, draw with no flips.
    table.loc[firsts == seconds] = 0.0
    table.loc[firsts == seconds, "draw"] = 1.0
    return table


def _card_odds(question: CallQuestion, watch: card_odds.Watch) -> pd.DataFrame:
    firsts, seconds = question.pairs
    game = question.game
    dealt = np.flatnonzero(firsts != seconds)
    pairs = [(game.calls[firsts[at]], game.calls[seconds[at]]) for at in dealt]
    chances = np.tile([0.0, 1.0, 0.0], (len(firsts), 1))  # equal calls draw
    if pairs:
        chances[dealt] = card_odds.odds(pairs, game.scoring, watch=watch)
    return pd.DataFrame(chances, columns=OUTCOMES)
