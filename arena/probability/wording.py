"""The words and numbers that the terminal and the charts share."""

from fractions import Fraction
from math import isfinite, isnan

from arena.probability.questions import CallQuestion, HandQuestion, Question

LARGEST_DENOMINATOR = 200
"""A longer fraction is harder to read than its decimal."""

LABELS = {
    "first_wins": "first wins",
    "draw": "draw",
    "second_wins": "second wins",
    "tie": "opening throw tied",
    "expected_score": "first's average gain",
    "expected_rounds": "average rounds",
    "expected_flips": "average flips",
}
_CROWD_LABELS = {"draw": "never ends", "second_wins": "a rival wins"}


def sides_in_words(question: Question) -> str:
    if isinstance(question, CallQuestion):
        return "First: {}. Second: {}.".format(*question.names)
    first, second = question.pairs[0]
    others = f"Each of the {question.crowd - 1} rivals" if question.crowd else "Second"
    return f"First: {first.name}. {others}: {second.name}."


def measure_labels(question: Question) -> dict[str, str]:
    if isinstance(question, HandQuestion) and question.crowd:
        return LABELS | _CROWD_LABELS
    if isinstance(question, HandQuestion):
        return LABELS | {"draw": "never ends" if question.is_contest else "tie"}
    return LABELS


def is_average(measure: str) -> bool:
    """Every other measure is a chance."""
    return measure.startswith("expected_")


def written(measure: str, value: float, fraction: Fraction | None = None) -> str:
    """Such as "87.50%", or "87.50% (7/8)" if the value is known as a small fraction."""
    if isnan(value):
        return "-"
    decimal = average(value) if is_average(measure) else percent(value)
    if small := small_fraction(fraction):
        return f"{decimal} ({small})"
    return decimal


def small_fraction(fraction: Fraction | None) -> str:
    """Such as "7/8". It is empty for a whole number, and for a fraction that is long or unknown."""
    if fraction is None or not 1 < fraction.denominator <= LARGEST_DENOMINATOR:
        return ""
    return str(fraction)


def percent(chance: float) -> str:
    """A rare outcome must not read as an impossible one."""
    if 1e-12 < chance < 0.00005:
        return "<0.01%"
    return ">99.99%" if 0.99995 <= chance < 1 - 1e-12 else f"{chance:.2%}"


def average(value: float) -> str:
    if not isfinite(value):
        return "endless"
    return f"{value:,.3f}" if value < 1e6 else f"{value:.3e}"
