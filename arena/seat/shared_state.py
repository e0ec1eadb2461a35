"""Noticing that copies of a bot, playing in one process, have changed something that they all can see.

It catches accidents, not cheats. To be quick, it looks only at what the bot's source names.
"""

import _thread
import os
import pickle
import re
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice
from types import ModuleType

from arena.records import Program
from arena.seat.random_seeding import Generators, global_generators

_WORD = re.compile(rb"[A-Za-z_]\w*")
_COMPILED = {"ctypes", "cffi", "pyspiel"}
"""What these keep is out of Python's sight."""
_DEPTH = 4
_MOST_MEMBERS = 200
_Contents = dict[object, object]


class SharedState:
    """`roots` are things that the copies share without importing them, and `folder` is their scratch folder."""

    def __init__(self, program: Program, roots: Mapping[str, object], folder: str, process: Generators) -> None:
        sources = [text for _, text in program.modules or program.files]
        self._words = {word.decode() for text in sources for word in set(_WORD.findall(text))}
        self._roots = {**roots, **{name: sys.modules[name] for name in sorted(self._words) if name in sys.modules}}
        self._libraries = {"arena", *(name.partition(".")[0] for name in program.libraries)}
        self._folder, self._process = folder, process
        self._files, self._generators = dict(_files_in(folder)), self._generator_states()
        self._objects: dict[str, _Contents] = {}

    def note_objects(self) -> None:
        """Call this after the first copy has loaded, since all may set up a module in the same way."""
        self._objects = self._survey()

    def change(self) -> str:
        """What has changed, to follow "it", or nothing."""
        if compiled := _COMPILED & self._roots.keys():
            return f"uses {min(compiled)}, whose state can't be kept apart"
        if _thread._count():
            return "keeps a thread running"
        if dict(_files_in(self._folder)) != self._files:
            return "writes files"
        if self._generator_states() != self._generators:
            return "draws random numbers, in a library or a thread, from a generator that can't be kept apart"
        for name, now in self._survey().items():
            if (before := self._objects.get(name, now)) != now:
                key = next(key for key in (*now, *before) if now.get(key, self) != before.get(key, self))
                return f"changes {name}{f'.{key}' if isinstance(key, str) else ''}, which is outside its own files"
        return ""

    def _generator_states(self) -> object:
        states = [get() for get, _ in global_generators()]
        return self._process.entropy.getstate(), states[0], pickle.dumps(states[1:])

    def _survey(self) -> dict[str, _Contents]:
        """The contents of everything within a few attributes of the roots, by dotted name."""
        found: dict[str, _Contents] = {}
        seen, pending = set(), deque((name, root, False) for name, root in self._roots.items())
        while pending:
            name, thing, whole = pending.popleft()
            if id(thing) in seen or name.count(".") >= _DEPTH:
                continue
            seen.add(id(thing))
            if isinstance(thing, ModuleType):
                # A library that the arena doesn't know may keep state under any name.
                top = thing.__name__.partition(".")[0]
                whole = top not in sys.stdlib_module_names and top not in self._libraries
            elif isinstance(thing, type):
                whole = whole and thing.__module__.partition(".")[0] == name.partition(".")[0]
            parts = self._attributes(thing, whole)
            # A package gains its submodules as attributes when they are first used.
            found[name] = {key: _identity(part) for key, part in parts.items() if not isinstance(part, ModuleType)}
            found[name] |= enumerate(map(_identity, _members(thing)))
            pending += ((f"{name}.{key}", part, whole) for key, part in parts.items())
        return found

    def _attributes(self, thing: object, whole: bool) -> dict[str, object]:
        own = getattr(thing, "__dict__", {})
        keys = [key for key in own if key[:2] != "__"] if whole else own.keys() & self._words
        return {key: own[key] for key in sorted(keys)}


def _members(thing: object) -> list[object]:
    if isinstance(thing, dict | type(os.environ)):
        return [len(thing), *islice(thing.values(), _MOST_MEMBERS)]
    return [len(thing), *islice(thing, _MOST_MEMBERS)] if isinstance(thing, list | set | deque | bytearray) else []


def _identity(thing: object) -> object:
    return thing if type(thing) in (str, int, float) else id(thing)


def _files_in(folder: str) -> Iterator[tuple[str, tuple[int, int]]]:
    for entry in list(os.scandir(folder)):
        yield entry.path, ((status := entry.stat()).st_size, status.st_mtime_ns)
        if entry.is_dir():
            yield from _files_in(entry.path)
