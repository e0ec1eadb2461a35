"""The house bots: an ordinary plugin, in which every module is one bot."""

import pkgutil

import arena


@arena.hookimpl
def arena_bots() -> dict[str, str]:
    return {m.name.replace("_", "-"): f"{__name__}.{m.name}" for m in pkgutil.iter_modules(__path__)}
