"""rpscontest.com's scripts: the whole file runs again each round, reads `input` and sets `output`."""

import ast
from typing import Any

from arena.formats import kaggle, python2
from arena.formats.convention import Bot, BotError, Convention, Copy, Recognition, classic_only
from arena.formats.outline import Outline


def recognise(outline: Outline, entry: str) -> Recognition | None:
    """A script that sets `output`, and either treats `input` as a value or has nothing else to offer."""
    shared = {name for node in outline.every(ast.Global) for name in node.names}
    if entry or "output" not in outline.bound | shared:
        return None
    if any(map(kaggle.observes, outline.functions.values())):
        # A script that was ported to Kaggle often keeps its two globals.
        return None
    called = {node.func for node in outline.every(ast.Call)}
    uses = {n for n in outline.every(ast.Name) if n.id == "input" and isinstance(n.ctx, ast.Load)}
    other_entry = "player" in outline.functions or "move" in outline.functions
    if (uses - called) & set(outline.top_level):
        return Recognition(("",))
    letters = outline.strings & {"R", "P", "S"} or any(set(text) == set("RPS") for text in outline.strings)
    return Recognition(("",)) if letters and not other_entry and not uses & called else None


def start(copy: Copy) -> Bot:
    code = copy.compile()
    namespace = copy.namespace

    def play(their_last: str) -> object:
        namespace["input"] = their_last
        exec(code, namespace)
        if "output" not in namespace:
            raise BotError("the script finished without setting output")
        return namespace["output"]

    # Its first run is its start, with the imports and set-up that other bots do on loading.
    opening = play("")

    def move(view: Any) -> object:
        return play(view.theirs[-1][0].upper()) if view.theirs else opening

    return Bot({"move": move}, "the whole file")


def _hint(outline: Outline, entry: str) -> str:
    """That site ran only Python 2, where dividing whole numbers rounded down."""
    line = python2.division_line(outline)
    return f"this may be Python 2: the / on line {line} no longer rounds down, so write // if it should" if line else ""


CONVENTION = Convention("rpscontest", recognise, start, classic_only, hint=_hint)
