"""The hooks by which an installed package adds bots and games, and what those packages offer."""

import json
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib.metadata import entry_points
from typing import Any

import pluggy

from arena.games import Game, built_in
from arena.games.catalogue import why_unplayable
from arena.records import Notice

GROUP = "arena"
SHIPPED = ("house", "puzzles", "roshambo")
"""The plugins that come with the arena."""

hookimpl = pluggy.HookimplMarker(GROUP)
_hookspec = pluggy.HookspecMarker(GROUP)


class _Hooks:
    @_hookspec
    def arena_bots(self) -> None:
        """Return a dict from each bot's name to its "module" or "module:Name", or a pair of that and its params."""

    @_hookspec
    def arena_missing(self) -> None:
        """Return what has to be installed before this plugin's bots can play, or None if nothing does."""

    @_hookspec
    def arena_games(self) -> None:
        """Return a dict from each game's name to a `HandGame`, or to the "module:Name" of one."""


@dataclass(frozen=True)
class PluginBot:
    plugin: str
    target: str
    params: str = "{}"
    """Keyword arguments for the target, as JSON."""
    missing: str = ""
    """What has to be installed before it can play."""


@dataclass(frozen=True)
class Installed:
    """All that the installed plugins offer, and a warning for each thing that had to be left out."""

    bots: dict[str, PluginBot] = field(default_factory=dict)
    games: dict[str, Game] = field(default_factory=dict)
    warnings: list[Notice] = field(default_factory=list)
    unready: dict[str, PluginBot] = field(default_factory=dict)
    """Bots that lack an optional dependency. They are mentioned only to someone who asks for them."""
    refused_games: dict[str, str] = field(default_factory=dict)
    """Why each can't be played."""


def discover() -> Installed:
    """Ask every plugin for its bots and games. The house keeps its names, and no two plugins may share one."""
    installed = Installed()
    for point in sorted(entry_points(group=GROUP), key=lambda p: (p.name not in SHIPPED, p.name, p.value)):
        try:
            bots, games = _offers(point.name, point.load())
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            installed.warnings.append(Notice(f'plugin "{point.name}" ({point.value}) failed to load: {cause}'))
            continue
        taken = [name for name in bots if name in installed.bots or name in installed.unready]
        taken += [name for name in games if name in installed.games or _is_built_in(name)]
        for name in taken:
            installed.warnings.append(Notice(f'plugin "{point.name}" offers "{name}", but that name is taken'))
            _withdraw_if_contested(installed, name, point.name)
        installed.bots.update({name: bot for name, bot in bots.items() if name not in taken and not bot.missing})
        installed.unready.update({name: bot for name, bot in bots.items() if name not in taken and bot.missing})
        for name, game in games.items():
            if problem := why_unplayable(game):
                why = f'game "{name}" of plugin "{point.name}" {problem}'
                installed.refused_games[name] = why
                installed.warnings.append(Notice(why))
            elif name not in taken and name not in installed.refused_games:
                installed.games[name] = game
    return installed


def _withdraw_if_contested(installed: Installed, name: str, plugin: str) -> None:
    """Nothing shows which of two plugins a user means by one name."""
    first = installed.bots.get(name)
    if first and first.plugin not in SHIPPED:
        advice = f'only one plugin to offer it, but "{first.plugin}" and "{plugin}" both do; uninstall one'
        installed.unready[name] = replace(installed.bots.pop(name), missing=advice)
    if installed.games.pop(name, None):
        installed.refused_games[name] = f'"{plugin}" and another plugin both offer the game "{name}"; uninstall one'


def _offers(name: str, plugin: object) -> tuple[dict[str, PluginBot], dict[str, Game]]:
    # A manager for each plugin lets one fail without taking the others' answers with it.
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(_Hooks)
    manager.register(plugin)
    manager.check_pending()
    bots, games = _answer(manager.hook.arena_bots), _answer(manager.hook.arena_games)
    games = {n: pkgutil.resolve_name(game) if isinstance(game, str) else game for n, game in games.items()}
    if not all(isinstance(game, Game) for game in games.values()):
        raise TypeError("arena_games must give each game as an arena.HandGame")
    missing = str(next(iter(manager.hook.arena_missing()), ""))
    return {n: _bot(name, offer, missing) for n, offer in bots.items()}, games


def _bot(plugin: str, offer: object, missing: str) -> PluginBot:
    match offer:
        case str(target):
            return PluginBot(plugin, target, missing=missing)
        case (str(target), dict(params)):
            return PluginBot(plugin, target, json.dumps(params, sort_keys=True), missing)
    raise TypeError('arena_bots must give each bot as a string, "module" or "module:Name", or as (string, params)')


def _answer(hook: Callable[[], list[Any]]) -> dict[str, Any]:
    answer: object = next(iter(hook()), {})
    if not isinstance(answer, Mapping) or not all(isinstance(name, str) and name for name in answer):
        raise TypeError("a hook must return a dict whose keys are names")
    return dict(answer)


def _is_built_in(name: str) -> bool:
    try:
        return built_in(name) is not None
    except ValueError:
        return False
