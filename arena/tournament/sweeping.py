"""A sweep as a tournament: one bot with several sets of params, each against the same opponents with the same luck."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.records import Entrant, Rejection, Tournament
from arena.tournament.planning import find_one_bot, propose_field
from arena.tournament.settings import Settings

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
    values = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(values, str | Mapping | Path) or not isinstance(values, Iterable):
        return [values]
    listed = sorted(values, key=repr) if isinstance(values, set) else list(values)
    if not listed:
        raise InputError(f'the grid has no values for "{key}"')
    return listed


def propose_sweep(
    bot: object, params: Sequence[dict[str, Any]], flags: Settings, trusted: bool, sandbox: str
) -> tuple[Tournament, list[str]]:
    """The tournament, and the name in it of each candidate. `flags.bots` are the opponents."""
    panel = propose_field("sweep", flags, trusted, sandbox)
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
