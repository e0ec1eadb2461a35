"""The numbers that were tuned. Any of them can be changed with the bot's `params`."""

from typing import NamedTuple

Pairs = tuple[tuple[float, float], ...]


class Settings(NamedTuple):
    # How much of a count is kept each time that its context comes up.
    count_decays: tuple[float, ...] = (1.0, 0.9, 0.2)

    # Each mixer's decay and learning rate.
    by_winnings: Pairs = ((0.999, 0.34), (0.986, 0.6), (0.83, 0.42))  # Hedge (Freund and Schapire)
    by_correction: Pairs = ((0.9994, 0.19), (0.9937, 0.9), (0.967, 3))  # exponentiated gradient (Kivinen and Warmuth)
    by_regression: Pairs = ((0.9993, 0.004), (0.92, 0.03))  # online softmax regression

    # The decay and the weight of a mixer's recent record, and of its record over the whole match.
    records: Pairs = ((0.973, 0.14), (0.9986, 0.072))
    faint: float = 0.1  # a forecast much fainter than this gets less than a full vote
    jitter: float = 0.015  # close calls go to chance, so that a copy of this bot can't work out every throw

    # Early on it leans towards its last throw, which draws out an opponent who answers the commonest one.
    lean: float = 1  # worth this much of a full vote
    lean_rounds: int = 40
    lean_loss: float = 4  # it stops while that has cost this many of the smallest stake

    allowance: float = 15  # how many of the smallest stake the plan may lose before the retreat begins
    retreat: float = 10  # each further loss of this many divides the chance of following it by e
