"""The numbers that were tuned. Any of them can be changed with the bot's `params`."""

from typing import NamedTuple

Pairs = tuple[tuple[float, float], ...]


class Settings(NamedTuple):
    # How much of a count is kept each time that its context comes up.
    count_decays: tuple[float, ...] = (1.0, 0.9, 0.5)

    # Each mixer's decay and learning rate.
    by_winnings: Pairs = ((0.999, 0.29), (0.97, 0.3), (0.82, 0.7))  # Hedge (Freund and Schapire)
    by_correction: Pairs = ((0.999, 0.25), (0.993, 0.7), (0.96, 1.9))  # exponentiated gradient (Kivinen and Warmuth)
    by_regression: Pairs = ((0.999, 0.006), (0.966, 0.045))  # online softmax regression

    # The decay and the weight of a mixer's recent record, and of its record over the whole match.
    records: Pairs = ((0.98, 0.18), (0.999, 0.08))
    faint: float = 0.14  # a forecast much fainter than this gets less than a full vote
    jitter: float = 0.03  # close calls go to chance, so that a copy of this bot can't work out every throw

    allowance: float = 15  # how many of the smallest stake the plan may lose before the retreat begins
    retreat: float = 10  # each further loss of this many divides the chance of following it by e
