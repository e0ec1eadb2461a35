"""Reading a hand game's rules from sentences, and checking that they are complete and fair."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from arena.games.interface import RulesError

MOST_GESTURES = 101

Rule = tuple[str, str, str]
"""Winner, verb, loser."""


def read_rule(sentence: str, gestures: Sequence[str]) -> Rule:
    words = sentence.lower().strip(" \t.,;!").split()
    splits = [(i, j) for i in range(len(words) - 2, 0, -1) for j in range(i + 1, len(words))]
    for i, j in splits if gestures else [(1, len(words) - 1)]:
        rule = " ".join(words[:i]), " ".join(words[i:j]), " ".join(words[j:])
        if all(rule) and (not gestures or (rule[0] in gestures and rule[2] in gestures)):
            return rule
    among = f", with both gestures among {', '.join(gestures)}" if gestures else ""
    raise RulesError(f'can\'t read the rule "{sentence.strip()}"; write it like "paper covers rock"{among}')


def check_complete(gestures: Sequence[str], rules: Sequence[Rule]) -> None:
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
        f"the game is unfair: {winner} beats {wins[winner]} of the others and {loser} beats {wins[loser]}; " + advice
    )
