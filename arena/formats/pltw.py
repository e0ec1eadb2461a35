"""Project Lead The Way's classes: `move(my_history, their_history)`, each a string of "r", "p" and "s"."""

import inspect
from typing import Any

from arena.formats.convention import Bot, Convention, Copy, Recognition, classic_only
from arena.formats.outline import Outline

_KEYWORDS = {"my_history", "their_history"}


def recognise(outline: Outline, entry: str) -> Recognition | None:
    function = outline.functions.get(entry or "move")
    if function is None or not function.required <= 2 <= len(function.names):
        return None
    renamed = "strategy_name" in outline.bound
    return Recognition((entry or "move",)) if renamed or set(function.names) >= _KEYWORDS else None


def start(copy: Copy) -> Bot:
    player = copy.entry_point()
    by_keyword = inspect.signature(player).parameters.keys() >= _KEYWORDS
    mine = theirs = ""

    def move(view: Any) -> object:
        nonlocal mine, theirs
        if view.round:
            mine, theirs = mine + view.mine[-1][0], theirs + view.theirs[-1][0]
        return player(my_history=mine, their_history=theirs) if by_keyword else player(mine, theirs)

    return Bot({"move": move}, copy.entry)


CONVENTION = Convention("PLTW", recognise, start, classic_only)
