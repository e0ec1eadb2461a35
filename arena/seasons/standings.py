"""Several tournaments as one table: points by placing, each competitor's best nights, and a rating history."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from numbers import Integral, Real

import numpy as np
import pandas as pd

from arena.analysis.results import Results
from arena.errors import InputError
from arena.seasons.identities import Competitor, MatchBy, find_competitors, names
from arena.seasons.night import NightEntry, SeasonNight
from arena.seasons.ratings import RatingEstimate, update_ratings
from arena.text import count

FIRST, LAST = 100, 10
"""The default points for a night's winner and its last place. Those between are evenly spaced."""
PLAYED, MISSED, REJECTED, NOT_JOINED = "played", "missed", "rejected", "not joined"
STANDINGS = ["rank", "bot", "student_id", "points", "nights", "rating"]
_RATINGS = ["rating", "rating_low", "rating_high"]
HISTORY = ["bot", "student_id", "night", "status", "place", "points", "counted", *_RATINGS]


@dataclass(frozen=True, eq=False, repr=False)
class Season:
    """What `arena.season` returns."""

    nights: Mapping[str, Results]
    """By name, in the order that they were played."""
    standings: pd.DataFrame
    """A row for each competitor, best first. `nights` is how many they played."""
    history: pd.DataFrame
    """A row for each competitor and night, in the order of the standings and then of the nights."""
    best: int | None = None
    points: tuple[float, ...] | None = None
    games: tuple[str, ...] = ()
    """Each night's. A night's ratings are for its game alone."""
    competitors: Mapping[str, Competitor] = field(default_factory=dict)
    """By their names in the tables."""
    event: str | None = None
    """The one that gave each night's places, if that is not its first."""
    for_comparison: tuple[str, ...] = ()
    """The house bots that played on some night without taking a place."""
    second_bots: tuple[tuple[str, str], ...] = ()
    """The night and name of each bot that doesn't count, because its student had a better one on that night."""

    def __repr__(self) -> str:
        return f"<Season of {count(len(self.nights), 'night')}>\n{self.standings.to_string(index=False, max_rows=60)}"


@dataclass(frozen=True)
class _Placing:
    place: int
    points: float


def season(
    nights: Mapping[str, Results],
    best: int | None = None,
    points: Sequence[float] | None = None,
    event: str | None = None,
    ids: Mapping[str, str] | None = None,
    match_by: MatchBy | None = None,
) -> Season:
    """Combine finished tournaments, given by name in the order that they were played.

    `ids` says whose each bot is, in place of the IDs in the results.
    """
    check(best, points)
    played = [_night(name, results, event).with_ids(ids or {}) for name, results in nights.items()]
    everyone = find_competitors(played, "id" if ids else match_by)
    placings = [_placings(at, night, everyone, points) for at, night in enumerate(played)]
    beliefs = _beliefs(played, everyone)
    competitors = [c for c in everyone if not c.latest.house or any(c in placed for placed in placings)]
    own = {c: {at: placed[c] for at, placed in enumerate(placings) if c in placed} for c in competitors}
    counted = {c: sorted(own[c], key=lambda at: -own[c][at].points)[:best] for c in competitors}
    totals = {c: round(math.fsum(own[c][at].points for at in counted[c]), 6) for c in competitors}
    merit = {c: (-totals[c], *sorted(placing.place for placing in own[c].values()), math.inf) for c in competitors}
    called = names(competitors)

    standings, history = [], []
    ranks: dict[tuple[float, ...], int] = {}
    for position, c in enumerate(sorted(competitors, key=lambda c: (merit[c], called[c])), 1):
        for at, name in enumerate(nights):
            place, earned = (own[c][at].place, round(own[c][at].points, 6)) if at in own[c] else (None, 0.0)
            rating = beliefs[at][c].rating if c in beliefs[at] else (None, None, None)
            history.append((called[c], c.student_id, name, _status(c, at), place, earned, at in counted[c], *rating))
        rank = ranks.setdefault(merit[c], position)
        standings.append((rank, called[c], c.student_id, totals[c], len(own[c]), rating[0]))
    return Season(
        nights=nights,
        standings=pd.DataFrame(standings, columns=STANDINGS).astype({"rating": "Int64"}),
        history=pd.DataFrame(history, columns=HISTORY).astype(dict.fromkeys(("place", *_RATINGS), "Int64")),
        best=best,
        points=None if points is None else tuple(points),
        games=tuple(night.game for night in played),
        competitors={name: competitor for competitor, name in called.items()},
        event=event,
        for_comparison=_for_comparison(played),
        second_bots=_second_bots(dict(zip(nights, played, strict=True)), everyone),
    )


def _for_comparison(nights: Sequence[SeasonNight]) -> tuple[str, ...]:
    unplaced: set[NightEntry] = set()
    for night in nights:
        unplaced |= set(night.entries) - set(night.contenders)
    return tuple(sorted({entry.name for entry in unplaced if entry.finish}))


def _second_bots(nights: Mapping[str, SeasonNight], everyone: Sequence[Competitor]) -> tuple[tuple[str, str], ...]:
    found = []
    for at, (name, night) in enumerate(nights.items()):
        counted = {competitor.entries.get(at) for competitor in everyone}
        found += [(name, entry.name) for entry in night.entries if entry not in counted]
    return tuple(found)


def check(best: int | None, points: Sequence[float] | None) -> None:
    """Refuse rules that can't make a season."""
    if best is not None and not isinstance(best, Integral):
        raise InputError(f"best should be a whole number of nights, not {best!r}")
    if best is not None and best < 1:
        raise InputError(f"best is {best}, but at least 1 night must count; leave it out to count them all")
    if points is None:
        return
    values = list(points) if isinstance(points, Iterable) else []
    if not values or not all(isinstance(value, Real) and 0 <= float(value) <= 1e9 for value in values):
        raise InputError("points must be numbers from 0 to a billion, first place first, such as 25,18,15")
    for place, (higher, lower) in enumerate(pairwise(points), 1):
        if lower > higher:
            raise InputError(f"points gives place {place + 1} more than place {place}; list first place first")


def _night(name: str, results: Results, event: str | None) -> SeasonNight:
    if not results.finished:
        raise InputError(f"{name} is unfinished; resume it, or leave it out of the season")
    try:
        return SeasonNight.of(results, event)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _placings(
    at: int, night: SeasonNight, everyone: Sequence[Competitor], points: Sequence[float] | None
) -> dict[Competitor, _Placing]:
    """Those who finished level share the best of their places, and the mean of their points."""
    owners = {c.entries[at]: c for c in everyone if at in c.entries}
    finishers = [entry for entry in night.contenders if entry.finish and entry in owners]
    scale = np.linspace(FIRST, LAST, len(finishers)) if points is None else np.array([*points, *[0] * len(finishers)])
    placings: dict[Competitor, _Placing] = {}
    for _, group in groupby(finishers, key=lambda entry: entry.finish):
        level = [owners[entry] for entry in group]
        ahead = len(placings)
        placings |= dict.fromkeys(level, _Placing(ahead + 1, float(scale[ahead : ahead + len(level)].mean())))
    return placings


def _status(competitor: Competitor, at: int) -> str:
    if (entry := competitor.entries.get(at)) is None:
        return NOT_JOINED if at < min(competitor.entries) else MISSED
    if entry.finish:
        return PLAYED
    return REJECTED if entry.rejected else MISSED


def _beliefs(nights: Sequence[SeasonNight], everyone: Sequence[Competitor]) -> list[dict[Competitor, RatingEstimate]]:
    """What is believed after each night of all who have played that night's game by then."""
    after: list[dict[Competitor, RatingEstimate]] = []
    by_game: dict[str, tuple[dict[Competitor, RatingEstimate], dict[Competitor, str]]] = {}
    for at, night in enumerate(nights):
        known, digests = by_game.setdefault(night.game, ({}, {}))
        owners = {c.entries[at].name: c for c in everyone if at in c.entries and c.entries[at].finish}
        priors = {name: known[c].later(c.entries[at].digest != digests[c]) for name, c in owners.items() if c in known}
        bots = night.fixtures.bots
        updated = update_ratings([priors.get(bot, RatingEstimate()) for bot in bots], night.fixtures)
        tonight = dict(zip(bots, updated, strict=True))
        known |= {c: tonight[name] for name, c in owners.items()}
        digests |= {c: c.entries[at].digest for c in owners.values()}
        after.append(dict(known))
    return after
