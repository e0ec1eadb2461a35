"""`arena.bots`."""

import warnings

import pandas as pd

from arena import plugins
from arena.entrants import plugin_bots
from arena.entrants.file_trees import Unreadable
from arena.text import printable

_FAMILIES = {"move": "hand", "choose": "Penney"}


def bots() -> pd.DataFrame:
    """The house bots and those of installed plugins: `bot`, `plugin`, the `games` that it plays and its `strategy`."""
    found = plugins.discover()
    rows = []
    for notice in found.warnings:
        warnings.warn(printable(notice.text), stacklevel=2)
    for name, bot in found.bots.items():
        try:
            program = plugin_bots.freeze(bot.target)
        except Unreadable as error:
            warnings.warn(printable(f'bot "{name}" of plugin "{bot.plugin}" can\'t play: {error}'), stacklevel=2)
            continue
        needs = plugin_bots.traits_needed(program)
        plays = [f"{needs.get(f, '')} {_FAMILIES[f]}".strip() for f in plugin_bots.functions_of(program)]
        rows.append((name, bot.plugin, ", ".join(plays or ["hand"]), plugin_bots.description(program)))
    return pd.DataFrame(rows, columns=["bot", "plugin", "games", "strategy"])
