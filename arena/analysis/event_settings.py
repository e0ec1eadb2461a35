"""Each event's settings as a table, and what was drawn in secret for each match."""

from collections.abc import Sequence, Set
from random import Random
from typing import Any

import pandas as pd

from arena.records import Event, Tournament
from arena.schedules.luck import fixture_key, match_seed


def event_table(events: Sequence[Event]) -> pd.DataFrame:
    """A setting that no event has gets no column, and one that only some have is missing in the rest."""
    table = pd.DataFrame([_settings(event) for event in events])
    whole_numbers = [name for name in ("rounds", "best_of", "max_replays", "length") if name in table]
    with_gaps = [name for name in whole_numbers if table[name].isna().any()]
    return table.astype(dict.fromkeys(with_gaps, "Int64"))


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
