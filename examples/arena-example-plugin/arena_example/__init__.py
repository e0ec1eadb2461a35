"""The hooks. This module is imported by the arena itself, so it names its bots and doesn't import them."""

import arena


@arena.hookimpl
def arena_bots() -> dict[str, str]:
    return {"contrarian": "arena_example.contrarian"}


@arena.hookimpl
def arena_games() -> dict[str, arena.HandGame]:
    rules = ["bear mauls ninja", "ninja disarms hunter", "hunter shoots bear"]
    return {"bear-hunter-ninja": arena.HandGame.from_rules("bear-hunter-ninja", rules)}
