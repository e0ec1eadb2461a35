"""A stand-in for the parts of `kaggle_environments` that bots import; the package is too large to require."""

import math
import random
import sys
from types import ModuleType
from typing import Any, NoReturn

from arena.formats.convention import BotError

PACKAGE = "kaggle_environments"


def get_score(left_move: int, right_move: int) -> float:
    """1, 0 or -1 for the left move, as the helper in Kaggle's package gives it."""
    gap = left_move - right_move
    return math.copysign(1, gap if gap % 2 else -gap) if gap else 0


def _runner(*arguments: object, **options: object) -> NoReturn:
    raise BotError('Kaggle\'s own runner is not available here; put this line under if __name__ == "__main__":')


# Bots often keep the imports of the notebook that they were tried in, without using them.
_CONTENTS: dict[str, dict[str, Any]] = {
    PACKAGE: {"make": _runner, "evaluate": _runner},
    f"{PACKAGE}.utils": {},
    f"{PACKAGE}.envs": {},
    f"{PACKAGE}.envs.rps": {},
    f"{PACKAGE}.envs.rps.utils": {"get_score": get_score, "math": math},
    f"{PACKAGE}.envs.rps.agents": {"get_score": get_score, "random": random},
}


def install_stand_in() -> None:
    """Make those imports work, unless this process already has the package."""
    if PACKAGE in sys.modules:
        return
    for name, contents in _CONTENTS.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(contents)
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], child, module)
