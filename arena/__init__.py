"""Bot tournaments for Rock-Paper-Scissors-Lizard-Spock and Penney's game.

The names below, `arena.plots` and `arena.testing` are the public interface; every other module may change.
Each loads on first use, because every bot's process imports this package.
"""

from arena.version import __version__ as __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena.analysis.results import Results
    from arena.api.comparisons import compare
    from arena.api.environments import env, parallel_env
    from arena.api.installed import bots
    from arena.api.match_tables import standings
    from arena.api.odds import odds, simulate
    from arena.api.populations import evolve, metrics
    from arena.api.sweeps import sweep
    from arena.api.tournaments import load, run
    from arena.errors import ArenaError, InputError
    from arena.games.hand import HandGame
    from arena.games.hand.view import HandView
    from arena.games.penney.view import CallingView
    from arena.plugins import hookimpl
    from arena.season_of_folders import season

__all__ = [
    "ArenaError", "CallingView", "HandGame", "HandView", "InputError", "Results", "bots", "compare", "env",
    "evolve", "hookimpl", "load", "metrics", "odds", "parallel_env", "run", "season", "simulate", "standings", "sweep",
]  # fmt: skip

_MODULES = ("plots", "testing")
_HOMES = {
    "analysis.results": ("Results",),
    "api.tournaments": ("load", "run"),
    "api.odds": ("odds", "simulate"),
    "errors": ("ArenaError", "InputError"),
    "games.hand": ("HandGame",),
    "api.comparisons": ("compare",),
    "api.environments": ("env", "parallel_env"),
    "api.installed": ("bots",),
    "api.match_tables": ("standings",),
    "api.populations": ("evolve", "metrics"),
    "api.sweeps": ("sweep",),
    "season_of_folders": ("season",),
    "plugins": ("hookimpl",),
    "games.hand.view": ("HandView",),
    "games.penney.view": ("CallingView",),
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name in _MODULES:
        return import_module(f"arena.{name}")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"arena.{home}"), name)
    raise AttributeError(f"module 'arena' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_MODULES, "__version__"]
