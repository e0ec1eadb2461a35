"""Simple guessers. Each marks gestures, in a column of its own: the mixers work out what a mark is worth.

Half of them guess our throw and not theirs, because that is what a clever opponent is doing.
"""

import numpy as np
from numpy.typing import NDArray

# t1 is their last throw and m2 is mine from the round before it.
PAST = ("t1", "m1", "t2", "m2", "t3", "m3", "t4", "m4", "t5", "m5")

# A context is the throws that it looks at, and the throws from whose sum it measures every gesture.
CONTEXTS = (
    ("", ""),
    ("t1", ""),
    ("t1 t2", ""),
    ("t1 t2 t3", ""),
    ("t1 t2 t3 t4 t5", ""),
    ("m1", ""),
    ("m1 m2", ""),
    ("m1 m2 m3", ""),
    ("t1 m1", ""),
    ("t1 m2", ""),
    ("m1 t2", ""),
    ("t2 m2", ""),
    ("t1 m1 t2", ""),
    ("t1 m1 m2", ""),
    ("t1 m1 t2 m2", ""),
    ("t1 m1 t2 m2 t3 m3", ""),
    ("", "t1"),
    ("", "m1"),
    ("", "t2"),
    ("", "m2"),
    ("", "t1 m1"),
    ("t1 m1", "t2"),
    ("m2", "m1"),
    ("m2 m3", "m1"),
    ("t2 t3", "t1"),
    ("m1 t2 m2", "t1"),
)

# Each context's table has this many rows. Where a game has more situations than that, some share a row.
ROWS = 1021

WINDOWS = np.array([10, 20, 50])
LONGEST_MATCHES = (2, 6, 20)
SEARCHED_ROUNDS = 2000


class Counters:
    """Count what each player threw in each context, and mark the commonest gestures and the rarest."""

    def __init__(self, size: int, decays: tuple[float, ...]) -> None:
        self.experts = len(CONTEXTS) * len(decays) * 2 * 2
        looks = np.array([[throw in seen.split() for throw in PAST] for seen, _ in CONTEXTS])
        self.digit_values = looks * size ** (looks.cumsum(axis=1, dtype=np.int64) - looks)
        self.origin_terms = np.array([[throw in origin.split() for throw in PAST] for _, origin in CONTEXTS], int)
        self.first_rows = ROWS * np.arange(len(CONTEXTS))
        self.size = size
        self.gestures = np.arange(size)[:, None]
        self.decays = np.tile(np.array(decays, np.float32), (len(CONTEXTS), 2))
        self.their_columns = np.zeros_like(self.decays)
        self.their_columns[:, : len(decays)] = 1
        self.my_columns = 1 - self.their_columns
        self.past = np.zeros(len(PAST), int)
        self.table = np.zeros((len(CONTEXTS) * ROWS * size, 2 * len(decays)), np.float32)

    def guess(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        origins = self.origin_terms.dot(self.past)
        situations = ((self.past - origins[:, None]) % self.size * self.digit_values).sum(axis=1)
        self.cells = (self.first_rows + situations % ROWS) * self.size + (self.gestures - origins) % self.size
        self.counts = self.table.take(self.cells, axis=0)  # by gesture, context, then player and decay
        counts = self.counts.reshape(self.size, -1)
        return counts == counts.max(axis=0), counts == counts.min(axis=0)

    def learn(self, theirs: int, mine: int) -> None:
        self.counts *= self.decays
        self.counts[theirs] += self.their_columns
        self.counts[mine] += self.my_columns
        self.table[self.cells] = self.counts
        self.past[2:] = self.past[:-2]
        self.past[:2] = theirs, mine


class Windows:
    """Mark the commonest gestures and the rarest, in each player's last few throws."""

    EXPERTS = len(WINDOWS) * 2 * 2

    def __init__(self, size: int) -> None:
        self.totals = np.zeros((WINDOWS[-1] + 1, 2, size), int)  # of all the throws until each number of rounds ago

    def guess(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        counts = (self.totals[0] - self.totals.take(WINDOWS, axis=0)).reshape(2 * len(WINDOWS), -1).T
        return counts == counts.max(axis=0), counts == counts.min(axis=0)

    def learn(self, theirs: int, mine: int) -> None:
        self.totals[1:] = self.totals[:-1]
        self.totals[0, 0, theirs] += 1
        self.totals[0, 1, mine] += 1


class Matchers:
    """Find when the latest throws (theirs, mine or both) last came up, and guess what each player threw next."""

    EXPERTS = 3 * len(LONGEST_MATCHES) * 2

    def __init__(self, size: int) -> None:
        self.size = size
        self.rounds: list[tuple[int, int]] = []
        self.histories = ["", "", ""]  # a character for each round, since strings are quick to search
        self.lengths = [0, 0, 0]

    def guess(self) -> NDArray[np.intp]:
        throws: list[int] = []
        for history, length in zip(self.histories, self.lengths, strict=True):
            for longest in LONGEST_MATCHES:
                if matched := min(length, longest):
                    throws += self.rounds[history.rfind(history[-matched:], 0, -1) + matched - len(history)]
                else:
                    throws += 0, 0
        return np.array(throws)

    def learn(self, theirs: int, mine: int) -> None:
        self.rounds.append((theirs, mine))
        for i, symbol in enumerate((theirs, mine, theirs * self.size + mine)):
            history = self.histories[i] = self.histories[i][-SEARCHED_ROUNDS:] + chr(symbol)
            # A match can be at most one round longer than the last round's was.
            length = min(self.lengths[i] + 1, LONGEST_MATCHES[-1])
            while length and history.rfind(history[-length:], 0, -1) < 0:
                length -= 1
            self.lengths[i] = length
