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
from contextlib import suppress
from itertools import islice
from types import ModuleType

from arena.records import Program
from arena.seat.random_seeding import Generators, global_generators

_WORD = re.compile(rb"[A-Za-z_]\w*")
_COMPILED = {"ctypes", "cffi", "pyspiel"}
"""Libraries that keep their state in compiled code, where it can't be inspected."""
_DEPTH = 4
_MOST_MEMBERS = 200
_LOWEST_DESCRIPTORS = 10
_Contents = dict[object, object]


class SharedState:
    """`roots` are things that the copies share without importing them, and `folder` is their scratch folder."""

    def __init__(self, program: Program, roots: Mapping[str, object], folder: str, process: Generators) -> None:
        sources = [text for _, text in program.modules or program.files]
        self._words: set[str] = set()
        for text in sources:
            self._words.update(word.decode() for word in set(_WORD.findall(text)))
        named_modules = {name: sys.modules[name] for name in sorted(self._words) if name in sys.modules}
        self._roots = {**roots, **named_modules}
        self._libraries = {"arena", *(name.partition(".")[0] for name in program.libraries)}
        self._folder = folder
        self._process = process
        self._files = dict(_files_in(folder))
        self._folder_changed = os.stat(folder).st_mtime_ns
        self._open_files = _open_files()
        self._generators = self._generator_states()
        self._objects: dict[str, _Contents] = {}

    def note_objects(self) -> None:
        """Call this after the first copy has loaded, since all may set up a module in the same way."""
        self._objects = self._survey()

    def change(self) -> str:
        """What has changed, as the rest of a sentence that begins with "it"; or nothing."""
        if compiled := _COMPILED & self._roots.keys():
            return f"uses {min(compiled)}, whose state can't be kept apart"
        if _thread._count():
            return "keeps a thread running"
        if dict(_files_in(self._folder)) != self._files or os.stat(self._folder).st_mtime_ns != self._folder_changed:
            return "writes files"
        if _open_files() > self._open_files:
            return "keeps files open"
        if self._generator_states() != self._generators:
            return "draws random numbers, in a library or a thread, from a generator that can't be kept apart"
        for name, now in self._survey().items():
            before = self._objects.get(name, now)
            if before != now:
                key = _first_changed_key(before, now)
                place = f"{name}.{key}" if isinstance(key, str) else name
                return f"changes {place}, which is outside its own files"
        return ""

    def _generator_states(self) -> object:
        python_state, *library_states = [get_state() for get_state, _ in global_generators()]
        # The libraries' states hold arrays, which `==` can't compare as a whole.
        return self._process.entropy.getstate(), python_state, pickle.dumps(library_states)

    def _survey(self) -> dict[str, _Contents]:
        """The contents of everything within a few attributes of the roots, by dotted name."""
        found: dict[str, _Contents] = {}
        seen: set[int] = set()
        pending = deque((name, root, False) for name, root in self._roots.items())
        while pending:
            name, thing, every_attribute = pending.popleft()
            if id(thing) in seen or name.count(".") >= _DEPTH:
                continue
            seen.add(id(thing))
            if isinstance(thing, ModuleType):
                # A library that the arena doesn't know may keep state under any name.
                top = thing.__name__.partition(".")[0]
                every_attribute = top not in sys.stdlib_module_names and top not in self._libraries
            elif isinstance(thing, type) and every_attribute:
                every_attribute = thing.__module__.partition(".")[0] == name.partition(".")[0]
            parts = self._attributes(thing, every_attribute)
            # A package gains its submodules as attributes when they are first used.
            found[name] = {key: _identity(part) for key, part in parts.items() if not isinstance(part, ModuleType)}
            found[name] |= enumerate(map(_identity, _members(thing)))
            pending += ((f"{name}.{key}", part, every_attribute) for key, part in parts.items())
        return found

    def _attributes(self, thing: object, every_attribute: bool) -> dict[str, object]:
        """All of an object's ordinary attributes, or only those that the bot's source names."""
        own = getattr(thing, "__dict__", {})
        keys = [key for key in own if key[:2] != "__"] if every_attribute else own.keys() & self._words
        return {key: own[key] for key in sorted(keys)}


def _first_changed_key(before: _Contents, now: _Contents) -> object:
    absent = object()
    return next(key for key in (*now, *before) if now.get(key, absent) != before.get(key, absent))


def _members(thing: object) -> list[object]:
    """A container's size and its first members. Anything else has none."""
    if isinstance(thing, dict | type(os.environ)):
        return [len(thing), *islice(thing.values(), _MOST_MEMBERS)]
    if isinstance(thing, list | set | deque | bytearray):
        return [len(thing), *islice(thing, _MOST_MEMBERS)]
    return []


def _identity(thing: object) -> object:
    return thing if type(thing) in (str, int, float) else id(thing)


def _files_in(folder: str) -> Iterator[tuple[str, tuple[int, int]]]:
    for entry in list(os.scandir(folder)):
        status = entry.stat()
        yield entry.path, (status.st_size, status.st_mtime_ns)
        if entry.is_dir():
            yield from _files_in(entry.path)


def _open_files() -> int:
    """How many of the lowest descriptors are in use. A new file always gets the lowest that is free."""
    count = 0
    for descriptor in range(_LOWEST_DESCRIPTORS):
        with suppress(OSError):
            os.fstat(descriptor)
            count += 1
    return count
