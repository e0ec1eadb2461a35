"""Exact odds of Penney's game with a coin, by Conway's leading numbers."""

from fractions import Fraction

FAIR = Fraction(1, 2)


def chance(call: str, other: str, heads: Fraction = FAIR) -> Fraction:
    """The probability that `call` appears before `other`."""
    in_favour = leading_number(other, other, heads) - leading_number(other, call, heads)
    against = leading_number(call, call, heads) - leading_number(call, other, heads)
    return in_favour / (in_favour + against)


def best_reply(call: str) -> str:
    """With a fair coin, the best reply is one symbol and then the call less its last (Guibas and Odlyzko)."""
    candidates = [reply for symbol in "HT" if (reply := symbol + call[:-1]) != call]
    return max(candidates, key=lambda reply: chance(reply, call))


def leading_number(ending: str, starting: str, heads: Fraction) -> Fraction:
    """The sum of 1 / P(overlap) over each way that the end of one call begins the other."""
    overlaps = [starting[:k] for k in range(1, len(starting) + 1) if ending.endswith(starting[:k])]
    return sum((1 / (heads ** o.count("H") * (1 - heads) ** o.count("T")) for o in overlaps), Fraction(0))
