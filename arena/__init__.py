"""Bot tournaments for Rock-Paper-Scissors-Lizard-Spock and Penney's game.

The names below, `arena.plots` and `arena.testing` are the public interface; every other module may change.
Each loads on first use, because every bot's process imports this package.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena.analysis.results import Results
    from arena.api.comparisons import compare, metrics
    from arena.api.odds import odds, simulate
    from arena.api.tournaments import load, run
    from arena.errors import ArenaError, InputError
    from arena.games.hand import HandGame
    from arena.plugins import hookimpl
    from arena.seat.views import CallingView, HandView

__all__ = [
    "ArenaError", "CallingView", "HandGame", "HandView", "InputError", "Results", "compare", "hookimpl", "load",
    "metrics", "odds", "run", "simulate",
]  # fmt: skip

_MODULES = ("plots", "testing")
_HOMES = {
    "analysis.results": ("Results",),
    "api.tournaments": ("load", "run"),
    "api.odds": ("odds", "simulate"),
    "errors": ("ArenaError", "InputError"),
    "games.hand": ("HandGame",),
    "api.comparisons": ("compare", "metrics"),
    "plugins": ("hookimpl",),
    "seat.views": ("CallingView", "HandView"),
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
    return [*__all__, *_MODULES]
