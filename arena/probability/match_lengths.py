"""How many rounds a best-of match lasts, ties included."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from arena.probability import hand_odds
from arena.probability.questions import HandQuestion

MOST_SPANS = 10
_RARE = 0.005
"""The share of matches, at each end, that are too short or too long to be given spans of their own."""
_CERTAIN = 1 - 1e-12
_LONGER_THAN_ANY = 2**62


@dataclass(frozen=True)
class Span:
    """Some lengths of match, and the exact chance of one of them."""

    shortest: int
    longest: int | None
    """None if there is no limit."""
    chance: float

    @property
    def label(self) -> str:
        if self.longest is None:
            return f"{self.shortest:,} or more"
        if self.longest == self.shortest:
            return f"{self.shortest:,}"
        return f"{self.shortest:,} to {self.longest:,}"

    def holds(self, rounds: int) -> bool:
        return self.shortest <= rounds and (self.longest is None or rounds <= self.longest)


def has_lengths(question: HandQuestion) -> bool:
    """Whether it is a best-of match that comes to an end."""
    first, second = question.pairs[0]
    return bool(question.best_of) and not hand_odds.always_tie(question.game, first.mix, second.mix)


def spans(question: HandQuestion) -> list[Span]:
    """Every length that a match can have, in a few spans. All but the first and last are equally wide."""
    from scipy.special import betainc

    first, second = question.pairs[0]
    win, _, loss = map(float, hand_odds.one_round(question.game, first.mix, second.mix))
    decisive = win + loss
    needed = (question.best_of or 1) // 2 + 1
    endings = hand_odds.endings(win / decisive, loss / decisive, needed)
    endings += hand_odds.endings(loss / decisive, win / decisive, needed)
    decisive_rounds = np.arange(needed, 2 * needed)

    def over_within(rounds: int) -> float:
        enough = decisive_rounds[decisive_rounds <= rounds]
        # The incomplete beta function is a binomial tail: the chance that at least so many rounds are decisive.
        return float(endings[: len(enough)] @ betainc(enough, rounds - enough + 1, min(decisive, 1)))

    low = bisect_left(range(_LONGER_THAN_ANY), _RARE, key=over_within)
    high = bisect_left(range(_LONGER_THAN_ANY), 1 - _RARE, key=over_within)
    if over_within(low) < _CERTAIN:
        high = max(high, low + 1)
    width = max(ceil((high - low) / MOST_SPANS), 1)
    starts = [needed, *range(low + width, high + 1, width)][:MOST_SPANS]
    found = []
    for start, following in pairwise(starts):
        found.append(Span(start, following - 1, over_within(following - 1) - over_within(start - 1)))
    last = starts[-1]
    rest = 1 - over_within(last - 1)
    none_is_longer = over_within(last) >= _CERTAIN
    return [*found, Span(last, last if none_is_longer else None, rest)]
