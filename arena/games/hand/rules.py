"""Checking a hand game's rules: that sentences are complete and fair, and that a table of payoffs is zero-sum."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from numbers import Real
from typing import Any

from arena.games.interface import RulesError
from arena.text import shorten

MOST_GESTURES = 101
HIGHEST_PAYOFF = 10_000

Rule = tuple[str, str, str]
"""Winner, verb, loser."""

_USE_PAYOFFS = "give gestures and a table of payoffs in a TOML file, as in payoffs = [[0, 1], [-1, 0]]"
_ONLY_ZERO_SUM = (
    "the arena plays only games that are symmetric and zero-sum: both bots have the same choices and payoffs, and one "
    "loses what the other gains. A game such as the prisoner's dilemma can't be played"
)


def check_gestures(gestures: Sequence[str], fewest: int) -> None:
    if not fewest <= len(gestures) <= MOST_GESTURES:
        raise RulesError(f"a game has {fewest} to {MOST_GESTURES} gestures, and this has {len(gestures)}")
    if repeated := [gesture for gesture, times in Counter(gestures).items() if times > 1]:
        raise RulesError(f"{repeated[0]} is listed twice among the gestures")


def check_complete(gestures: Sequence[str], rules: Sequence[Rule]) -> None:
    if len(gestures) == 2:
        raise RulesError(f"a game of rules has 3 to {MOST_GESTURES} gestures, and this has 2; for two, {_USE_PAYOFFS}")
    check_gestures(gestures, 3)
    settled: dict[frozenset[str], Rule] = {}
    for rule in rules:
        winner, _, loser = rule
        if winner == loser:
            raise RulesError(f"{winner} can't beat itself")
        if not {winner, loser} <= set(gestures):
            raise RulesError(f'the rule "{" ".join(rule)}" names a gesture that isn\'t listed')
        if (earlier := settled.setdefault(frozenset((winner, loser)), rule)) != rule:
            raise RulesError(f'{winner} and {loser} have two rules: "{" ".join(earlier)}", "{" ".join(rule)}"')
    for a, b in combinations(gestures, 2):
        if frozenset((a, b)) not in settled:
            raise RulesError(
                f'no rule says who wins between {a} and {b}; add one like "{a} beats {b}". '
                f"If you mean them to tie, {_USE_PAYOFFS}"
            )


def check_fair(gestures: Sequence[str], rules: Sequence[Rule]) -> None:
    wins = Counter(winner for winner, _, _ in rules)
    winner, verb, loser = max(rules, key=lambda rule: wins[rule[0]] - wins[rule[2]])
    if wins[winner] == wins[loser]:
        return
    advice = (
        f'try reversing "{winner} {verb} {loser}"'
        if len(gestures) % 2
        else f"only an odd number of gestures can be fair, and this has {len(gestures)}"
    )
    raise RulesError(
        f"the game is unfair: {winner} beats {wins[winner]} of the others and {loser} beats {wins[loser]}; {advice}. "
        f"If you mean it to be unfair, {_USE_PAYOFFS}"
    )


def checked_payoffs(gestures: Sequence[str], given: Any) -> tuple[tuple[int, ...], ...]:
    """The table as whole numbers, or a `RulesError` that names the first cell at fault."""
    check_gestures(gestures, 2)
    size = len(gestures)
    rows = _one_for_each(given, gestures, "payoffs", "row")
    table = [_one_for_each(rows[at], gestures, f"row {at + 1} ({g})", "column") for at, g in enumerate(gestures)]

    def cell(row: int, column: int) -> str:
        place = f"row {row + 1}, column {column + 1} ({gestures[row]} against {gestures[column]})"
        return f"{place} is {shorten(repr(table[row][column]), 30)}"

    def not_whole(row: int, column: int) -> RulesError:
        return RulesError(f"payoffs are whole numbers up to {HIGHEST_PAYOFF:,}, but {cell(row, column)}")

    cells = [(row, column, table[row][column]) for row in range(size) for column in range(size)]
    for row, column, value in cells:
        if isinstance(value, list | tuple):
            raise RulesError(f"{_ONLY_ZERO_SUM}. Each cell is one number, the row's gain, but {cell(row, column)}")
        number = isinstance(value, Real) and not isinstance(value, bool)
        if not (number and abs(value) <= HIGHEST_PAYOFF):
            raise not_whole(row, column)
    for row, column, value in cells:
        if row == column and value:
            raise RulesError(f"{_ONLY_ZERO_SUM}. A gesture against itself must pay 0, but {cell(row, column)}")
        if value != -table[column][row]:
            both = f"{cell(row, column)} and {cell(column, row)}"
            raise RulesError(f"{_ONLY_ZERO_SUM}. Two cells that mirror each other must add up to 0, but {both}")
    for row, column, value in cells:
        if value % 1:
            raise not_whole(row, column)
    if not any(map(any, table)):
        raise RulesError("every payoff is 0, so nobody could win")
    return tuple(tuple(map(int, row)) for row in table)


def _one_for_each(given: Any, gestures: Sequence[str], what: str, part: str) -> list[Any]:
    items = given.tolist() if hasattr(given, "tolist") else given
    if not isinstance(items, list | tuple):
        raise RulesError(f"{what} should be a list, with a {part} for each gesture, not {shorten(repr(given), 30)}")
    if (found := len(items)) != len(gestures):
        if found < len(gestures):
            fault = f"{part} {found + 1} ({gestures[found]}) is missing"
        else:
            fault = f"{part} {len(gestures) + 1} has no gesture"
        raise RulesError(
            f"the table is not square: in {what}, {fault}; give a {part} for each of the gestures. "
            "Games are symmetric and zero-sum, so both bots have the same gestures"
        )
    return list(items)
