"""Each event's settings as a table, and what was drawn in secret for each match."""

from collections.abc import Iterator, Sequence, Set
from random import Random
from typing import Any

import pandas as pd

from arena.records import Event, Tournament
from arena.schedules.luck import fixture_key, match_seed


class EventTable(pd.DataFrame):
    """A row for each event, and a column for each setting.

    In earlier releases `Results.events` was a tuple of names. So to iterate this, to index it by position, or to
    compare it with a tuple, is to do that to the names. Every table that is made from it is a plain DataFrame.
    """

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return pd.DataFrame

    @property
    def _names(self) -> tuple[str, ...]:
        return tuple(super().__getitem__("event"))

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __reversed__(self) -> Iterator[str]:
        return reversed(self._names)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) and key == slice(None):  # pandas copies a table this way, to merge it
            return EventTable(self)
        return self._names[key] if isinstance(key, int | slice) else super().__getitem__(key)

    def to_string(self, *arguments: Any, **options: Any) -> Any:
        """pandas iterates a table to print its columns."""
        return pd.DataFrame(self).to_string(*arguments, **options)

    def __contains__(self, key: Any) -> bool:  # type: ignore[misc]
        return key in self._names or key in self.columns

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, EventTable):
            return self._names == other._names
        return self._names == other if isinstance(other, tuple) else super().__eq__(other)

    def __ne__(self, other: Any) -> Any:
        return not self == other if isinstance(other, tuple | EventTable) else super().__ne__(other)

    def __bool__(self) -> bool:  # type: ignore[override, misc]
        return bool(self._names)


def event_table(events: Sequence[Event]) -> EventTable:
    """A setting that no event has gets no column, and one that only some have is missing in the rest."""
    table = pd.DataFrame([_settings(event) for event in events])
    whole_numbers = [name for name in ("rounds", "best_of", "max_replays", "length") if name in table]
    with_gaps = [name for name in whole_numbers if table[name].isna().any()]
    return EventTable(table.astype(dict.fromkeys(with_gaps, "Int64")))


def _settings(event: Event) -> dict[str, Any]:
    rules = event.rules
    length = {"rounds": rules.rounds}
    if rules.best_of:
        length = {"best_of": rules.best_of, "max_replays": rules.rounds - rules.best_of}
    return {
        "event": event.name,
        "game": rules.game.name,
        **length,
        "draw_margin": rules.draw_margin,
        "repetitions": event.repetitions,
        "schedule": event.schedule,
        "rank_by": event.ranking.by,
        **rules.game.settings,
    }


def secrets_of(matches: pd.DataFrame, tournament: Tournament, renamed: Set[str]) -> pd.DataFrame:
    """A column such as `secret_heads` for each setting that some event draws for each match.

    They are drawn again here as the referee drew them, which needs the names that the bots played under.
    """
    drawn = {}
    for event in tournament.events:
        game = event.rules.game
        secret = [name for name, value in game.draw_secrets(Random(0)).settings.items() if value != game.settings[name]]
        if not secret:
            continue
        own = matches[matches["event"] == event.name]
        for at, a, b, repetition in zip(own.index, own["bot_a"], own["bot_b"], own["repetition"], strict=True):
            seed = match_seed(fixture_key(tournament.seed, event, a, b), repetition, "deal")
            settings = game.draw_secrets(Random(seed)).settings
            drawn[at] = {f"secret_{name}": None if renamed & {a, b} else settings[name] for name in secret}
    return pd.DataFrame.from_dict(drawn, orient="index", dtype=float)
