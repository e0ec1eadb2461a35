"""freeCodeCamp's project: `player(prev_play)`, with "R", "P" and "S", and memory in default arguments."""

from typing import Any

from arena.formats.convention import Bot, Confidence, Convention, Copy, Recognition, classic_only
from arena.formats.outline import Outline, Signature


def _fits(function: Signature) -> bool:
    return function.required <= 1 <= len(function.names) and function.names[0] != "view"


def recognise(outline: Outline, entry: str) -> Recognition | None:
    """`player`, whatever it calls its parameter; or else functions whose parameter is the previous play."""
    functions = {name: function for name, function in outline.functions.items() if _fits(function)}
    if "player" in functions and entry in ("", "player"):
        return Recognition(("player",))
    if not _has_letters(outline):
        return None
    # Made at run time, such as `player = make_player(3)`.
    made = {"player"} & outline.bound - outline.functions.keys() - outline.classes.keys()
    if entry:
        return Recognition((entry,)) if entry in functions or entry in made else None
    others = tuple(name for name, function in functions.items() if "prev" in function.names[0].lower())
    if others == ("move",):
        return Recognition(others)
    if made and "prev_play" in outline.words:
        others = ("player",)
    return Recognition(others, Confidence.POSSIBLE) if others else None


def _has_letters(outline: Outline) -> bool:
    return bool(outline.strings & {"R", "P", "S", "RPS"})


def start(copy: Copy) -> Bot:
    player = copy.entry_point()

    def move(view: Any) -> object:
        return player(view.theirs[-1][0].upper() if view.theirs else "")

    return Bot({"move": move}, copy.entry)


CONVENTION = Convention("freeCodeCamp", recognise, start, classic_only)
