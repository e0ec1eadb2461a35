"""Making the generators that bots reach for, other than `view.rng`, repeatable too.

A bot that has a process to itself draws on the process's generators, seeded for its match. Where copies share a
process, each has `Generators` of its own with the same seeds, and a call is routed to the copy that is on the stack.
"""

import os
import random
import sys
from collections.abc import Callable, Container
from contextlib import ExitStack
from functools import cached_property
from operator import attrgetter
from types import FrameType, ModuleType
from typing import Any

OWN_GENERATORS = "__generators__"
"""The built-in name under which a copy's code holds its `Generators`."""

SEEDED_LIBRARIES = ("numpy.random", "torch")

_GENERATOR_METHODS = [
    name for name in random.__all__ if isinstance(getattr(getattr(random, name), "__self__", None), random.Random)
]
"""The functions of `random` that are really methods of its global generator."""
_UNPATCHED_SEED = random.Random.seed


class _Reseedable(random.Random):
    def seed(self, a: Any = None, version: int = 2) -> None:
        """With no argument, `seed()` draws on this generator instead of the system."""
        super().seed(self.getrandbits(128) if a is None else a, version)


def private_random(seed: int) -> ModuleType:
    """A `random` module for a copy's main file, which is faster than routing each call."""
    module = ModuleType("random")
    generator = _Reseedable(seed)
    own_methods = {name: getattr(generator, name) for name in _GENERATOR_METHODS}
    vars(module).update(vars(random), **own_methods)
    return module


class Generators:
    """For one match: the global generators of `random` and the libraries, and the entropy that unseeded ones take."""

    def __init__(self, seed: int, libraries: Container[str]) -> None:
        self._seed = seed
        self._libraries = libraries

    @cached_property
    def _drawn(self) -> tuple[random.Random, int, int | None, int | None]:
        """The entropy, and the seeds of `random`, numpy and torch, which are its first draws. Most copies need none."""
        entropy = random.Random(self._seed + 1)
        python_seed = entropy.getrandbits(128)
        numpy_seed = entropy.getrandbits(32) if "numpy.random" in self._libraries else None
        torch_seed = entropy.getrandbits(63) if "torch" in self._libraries else None
        return entropy, python_seed, numpy_seed, torch_seed

    @property
    def entropy(self) -> random.Random:
        entropy, _, _, _ = self._drawn
        return entropy

    @cached_property
    def python(self) -> random.Random:
        _, python_seed, _, _ = self._drawn
        return random.Random(python_seed)

    @cached_property
    def numpy(self) -> Any:
        numpy = sys.modules["numpy.random"]
        # Given a seed directly, RandomState would first draw on the entropy.
        generator = numpy.RandomState(numpy.MT19937(0))
        _, python_seed, numpy_seed, _ = self._drawn
        generator.seed(python_seed % 2**32 if numpy_seed is None else numpy_seed)
        return generator

    def seed_globals(self) -> None:
        _, python_seed, numpy_seed, torch_seed = self._drawn
        random.Random.seed(vars(random)["_inst"], python_seed)
        if numpy_seed is not None and "numpy.random" in sys.modules:
            sys.modules["numpy.random.mtrand"]._rand.seed(numpy_seed)
        if torch_seed is not None and "torch" in sys.modules:
            sys.modules["torch"].default_generator.manual_seed(torch_seed)

    def take_over_process(self) -> None:
        """Make these the process's generators, for good."""
        entropy = self.entropy

        def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
            _UNPATCHED_SEED(self, entropy.getrandbits(128) if a is None else a, version)

        # `secrets`, `SystemRandom` and numpy's unseeded generators all read one of these two.
        vars(os)["urandom"] = vars(random)["_urandom"] = entropy.randbytes
        setattr(random.Random, "seed", seed)  # noqa: B010
        random.seed = vars(random)["_inst"].seed
        self.seed_globals()


def global_generators() -> list[tuple[Callable[[], Any], Callable[[Any], object]]]:
    """How to get and set the state of each global generator that is loaded."""
    found: list[Any] = [(random.getstate, random.setstate)]
    if numpy := sys.modules.get("numpy.random"):
        found.append((numpy.get_state, numpy.set_state))
    if torch := sys.modules.get("torch"):
        found.append((lambda: torch.get_rng_state().numpy(), lambda state: torch.set_rng_state(torch.tensor(state))))
    return found


def route_to_copies(undo: ExitStack) -> None:
    """Until `undo` is closed, a copy that calls on a global generator gets its own. Other callers notice nothing."""

    def patch(owner: object, name: str, value: object) -> None:
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        own = _calling_copy() if a is None else None
        shared_seed(self, own.entropy.getrandbits(128) if own else a, version)

    shared_seed = random.Random.seed
    patch(random.Random, "seed", seed)
    for module, name in ((os, "urandom"), (random, "_urandom")):
        patch(module, name, _Routed(getattr(module, name), "entropy", "randbytes").call)
    for name in _GENERATOR_METHODS:
        patch(random, name, _Routed(getattr(random, name), "python", name).call)
    if numpy := sys.modules.get("numpy.random"):
        for name in vars(numpy.RandomState).keys() & set(numpy.__all__):
            patch(numpy, name, _Routed(getattr(numpy, name), "numpy", name).call)


class _Routed:
    """`call` replaces a method of a global generator, and uses the calling copy's generator if there is one.

    It is a bound method, like the one that it replaces, so that a bot can still keep it as an attribute of a class.
    """

    def __init__(self, shared: Callable[..., Any], generator: str, method: str) -> None:
        self._shared_method = shared
        self._own_method_in = attrgetter(f"{generator}.{method}")

    def call(self, /, *arguments: Any, **keywords: Any) -> Any:
        generators = _calling_copy()
        method = self._own_method_in(generators) if generators else self._shared_method
        return method(*arguments, **keywords)


def _calling_copy() -> Generators | None:
    """The generators of the innermost copy on the stack, or None if no copy is running."""
    frame: FrameType | None = sys._getframe(1).f_back
    while frame and OWN_GENERATORS not in frame.f_builtins:
        frame = frame.f_back
    return frame.f_builtins[OWN_GENERATORS] if frame else None
