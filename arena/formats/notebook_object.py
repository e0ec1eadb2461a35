"""A function, class or object handed to `arena.run`, frozen with cloudpickle.

The pickle only ever travels to the bot's process, from the session of the person who wrote the bot.
"""

import io
import pickle
import sys
from typing import Any

from arena.formats import native
from arena.formats.convention import Bot, Convention, Copy


class _Unpickler(pickle.Unpickler):
    """Supplies what `arena.entrants.python_objects` left out: generators for this match, and sets."""

    def __init__(self, copy: Copy) -> None:
        super().__init__(io.BytesIO(copy.source))
        self._random = copy.namespace["__builtins__"]["__import__"]("random")
        self._made: dict[int, object] = {}

    def find_class(self, module: str, name: str) -> Any:
        """A pickle is stored, so the arena's public names are found in whichever module they are now."""
        if module.startswith("arena.") and name in sys.modules["arena"].__all__:
            module = "arena"
        return super().find_class(module, name)

    def persistent_load(self, stand_in: Any) -> object:
        number, kind, members = stand_in
        if number not in self._made:
            self._made[number] = self._make(kind, members)
        return self._made[number]

    def _make(self, kind: str, members: list[object]) -> object:
        if kind in ("set", "frozenset"):
            return set(members) if kind == "set" else frozenset(members)
        if kind in ("random module", "global Random"):
            return self._random if kind == "random module" else self._random.random.__self__
        if kind == "Random":
            return self._random.Random(self._random.getrandbits(128))
        import numpy as np

        make = np.random.default_rng if kind == "Generator" else np.random.RandomState
        return make([self._random.getrandbits(32) for _ in range(4)])


def start(copy: Copy) -> Bot:
    """Each unpickling builds new globals and new classes, so every match starts afresh."""
    return native.bot_from_object(_Unpickler(copy).load(), copy.entry, copy.params)


CONVENTION = Convention("object", lambda outline, entry: None, start)
