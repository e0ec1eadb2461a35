"""Gathering the pairs into findings, so that a ring of copies is one finding however many pairs it makes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from arena.entrants.identical_bots import Identical
from arena.records import Entrant
from arena.similarity.pairs import Pair, closely_matches

_RELATED = 0.35
"""Every two bots of a group score at least this. In benchmarks/similar.py, no two independent bots do."""

_Names = frozenset[str]


@dataclass(frozen=True)
class Finding:
    """A group of three or more bots that are all alike, or else one pair."""

    pairs: list[Pair]
    """Most alike first."""
    group: int | None = None
    """The group's number, from 1."""
    weaker_pairs: int = 0
    """How many other pairs this one stands for: those with a close match of one of its bots in that bot's place."""

    @property
    def bots(self) -> list[Entrant]:
        """In the order of their names, with house bots last."""
        by_name = {bot.name: bot for pair in self.pairs for bot in (pair.a, pair.b)}
        return sorted(by_name.values(), key=lambda bot: (bot.program.is_house, bot.name))

    @property
    def pairs_to_read(self) -> list[Pair]:
        """Each bot's closest pair, with no pair twice."""
        seen: set[str] = set()
        chosen = []
        for pair in self.pairs:
            if not seen >= pair.names:
                chosen.append(pair)
                seen |= pair.names
        return chosen


def findings(pairs: Sequence[Pair]) -> list[Finding]:
    """The groups and pairs that share anything: those with identical bots first, and then the most alike."""
    ranked = sorted(pairs, key=_rank)
    set_of = _sets_of_close_matches(ranked)
    by_sets: dict[frozenset[_Names], list[Pair]] = defaultdict(list)
    for pair in ranked:
        if pair.identical or pair.similarity > 0:
            by_sets[frozenset(set_of[name] for name in pair.names)].append(pair)
    found = []
    groups = 0
    for sets, their_pairs in by_sets.items():
        if len(sets) == 1 and len(their_pairs) > 1:
            groups += 1
            found.append(Finding(their_pairs, group=groups))
        else:
            found.append(Finding(their_pairs[:1], weaker_pairs=len(their_pairs) - 1))
    return found


def _rank(pair: Pair) -> tuple[bool, bool, float]:
    return pair.identical is not Identical.FILES, not pair.identical, -pair.similarity


def _sets_of_close_matches(ranked: Sequence[Pair]) -> dict[str, _Names]:
    """The set that each bot is in. Most bots are alone in theirs.

    A close match joins two sets only if every bot in one is related to every bot in the other. Otherwise a bot made
    from two students' work would put those two in a group.
    """
    set_of = {name: frozenset([name]) for pair in ranked for name in pair.names}
    unrelated = {pair.names for pair in ranked if pair.similarity < _RELATED and not closely_matches(pair)}
    tried: set[tuple[_Names, _Names]] = set()
    for pair in filter(closely_matches, ranked):
        one, other = set_of[pair.a.name], set_of[pair.b.name]
        if one is other or (one, other) in tried:
            continue
        tried.add((one, other))
        if unrelated.isdisjoint(map(frozenset, product(one, other))):
            joined = one | other
            set_of |= dict.fromkeys(joined, joined)
    return set_of
