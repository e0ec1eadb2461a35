"""The puzzles: opponents whose rule is public, and whose numbers are drawn afresh for each match.

They are a plugin of their own, so `house` does not stand for them. Marks that were given depend on how they play, so
never change one: add another.
"""

import pkgutil

import arena


@arena.hookimpl
def arena_bots() -> dict[str, str]:
    return {f"puzzle-{module.name}": f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__)}
