"""A sweep as a tournament: one bot with several sets of params, each against the same opponents with the same luck."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from arena.entrants import parameters
from arena.errors import InputError
from arena.records import Confinement, Entrant, Rejection, Tournament
from arena.tournament.planning import find_one_bot, propose_field
from arena.tournament.settings import Settings, listed_values

MOST_CANDIDATES = 2000
Grid = Mapping[str, Any] | Sequence[Mapping[str, Any]]


def combinations(grid: Grid) -> list[dict[str, Any]]:
    """Every combination of a grid's values, or of each grid in a list. A single value is a list of one."""
    grids = [grid] if isinstance(grid, Mapping) else grid
    if isinstance(grids, str) or not isinstance(grids, Sequence) or not all(isinstance(g, Mapping) for g in grids):
        raise InputError('the grid should give each parameter its values, such as {"order": [1, 2, 3]}')
    listed = [{key: _values(key, values) for key, values in each.items()} for each in grids]
    size = sum(prod(map(len, each.values())) for each in listed)
    if not 1 <= size <= MOST_CANDIDATES:
        raise InputError(f"a sweep has 1 to {MOST_CANDIDATES:,} combinations, and this grid has {size:,}")
    return [dict(zip(each, values, strict=True)) for each in listed for values in product(*each.values())]


def _values(key: str, values: Any) -> list[Any]:
    listed = listed_values(values)
    if not listed:
        raise InputError(f'the grid has no values for "{key}"')
    return listed


def default_params(bot: object) -> dict[str, Any]:
    """The value that each of a bot's params has where a candidate doesn't set it, as far as that can be read."""
    entry = find_one_bot(bot)
    if isinstance(entry, Rejection):
        return {}
    return {**parameters.defaults(bot, entry.program), **json.loads(entry.program.params)}


def with_baseline(
    params: list[dict[str, Any]], baseline: Mapping[str, Any], defaults: Mapping[str, Any]
) -> tuple[list[dict[str, Any]], int]:
    """The candidates, with the baseline added if it is none of them, and the baseline's position."""
    if not isinstance(baseline, Mapping):
        raise InputError('the baseline should give one value for each param that it sets, such as {"order": 2}')
    wanted = {**defaults, **parameters.plain(baseline, "the baseline")}
    for at, each in enumerate(params):
        if {**defaults, **parameters.plain(each, "the grid")} == wanted:
            return params, at
    return [*params, dict(baseline)], len(params)


def propose_sweep(
    bot: object, params: Sequence[dict[str, Any]], flags: Settings, trusted: bool, confinement: Confinement
) -> tuple[Tournament, list[str]]:
    """The tournament, and the name in it of each candidate. `flags.bots` are the opponents."""
    panel = propose_field("sweep", flags, trusted, confinement)
    taken = {entrant.name for entrant in panel.entrants}
    candidates: list[Entrant] = []
    for each in params:
        entry = find_one_bot({"bot": bot, "params": each})
        if isinstance(entry, Rejection):
            raise InputError(f"{entry.name} can't play: {entry.reason}")
        name = entry.name if entry.name not in taken else f"{entry.name} (candidate {len(candidates) + 1})"
        candidates.append(replace(entry, name=name))
        taken.add(name)
    (event,) = panel.events
    names = [candidate.name for candidate in candidates]
    event = replace(event, field=(*names, *event.field), schedule="panel", listed=event.field)
    return replace(panel, events=(event,), entrants=(*candidates, *panel.entrants)), names
