"""Conditions: settings that each take several values, so that a field plays under every combination of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.text import suggestion
from arena.tournament.settings import GAME_OPTIONS, EventSettings, listed_values, validated
from arena.tournament.settings_files import find_game

CONDITION_KEYS = ("game", "rounds", "best_of", "max_replays", "draw_margin", "repetitions", *GAME_OPTIONS)
MOST_COMBINATIONS = 200


@dataclass(frozen=True)
class Condition:
    """One combination."""

    settings: Mapping[str, Any]
    label: str
    """Such as "noise=0.1, rounds=100". It leaves out the game, which an event's name has already."""

    def name_for(self, event: str) -> str:
        return f"{event} ({self.label})" if self.label else event


def combinations(conditions: Mapping[str, Any], base: Path) -> list[Condition]:
    """With no conditions, one that changes nothing. `base` is where rules files are."""
    choices = {key: _choices(key, values, base) for key, values in conditions.items()}
    size = prod(map(len, choices.values()))
    if size > MOST_COMBINATIONS:
        raise InputError(f"conditions can have up to {MOST_COMBINATIONS} combinations, and these have {size:,}")
    found = []
    for words in product(*choices.values()):
        chosen = dict(zip(choices, words, strict=True))
        label = ", ".join(f"{key}={word}" for key, word in chosen.items() if key != "game")
        found.append(Condition({key: choices[key][word] for key, word in chosen.items()}, label))
    return found


def _choices(key: str, values: Any, base: Path) -> dict[str, Any]:
    """Each checked value, under the word that stands for it in an event's name."""
    if key not in CONDITION_KEYS:
        advice = suggestion(key, CONDITION_KEYS, f"they can vary {', '.join(CONDITION_KEYS)}")
        raise InputError(f'conditions can\'t vary "{key}"{advice}')
    choices = {}
    for number, given in enumerate(listed_values(values), 1):
        value = getattr(validated(EventSettings, {key: given}, "conditions"), key)
        if value is None:
            raise InputError(f"conditions: each value of {key} must be given, and one is None")
        if key == "game":
            value = find_game(value, base)
        word = f"table {number}" if key == "payoffs" else _word_for(value)
        if word in choices:
            raise InputError(f"conditions: {key} has the value {word} twice")
        choices[word] = value
    if not choices:
        raise InputError(f"conditions: {key} has no values")
    return choices


def _word_for(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, tuple):
        return "-".join(map(_word_for, value))
    return str(getattr(value, "name", value))
