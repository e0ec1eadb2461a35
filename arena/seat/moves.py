"""Reading a move as people write it, wherever the meaning is certain."""

from enum import Enum

from arena.formats import IllegalMove
from arena.games import CallingGame, HandGame

_FORGOT = "does every path through the function end in a return?"
_SYMBOL_NAMES = {"HEADS": "H", "HEAD": "H", "TAILS": "T", "TAIL": "T", "RED": "R", "BLACK": "B"}


def read_gesture(returned: object, game: HandGame) -> str:
    """The gesture meant by a name in any case, or by an initial that only one gesture has."""
    unclear: list[str] = []
    for text in _readings(returned):
        word = " ".join(text.lower().split())
        if word in game.payoffs:
            return word
        meant = [gesture for gesture in game.gestures if word in (gesture[0], gesture.removesuffix("s"))]
        if len(meant) == 1:
            return meant[0]
        unclear = unclear or meant
    if unclear:
        raise IllegalMove(returned, f"that could mean {' or '.join(unclear[:4])}, so return the whole name")
    shown = ", ".join(game.gestures[:7]) + ", ..." * (len(game.gestures) > 7)
    raise IllegalMove(returned, _FORGOT if returned is None else f"a move is one of {shown}")


def read_call(returned: object, game: CallingGame, opponent: str | None) -> str:
    """The call meant by a string or a list of symbols."""
    for text in _readings(returned):
        words = text.upper().replace(",", " ").replace("-", " ").split()
        call = "".join(_SYMBOL_NAMES.get(word, word) for word in words)
        if call == opponent:
            raise IllegalMove(returned, "that repeats the opponent's call, which is in view.opponent")
        if len(call) == game.length and set(call) <= set(game.symbols):
            return call
    advice = f"a call is {game.length} of the symbols {' and '.join(game.symbols)}"
    raise IllegalMove(returned, _FORGOT if returned is None else advice)


def _readings(returned: object) -> list[str]:
    """The plain strings that a value could stand for, likeliest first."""
    if isinstance(returned, Enum):
        return [*_readings(returned.name), *_readings(returned.value)]
    if isinstance(returned, str):
        # This copies the characters out of a subclass without calling any of its methods.
        return [str.__getitem__(returned, slice(0, 200))]
    if isinstance(returned, list | tuple) and 0 < len(returned) <= 10:
        parts = [[] if isinstance(part, list | tuple) else _readings(part) for part in returned]
        return [" ".join(part[0] for part in parts)] if all(parts) else []
    if type(returned).__module__ == "numpy" and hasattr(returned, "tolist"):
        plain = returned.tolist()
        return _readings(plain) if isinstance(plain, str | list) else []
    return []
