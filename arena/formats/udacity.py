"""Udacity's project: a class with `move()` and `learn(my_move, their_move)`."""

import ast
import re
from typing import Any

from arena.formats.convention import CLASSIC, Bot, Convention, Copy, Recognition, check_call, classic_only
from arena.formats.outline import Outline, Signature, last_name
from arena.games import Game


def recognise(outline: Outline, entry: str) -> Recognition | None:
    """The classes that can play alone: not the person at the keyboard, nor the base class of the others."""
    moves = {name: move for name in outline.classes if (move := outline.methods(name).get("move"))}
    players = [name for name, move in moves.items() if not move.names or _learns(outline, name, move)]
    if entry:
        return Recognition((entry,)) if entry in players else None
    roots = [name for name in players if not set(outline.bases(name)) & set(players)]
    bases = set(roots) - set(outline.leaves(players))
    machines = [name for name in players if not _asks_a_person(outline, name, moves[name].node)]
    found = [name for name in machines if name not in bases] or machines
    return Recognition(tuple(found)) if found else None


def _learns(outline: Outline, name: str, move: Signature) -> bool:
    """A defaulted parameter could be the view, unless the class also has `learn`."""
    return move.required == 0 and "learn" in outline.methods(name)


def _asks_a_person(outline: Outline, name: str, move: ast.AST) -> bool:
    """Whether `move` reaches `input()`, by itself or through the file's functions and its own methods."""
    bodies = outline.functions | outline.methods(name)
    pending = [move]
    seen: set[str] = set()
    while pending:
        calls = [node.func for node in ast.walk(pending.pop()) if isinstance(node, ast.Call)]
        new = {last_name(call) for call in calls} - seen
        seen |= new
        pending += [bodies[called].node for called in new & bodies.keys()]
    return bool(seen & {"input", "raw_input"}) or name.lower().startswith("human")


def sits_out(outline: Outline, game: Game) -> str:
    """Its moves are words, so it can play any game whose other gestures its source names."""
    words = {word for text in outline.strings for word in re.findall(r"\w+", text.lower())}
    if not classic_only(outline, game):
        return ""
    unknown = [gesture for gesture in game.moves if gesture not in words and gesture not in CLASSIC]
    return f"the source never mentions {' or '.join(unknown[:2])}" if unknown else ""


def start(copy: Copy) -> Bot:
    kind = copy.entry_point()
    check_call(kind, f"{copy.entry}()", (), copy.params)
    player = kind(**copy.params)
    if learn := getattr(player, "learn", None):
        check_call(learn, f"{copy.entry}.learn(my_move, their_move)", (None, None), {})

    def move(view: Any) -> object:
        if view.round and learn:
            learn(view.mine[-1], view.theirs[-1])
        return player.move()

    return Bot({"move": move}, copy.entry)


CONVENTION = Convention("Udacity", recognise, start, sits_out)
