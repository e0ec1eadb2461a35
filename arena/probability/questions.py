"""Questions about a game's odds, and their exact answers as tables."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.errors import InputError
from arena.games.hand import HandGame
from arena.games.penney import CallingGame, Penney, card_odds, coin_table
from arena.probability import hand_odds

OUTCOMES = ["first_wins", "draw", "second_wins"]
RANDOM, BEST, COUNTER, EQUILIBRIUM = "random", "best", "counter-sequence", "equilibrium"
FAIR = 0.5

MOST_KNOCKOUT_STEPS = 60_000_000

Positions = NDArray[np.intp]
"""Places in `game.calls`."""


class TooLarge(InputError):
    """The exact answer would take too long, though a simulation can still estimate it."""


@dataclass(frozen=True, eq=False)
class Thrower:
    name: str
    mix: hand_odds.Mix

    @classmethod
    def random(cls, game: HandGame) -> "Thrower":
        return cls(RANDOM, np.full(len(game.gestures), 1 / len(game.gestures)))

    @classmethod
    def always(cls, game: HandGame, gesture: str) -> "Thrower":
        return cls(gesture, (np.array(game.gestures) == gesture).astype(float))

    def best_reply(self, game: HandGame, ties_replayed: bool) -> "Thrower":
        """The gesture with the highest expected score against this thrower; of equals, the earliest."""
        scores = (np.sign(game.matrix) if ties_replayed else np.array(game.matrix)) @ self.mix
        if ties_replayed:
            decisive = np.abs(np.sign(game.matrix)) @ self.mix
            scores = np.divide(scores, decisive, out=np.zeros_like(scores), where=decisive > 0)
        return self.always(game, game.gestures[int(scores.round(12).argmax())])


@dataclass(frozen=True)
class HandQuestion:
    """One round between each pair of throwers, or a contest if `players` or `best_of` is set."""

    game: HandGame
    pairs: tuple[tuple[Thrower, Thrower], ...]
    players: int | None = None
    best_of: int | None = None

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
    heads: float = FAIR
    expected_length: bool = False

    @property
    def title(self) -> str:
        return self.game.title + (f", heads {100 * self.heads:.4g}% of the time" if self.heads != FAIR else "")

    @cached_property
    def coin(self) -> coin_table.CoinTable:
        return coin_table.every_pair(self.game.length, self.heads)

    @cached_property
    def pairs(self) -> tuple[Positions, Positions]:
        """The first and second calls of each pair that can meet. Random sides make them equally likely."""
        calls = self.game.calls
        first = self._best_opening() if self.first == BEST else self.first
        firsts = self._positions(first)
        if self.second == BEST:
            return firsts, self._best_replies(firsts)
        if self.second == COUNTER:
            replies = [self.game.symbols.replace(calls[at][1], "") + calls[at][:-1] for at in firsts]
            return firsts, np.array([calls.index(reply) for reply in replies])
        if first == self.second and first in calls:
            raise InputError(f"the second player may not repeat the first's call, {first}")
        rows, columns = np.meshgrid(firsts, self._positions(self.second), indexing="ij")
        return rows[rows != columns], columns[rows != columns]

    @cached_property
    def names(self) -> tuple[str, str]:
        """Each side as its call, where it only ever makes one."""
        first, second = (
            self.game.calls[at[0]] if np.ptp(at) == 0 else side or RANDOM
            for side, at in zip((self.first, self.second), self.pairs, strict=True)
        )
        return first, second

    def _positions(self, side: str | None) -> Positions:
        calls = self.game.calls
        return np.arange(len(calls)) if side in (None, RANDOM) else np.array([calls.index(side)])

    def _best_replies(self, firsts: Positions) -> Positions:
        if self.heads == FAIR:
            return np.array([self.game.calls.index(self.game.best_reply(self.game.calls[at])) for at in firsts])
        # The game's own shortcut holds only for a fair coin, so try every reply.
        return np.asarray(np.nanargmin(self.coin.wins[firsts], axis=1))

    def _best_opening(self) -> str:
        if self.heads == FAIR:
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


def random_contest(game: HandGame, players: int | None = None, best_of: int | None = None) -> pd.DataFrame:
    """The one row for a contest between random throwers."""
    return exact(HandQuestion(game, ((Thrower.random(game),) * 2,), players, best_of))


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
    first_varies = question.first == RANDOM
    second_varies = question.second == RANDOM or (first_varies and question.second in (BEST, COUNTER))
    table.insert(0, "first", -1 if first_varies else firsts)
    table.insert(1, "second", -1 if second_varies else seconds)
    if first_varies or second_varies:
        table = table.groupby(["first", "second"], as_index=False).mean()
    for column, side in (("first", question.first), ("second", question.second)):
        table[column] = np.array([*question.game.calls, side], object)[table[column].to_numpy()]
    return table


def _coin_odds(question: CallQuestion) -> pd.DataFrame:
    firsts, seconds = question.pairs
    coin = question.coin
    wins, losses = coin.wins[firsts, seconds], coin.wins[seconds, firsts]
    table = pd.DataFrame({"first_wins": wins, "draw": 0.0, "second_wins": losses})
    return table.assign(expected_flips=coin.flips[firsts, seconds]) if question.expected_length else table


def _card_odds(question: CallQuestion, watch: card_odds.Watch) -> pd.DataFrame:
    firsts, seconds = question.pairs
    game = question.game
    pairs = [(game.calls[first], game.calls[second]) for first, second in zip(firsts, seconds, strict=True)]
    return pd.DataFrame(card_odds.odds(pairs, game.scoring, watch=watch), columns=OUTCOMES)
