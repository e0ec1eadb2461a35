"""Hand games: both bots throw a gesture at once, and every gesture beats half of the others."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import ClassVar

MOST_GESTURES = 101

Rule = tuple[str, str, str]
"""Winner, verb, loser."""


class RulesError(ValueError):
    """The rules don't make a playable game."""


@dataclass(frozen=True, repr=False)
class HandGame:
    """A fair game of gestures. Building one from unfair or incomplete rules raises `RulesError`."""

    name: str
    gestures: tuple[str, ...]
    rules: tuple[Rule, ...]

    kind: ClassVar[str] = "hand"
    function: ClassVar[str] = "move"
    options: ClassVar[tuple[str, ...]] = ()
    default_rounds: ClassVar[int] = 1000

    def __post_init__(self) -> None:
        _check_complete(self.gestures, self.rules)
        _check_fair(self.gestures, self.rules)

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self.gestures)} gestures>"

    @classmethod
    def from_rules(cls, name: str, sentences: Iterable[str], gestures: Sequence[str] = ()) -> "HandGame":
        """The game of sentences such as "fire melts ice". List `gestures` if any has two words."""
        listed = tuple(" ".join(gesture.lower().split()) for gesture in gestures)
        rules = tuple(dict.fromkeys(_read_rule(sentence, listed) for sentence in sentences))
        mentioned = dict.fromkeys(gesture for winner, _, loser in rules for gesture in (winner, loser))
        return cls(name, listed or tuple(mentioned), rules)

    @cached_property
    def payoffs(self) -> dict[str, dict[str, int]]:
        """`payoffs[a][b]` is +1, 0 or -1 for the thrower of `a`."""
        table = {gesture: dict.fromkeys(self.gestures, 0) for gesture in self.gestures}
        for winner, _, loser in self.rules:
            table[winner][loser], table[loser][winner] = 1, -1
        return table

    @cached_property
    def matrix(self) -> tuple[tuple[int, ...], ...]:
        """The payoffs by gestures' positions."""
        return tuple(tuple(row.values()) for row in self.payoffs.values())

    @cached_property
    def counters(self) -> dict[str, tuple[str, ...]]:
        """For each gesture, those that beat it."""
        return {g: tuple(other for other, pay in row.items() if pay < 0) for g, row in self.payoffs.items()}

    @property
    def decisive_share(self) -> float:
        """The share of random rounds that have a winner."""
        return 1 - 1 / len(self.gestures)

    @property
    def title(self) -> str:
        """The name, with any options in force."""
        return self.name

    @cached_property
    def _verbs(self) -> dict[tuple[str, str], str]:
        return {(winner, loser): verb for winner, verb, loser in self.rules}

    def tell(self, a: str, b: str, deal: str = "") -> str:
        """What happened in a round, such as "Spock vaporizes rock"."""
        if a == b:
            return f"Both throw {a}"
        winner, loser = (a, b) if self.payoffs[a][b] > 0 else (b, a)
        return f"{winner.capitalize()} {self._verbs[winner, loser]} {loser}"

    def outcome(self, a: str, b: str, deal: str = "") -> int:
        """+1, 0 or -1 for the thrower of `a`."""
        return self.payoffs[a][b]


def _read_rule(sentence: str, gestures: Sequence[str]) -> Rule:
    words = sentence.lower().strip(" \t.,;!").split()
    splits = [(i, j) for i in range(len(words) - 2, 0, -1) for j in range(i + 1, len(words))]
    for i, j in splits if gestures else [(1, len(words) - 1)]:
        rule = " ".join(words[:i]), " ".join(words[i:j]), " ".join(words[j:])
        if all(rule) and (not gestures or (rule[0] in gestures and rule[2] in gestures)):
            return rule
    among = f", with both gestures among {', '.join(gestures)}" if gestures else ""
    raise RulesError(f'can\'t read the rule "{sentence.strip()}"; write it like "paper covers rock"{among}')


def _check_complete(gestures: Sequence[str], rules: Sequence[Rule]) -> None:
    if not 3 <= len(gestures) <= MOST_GESTURES:
        raise RulesError(f"a game has 3 to {MOST_GESTURES} gestures, and this has {len(gestures)}")
    if repeated := [gesture for gesture, times in Counter(gestures).items() if times > 1]:
        raise RulesError(f"{repeated[0]} is listed twice among the gestures")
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
            raise RulesError(f"no rule says who wins between {a} and {b}")


def _check_fair(gestures: Sequence[str], rules: Sequence[Rule]) -> None:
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
        f"the game is unfair: {winner} beats {wins[winner]} of the others and {loser} beats {wins[loser]}; " + advice
    )
