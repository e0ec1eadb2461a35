"""The 43 bots of the International RoShamBo Programming Competitions, played from the `open-spiel` wheel."""

import sys
from importlib.util import find_spec

import arena
from arena.errors import missing_extra

# Listed here because asking OpenSpiel would load it at the start of every command.
NAMES = (
    "actr_lag2_decay", "adddriftbot2", "addshiftbot3", "antiflatbot", "antirotnbot", "biopic", "boom", "copybot",
    "debruijn81", "driftbot", "flatbot3", "foxtrotbot", "freqbot2", "granite", "greenberg", "halbot", "inocencio",
    "iocainebot", "marble", "markov5", "markovbails", "mixed_strategy", "mod1bot", "multibot", "peterbot",
    "phasenbott", "pibot", "piedra", "predbot", "r226bot", "randbot", "robertot", "rockbot", "rotatebot",
    "russrocker4", "shofar", "sunCrazybot", "sunNervebot", "sweetrock", "switchalot", "switchbot", "textbot",
    "zq_move",
)  # fmt: skip


@arena.hookimpl
def arena_bots() -> dict[str, tuple[str, dict[str, str]]]:
    return {f"roshambo-{name}": (f"{__name__}.competitor:Competitor", {"name": name}) for name in NAMES}


@arena.hookimpl
def arena_missing() -> str | None:
    if sys.platform == "win32":
        return "Linux, macOS or WSL2, since open-spiel has no RoShamBo bots on Windows"
    if not find_spec("pyspiel"):
        return missing_extra("roshambo")
    return None
