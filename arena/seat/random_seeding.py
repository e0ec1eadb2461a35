"""Making the generators that bots reach for, other than `view.rng`, repeatable too."""

import os
import random
import sys
from types import ModuleType
from typing import Any

_BOUND = [name for name in random.__all__ if isinstance(getattr(getattr(random, name), "__self__", 0), random.Random)]


class _Reseedable(random.Random):
    def seed(self, a: Any = None, version: int = 2) -> None:
        """With no argument, `seed()` draws on this generator instead of the system."""
        super().seed(self.getrandbits(128) if a is None else a, version)


def private_random(seed: int) -> ModuleType:
    """A `random` module for one copy of a bot, so that it draws the same numbers alone or in lockstep."""
    module, generator = ModuleType("random"), _Reseedable(seed)
    vars(module).update(vars(random), **{name: getattr(generator, name) for name in _BOUND})
    return module


def seed_process(seed: int) -> None:
    """Seed the process's global generators, and the entropy from which unseeded ones start."""
    entropy = random.Random(seed)
    seed_from = random.Random.seed

    def seed_instance(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_from(self, entropy.getrandbits(128) if a is None else a, version)

    # `secrets`, `SystemRandom` and numpy's unseeded generators all read one of these two.
    vars(os)["urandom"] = vars(random)["_urandom"] = entropy.randbytes
    setattr(random.Random, "seed", seed_instance)  # noqa: B010
    random.seed(entropy.getrandbits(128))
    if legacy := sys.modules.get("numpy.random"):
        legacy.seed(entropy.getrandbits(32))
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(entropy.getrandbits(63))
