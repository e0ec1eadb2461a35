"""The arena's own convention: `move(view)`, `choose(view)`, or one class with those methods."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from arena.formats.convention import Bot, BotError, Confidence, Convention, Copy, Recognition, check_call
from arena.formats.outline import Outline, Signature

FUNCTIONS = ("move", "choose")
_VIEW_FIELDS = {"theirs", "mine", "rng", "gestures", "counters", "payoff", "symbols", "opponent", "round"}


def _takes_view(function: Signature | None) -> bool:
    return function is not None and function.required <= 1 <= len(function.names)


def _uses_view(function: Signature | None) -> bool:
    if function is None or not _takes_view(function):
        return False
    return "view" in function.names[0].lower().split("_") or bool(function.fields_read(0) & _VIEW_FIELDS)


def bot_classes(outline: Outline) -> list[str]:
    return [c for c in outline.classes if any(_takes_view(outline.methods(c).get(f)) for f in FUNCTIONS)]


def recognise(outline: Outline, entry: str) -> Recognition | None:
    """Functions come before classes, since a class beside them is usually their helper."""
    classes = bot_classes(outline)
    if entry:
        named = entry in FUNCTIONS and _takes_view(outline.functions.get(entry))
        sure = named or entry in classes or _uses_view(outline.functions.get(entry))
        return Recognition((entry,), Confidence.SURE if sure else Confidence.POSSIBLE)
    if functions := [outline.functions[f] for f in FUNCTIONS if _takes_view(outline.functions.get(f))]:
        return Recognition(("",), _confidence(functions))
    if (outline.bound - outline.functions.keys()) & set(FUNCTIONS):
        # Imported or built at run time, such as `move = make_bot(3)`.
        return Recognition(("",), Confidence.POSSIBLE)
    if classes:
        methods = [m for c in classes for f in FUNCTIONS if (m := outline.methods(c).get(f))]
        return Recognition(outline.leaves(classes), _confidence(methods))
    return None


def _confidence(functions: list[Signature]) -> Confidence:
    return Confidence.SURE if any(map(_uses_view, functions)) else Confidence.POSSIBLE


def start(copy: Copy) -> Bot:
    """Run the file and pick out its functions."""
    if copy.entry:
        return bot_from_object(copy.entry_point(), copy.entry, copy.params)
    namespace = copy.run()
    functions = {name: namespace[name] for name in FUNCTIONS if callable(namespace.get(name))}
    if not functions:
        raise BotError("running the file defines neither move(view) nor choose(view)")
    return Bot(_with_params(functions, copy.params), " and ".join(functions))


def bot_from_object(player: Any, name: str, params: dict[str, Any]) -> Bot:
    """The bot in a class, an object or a function. A function with a name of its own plays any game."""
    if isinstance(player.func if isinstance(player, partial) else player, type):
        check_call(player, f"{name}()", (), params)
        player = player(**params)
        params = {}
    functions = {f: getattr(player, f) for f in FUNCTIONS if callable(getattr(player, f, None))}
    if not functions and not callable(player):
        raise BotError(f"{name} is not a function, and has no move or choose method")
    if not functions:
        roles = [name] if name in FUNCTIONS else FUNCTIONS
        functions = dict.fromkeys(roles, player)
    return Bot(_with_params(functions, params), name)


def _with_params(functions: dict[str, Any], params: dict[str, Any]) -> dict[str, Callable[[Any], object]]:
    """Hand each function the parameters that it names; one that none of them names is a mistake."""
    named = {name: inspect.signature(f).parameters if params else () for name, f in functions.items()}
    unclaimed = {key: value for key, value in params.items() if not any(key in n for n in named.values())}
    ready = {}
    for name, function in functions.items():
        own = {key: value for key, value in params.items() if key in named[name]}
        check_call(function, f"{name}(view)", (None,), own | unclaimed)
        ready[name] = partial(function, **own, **unclaimed) if own or unclaimed else function
    return ready


CONVENTION = Convention("native", recognise, start, players=lambda outline: FUNCTIONS)
