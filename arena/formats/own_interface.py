"""A strategy that fits no convention, such as `make_move(history)`, and the line that would make it a bot.

The line is only ever shown. What each parameter means is a guess from its name, which its author can check.
"""

import ast
import re
from dataclasses import dataclass

from arena.formats.convention import CLASSIC
from arena.formats.outline import Outline, Signature, all_nodes, last_name, words_in

_PLAYING = {
    "act", "action", "bot", "choice", "choose", "decide", "gesture", "move", "pick", "play", "player", "select",
    "strategy", "throw", "turn",
}  # fmt: skip
_NOT_PLAYING = {"check", "game", "main", "match", "plot", "print", "score", "simulate", "test", "valid", "winner"}
_LEARNING = {"learn", "observe", "record", "remember", "update"}
_OWN = {"me", "mine", "my", "our", "own"}
_THEIRS = {"enemy", "opp", "opponent", "opponents", "other", "rival", "their", "theirs", "them"}
_MANY = {"actions", "choices", "hist", "history", "mine", "moves", "past", "plays", "theirs", "throws"}
_ONE = {"action", "choice", "last", "move", "play", "prev", "previous", "throw"}
_ROUND = {"moment", "round", "step", "t", "turn"}
_PENNEY_CALL = re.compile(r"[HT]{1,9}")


@dataclass(frozen=True)
class Strategy:
    name: str
    function: Signature
    owner: str = ""
    """Its class, if it is a method."""


def strategy_in(outline: Outline) -> Strategy | None:
    """The function or method that seems to choose a move: the last such that is no other's helper."""
    every = [
        Strategy(name, method, owner) for owner in outline.classes for name, method in outline.methods(owner).items()
    ]
    every += [Strategy(name, function) for name, function in outline.functions.items()]
    found = [strategy for strategy in every if _chooses_a_move(strategy)]
    helpers = {name for strategy in found for name in _names_called(strategy.function) - {strategy.name}}
    outermost = [strategy for strategy in found if strategy.name not in helpers] or found
    well_named = [strategy for strategy in outermost if words_in(strategy.name) & _PLAYING] or outermost
    return well_named[-1] if well_named else None


def advice(outline: Outline) -> str:
    """How to make a bot of the file's strategy, or nothing if it has none. It is one line, and ends with the code."""
    strategy = strategy_in(outline)
    if strategy is None:
        return ""
    calls_coins = any(map(_PENNEY_CALL.fullmatch, outline.strings)) and not _names_a_gesture(outline.strings)
    entry = "choose" if calls_coins else "move"
    steps = []
    name = strategy.name
    if name == entry and not strategy.owner:
        name = "my_strategy"
        steps.append(f"rename it {name}")
    arguments = _arguments(strategy.function, calls_coins)
    if strategy.owner:
        code = _for_a_method(outline, strategy, entry, arguments)
    else:
        code = f"def {entry}(view): return {name}({arguments})"
    returned = 'a call such as "HHT"' if calls_coins else 'a name such as "rock"'
    steps.append(f"have it return {returned}")
    gaps = ", with what it needs in place of each ..." if "..." in code else ""
    shown = f"{strategy.owner}.{strategy.name}" if strategy.owner else strategy.name
    return f"if {shown} is your strategy, {', '.join(steps)}, and add this line at the end of the file{gaps}: {code}"


def _for_a_method(outline: Outline, strategy: Strategy, entry: str, arguments: str) -> str:
    """The object is a default argument, so that it lasts for the match."""
    methods = outline.methods(strategy.owner)
    needed = methods["__init__"].required if "__init__" in methods else 0
    made = f"{strategy.owner}({', '.join(['...'] * needed)})"
    learning = ""
    for name, method in methods.items():
        if words_in(name) & _LEARNING and name not in _names_called(strategy.function) | {strategy.name}:
            last_round = _arguments(method, calls_coins=False).replace(" if view.theirs else None", "")
            learning = f"view.theirs and own.{name}({last_round}); "
    return f"def {entry}(view, own={made}): {learning}return own.{strategy.name}({arguments})"


def _arguments(function: Signature, calls_coins: bool) -> str:
    return ", ".join(_argument(words_in(name), calls_coins) for name in function.names[: function.required])


def _argument(words: set[str], calls_coins: bool) -> str:
    """The part of the view that a parameter's name suggests."""
    moves = "view.mine" if words & _OWN else "view.theirs"
    if "view" in words:
        return "view"
    if words & _MANY:
        return moves
    if calls_coins and words & _THEIRS:
        return "view.opponent"
    if words & _ROUND:
        return "view.round"
    if words & _ONE:
        return f"{moves}[-1] if view.theirs else None"
    return moves if words & (_OWN | _THEIRS) else "..."


def _chooses_a_move(strategy: Strategy) -> bool:
    words = words_in(strategy.name)
    if not strategy.function.returns_a_value or words & _NOT_PLAYING or "input" in _names_called(strategy.function):
        return False
    returned = [
        node for each in all_nodes(strategy.function.node) if isinstance(each, ast.Return) for node in all_nodes(each)
    ]
    strings = {node.value for node in returned if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    return bool(words & _PLAYING) or _names_a_gesture(strings)


def _names_a_gesture(strings: set[str]) -> bool:
    return any(text.lower() in CLASSIC for text in strings)


def _names_called(function: Signature) -> set[str]:
    return {last_name(node.func) for node in all_nodes(function.node) if isinstance(node, ast.Call)}
