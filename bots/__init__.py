"""The house bots: an ordinary plugin, in which every module but `puzzles` is one bot."""

import pkgutil

import arena


@arena.hookimpl
def arena_bots() -> dict[str, str]:
    modules = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "puzzles"]
    return {module.replace("_", "-"): f"{__name__}.{module}" for module in modules}
