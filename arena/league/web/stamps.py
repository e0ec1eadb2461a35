"""A short text that changes whenever some part of the league does. An open page reloads when its stamp changes."""

import hashlib
from collections.abc import Callable, Collection

from arena.league.league import League
from arena.league.nights.rules import rules_of


def _names(league: League) -> object:
    policy = league.people.policy
    return policy.pseudonyms, policy.renamings


def _people(league: League) -> object:
    policy = league.people.policy
    counts = league.database.rows("SELECT count(*), total(removed) FROM students")
    return counts, policy.renamings, policy.erasing


def _nights(league: League) -> object:
    nights = league.nights.all()
    return [(each.number, each.name, each.public_state, each.deadline, each.in_season, each.freezes) for each in nights]


def _rules(league: League) -> object:
    night = league.nights.current()
    return night.number, rules_of(night.settings).title, night.settings.check_conditions()


def _policy(league: League) -> object:
    policy = league.people.policy
    return (
        bool(policy.join_code),
        policy.best_nights,
        policy.house_imports,
        policy.practice,
        bool(policy.practice_rubric),
    )


PARTS: dict[str, Callable[[League], object]] = {
    "names": _names,
    "people": _people,
    "nights": _nights,
    "rules": _rules,
    "policy": _policy,
}


def stamp(league: League, parts: Collection[str]) -> str:
    """Anyone may see it, so nothing secret goes into it."""
    state = [read(league) for name, read in PARTS.items() if name in parts]
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]
