"""The hooks by which an installed package adds bots and games, and what those packages offer."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from typing import Any

import pluggy

from arena.games import Game, built_in
from arena.records import Notice

GROUP = "arena"

hookimpl = pluggy.HookimplMarker(GROUP)
_hookspec = pluggy.HookspecMarker(GROUP)


class _Hooks:
    @_hookspec
    def arena_bots(self) -> None:
        """Return a dict from each bot's name to its "module" or "module:Name"."""

    @_hookspec
    def arena_games(self) -> None:
        """Return a dict from each game's name to a `HandGame`, or to the "module:Name" of one."""


@dataclass(frozen=True)
class PluginBot:
    plugin: str
    target: str


@dataclass(frozen=True)
class Installed:
    """All that the installed plugins offer, and a warning for each thing that had to be left out."""

    bots: dict[str, PluginBot] = field(default_factory=dict)
    games: dict[str, Game] = field(default_factory=dict)
    warnings: list[Notice] = field(default_factory=list)


def discover() -> Installed:
    """Ask every plugin for its bots and games. The first claim to a name holds, and the house asks first."""
    installed = Installed()
    for point in sorted(entry_points(group=GROUP), key=lambda p: (p.value != "arena_house", p.name, p.value)):
        try:
            bots, games = _offers(point.load())
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            installed.warnings.append(Notice(f'plugin "{point.name}" ({point.value}) failed to load: {cause}'))
            continue
        taken = [name for name in bots if name in installed.bots]
        taken += [name for name in games if name in installed.games or _is_built_in(name)]
        for name in taken:
            text = f'plugin "{point.name}" offers "{name}", but that name is taken; the first is kept'
            installed.warnings.append(Notice(text))
        installed.bots.update({n: PluginBot(point.name, t) for n, t in bots.items() if n not in taken})
        installed.games.update({name: game for name, game in games.items() if name not in taken})
    return installed


def _offers(plugin: object) -> tuple[dict[str, str], dict[str, Game]]:
    # A manager for each plugin lets one fail without taking the others' answers with it.
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(_Hooks)
    manager.register(plugin)
    manager.check_pending()
    bots, games = _answer(manager.hook.arena_bots), _answer(manager.hook.arena_games)
    games = {n: pkgutil.resolve_name(game) if isinstance(game, str) else game for n, game in games.items()}
    if not all(isinstance(target, str) for target in bots.values()):
        raise TypeError('arena_bots must give each bot as a string, "module" or "module:Name"')
    if not all(isinstance(game, Game) for game in games.values()):
        raise TypeError("arena_games must give each game as an arena.HandGame")
    return bots, games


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
