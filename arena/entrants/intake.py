"""From the bots that a user asks for to named, frozen entrants."""

import fnmatch
import glob
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from arena.entrants import (
    archives,
    clones,
    commands,
    discovery,
    file_trees,
    identical_bots,
    imported_bots,
    loose_files,
    parameters,
    plugin_bots,
    python_objects,
    sources,
    unused_files,
)
from arena.entrants.file_sets import FoundBot
from arena.entrants.file_trees import Unreadable
from arena.errors import InputError
from arena.languages import language_of
from arena.plugins import PluginBot, discover
from arena.records import Entrant, Notice, Origin, Rejection
from arena.text import printable, shorten, suggestion

LONGEST_NAME = 80


@dataclass(frozen=True)
class BotRequest:
    """`bot` is a name, a pattern, a path (relative to `base`), or a function or class."""

    bot: object
    name: str = ""
    params: Mapping[str, Any] = field(default_factory=dict)
    base: Path = Path()
    one_student: bool = False
    """Whether a folder or zip is known to be one submission."""
    from_file: bool = False
    """Whether a tournament file asks, which may be a stranger's."""
    without: Sequence[str] = ()
    """Names or patterns of bots to leave out."""


class Intake:
    """Collects requests, then names everything at once, since a name may depend on who else wants it."""

    def __init__(
        self, plugin_bots: Mapping[str, PluginBot], only_by_name: Set[str] = frozenset(), allow_imports: bool = False
    ) -> None:
        """`only_by_name` are installed bots that no pattern or plugin's name stands for."""
        self._plugin_bots, self._only_by_name = plugin_bots, only_by_name
        self._allow_imports = allow_imports
        self._found: dict[tuple[object, ...], FoundBot] = {}
        self._notices: list[Notice] = []
        self._excluded: dict[str, bool] = {}
        """Each pattern in a request's `without`, and whether it has matched."""

    def add(self, request: BotRequest) -> list[int]:
        """Take in what a request names, and give each bot's position in `name_entries`'s list."""
        found = self._find(request)
        request = replace(request, params={**python_objects.params_of(request.bot), **request.params})
        if len(found) != 1 and (request.name or request.params):
            raise InputError(f'"{request.bot}" is {len(found)} bots, so it can\'t be given a name or params')
        found = [_customised(bot, request) for bot in found]
        for pattern in request.without:
            kept = [bot for bot in found if not any(n == pattern or fnmatch.fnmatchcase(n, pattern) for n in bot.names)]
            self._excluded[pattern] = self._excluded.get(pattern, False) or len(kept) < len(found)
            found = kept
        keys = []
        for bot in found:
            digest = bot.program.digest if bot.program else None
            place = os.path.realpath(bot.origin.place)
            key = (place, bot.names[0], bot.origin.student_id, digest)
            keys.append(key)
            self._found.setdefault(key, bot)
        positions = {key: position for position, key in enumerate(self._found)}
        return [positions[key] for key in keys]

    def add_copy(self, position: int, number: int) -> int:
        """Enter a bot again, to play itself."""
        key, bot = list(self._found.items())[position]
        self._found.setdefault((*key, number), replace(bot, names=(f"{bot.names[0]} #{number}",)))
        return list(self._found).index((*key, number))

    def check_exclusions(self) -> None:
        if unused := [pattern for pattern, matched in self._excluded.items() if not matched]:
            advice = suggestion(unused[0], [bot.names[0] for bot in self._found.values()])
            raise InputError(f'"{unused[0]}" can\'t be left out, since it is not among the bots{advice}')

    def has_name(self, name: str, positions: list[int]) -> bool:
        """Whether one of these bots goes by this name."""
        found = list(self._found.values())
        return any(name in found[position].names for position in positions)

    def name_entries(self) -> tuple[list[Entrant | Rejection], list[Notice]]:
        """Every bot asked for, under a name of its own, and what the organiser should know of them."""
        found = list(self._found.values())
        entered = {os.path.realpath(bot.origin.place): bot.names[0] for bot in found if bot.program or bot.holds_player}
        entries: list[Entrant | Rejection] = []
        notices = list(dict.fromkeys(self._notices))
        shapes = {}
        for bot, name in zip(found, _names(found), strict=True):
            rival = next((entered[p] for p in map(os.path.realpath, bot.borrowed) if p in entered), "")
            if rival and not self._allow_imports:
                advice = "outside graded work and leagues, allow_imports (--allow-imports) permits that"
                entries.append(Rejection(name, f"it {imported_bots.imports_entrant(rival)}; {advice}", bot.origin))
            elif bot.program:
                entries.append(Entrant(name, replace(bot.program, imported_entrant=rival), bot.origin))
                shapes[name] = bot.shapes
                if bot.remark:
                    notices.append(Notice.remark(bot.remark, name))
            else:
                entries.append(Rejection(name, bot.reason, bot.origin))
        entrants = [entry for entry in entries if isinstance(entry, Entrant)]
        return entries, notices + identical_bots.notices(entrants, shapes) + imported_bots.notices(entrants)

    def _find(self, request: BotRequest) -> list[FoundBot]:
        bot, base = request.bot, request.base
        if isinstance(bot, commands.BotCommand):
            return [commands.freeze(bot, base, anywhere=not request.from_file)]
        if not isinstance(bot, str | os.PathLike):
            name = python_objects.name_of(bot)
            return [FoundBot((name,), Origin(f"<{name}>"), python_objects.freeze(bot))]
        spec = os.fspath(bot)
        known = self._plugin_bots
        if isinstance(bot, str) and (names := _named(spec, known)):
            return [_from_plugin(name, known[name]) for name in names if name == spec or name not in self._only_by_name]
        file, entry = spec, ""
        if (named := re.fullmatch(r"(.+):(\w+)", spec)) and not os.path.exists(base / spec):
            file, entry = named.groups()
        path = base / os.path.expanduser(file)
        if spec.strip() and os.path.exists(path):
            return self._from_path(path, entry, request.one_student)
        if matches := sorted(glob.glob(os.path.expanduser(file), root_dir=base)):
            return _without_helpers([found for match in matches for found in self._from_path(base / match, entry)])
        if re.search(r"[/\\.]", file):
            nearby = os.listdir(path.parent) if os.path.isdir(path.parent) else []
            raise InputError(f'there is no file or folder "{path}"' + suggestion(path.name, nearby))
        unready = discover().unready
        if names := _named(spec, unready):
            raise InputError(f'"{spec}" needs {unready[names[0]].missing}')
        nearby = [*known, *(name for name in os.listdir(base) if sources.is_source(name) or language_of(name))]
        raise InputError(f'unknown bot "{spec}"' + suggestion(spec, nearby, "`arena bots` lists them"))

    def _from_path(self, path: Path, entry: str, one_student: bool = False) -> list[FoundBot]:
        whole = Path(os.path.abspath(path))
        is_archive = path.is_file() and archives.is_archive(file_trees.on_disk(path))
        if not path.is_dir() and not is_archive:
            return [_from_file(path, whole.parent.name, entry)]
        if entry:
            raise InputError(f'":{entry}" picks a player from one file, and {path} is not one')
        label = sources.stem(whole.name)
        try:
            listing = file_trees.of_folder(path) if path.is_dir() else archives.of_archive(file_trees.on_disk(path))
            found = discovery.in_tree(listing.tree, label, str(path))
        except Unreadable as error:
            raise InputError(f"{path} {error}") from None
        if not found:
            raise InputError(f"{path} holds no file with a bot in it")
        if any(file.garbled for file in listing.tree.values()):
            advice = "unzip it on the machine that made it, or zip it again with UTF-8 names"
            self._notices.append(
                Notice(f"{whole.name} has names in an old encoding, so they may look garbled; {advice}")
            )
        if (one_student and len(found) > 1) or discovery.is_one_project(found, listing.tree, one_student):
            found = discovery.as_one_submission(found, listing.tree, label, str(path))
        self._notices += unused_files.notices(str(path), listing, found)
        return [clones.with_time_of_last_commit(bot, path) for bot in found] if path.is_dir() else found


def _named(spec: str, bots: Mapping[str, PluginBot]) -> list[str]:
    """The plugins' bots that a name, a pattern or a plugin's own name stands for."""
    names = [spec] if spec in bots else fnmatch.filter(bots, spec)
    return sorted(names or [name for name, bot in bots.items() if bot.plugin == spec])


def _without_helpers(found: list[FoundBot]) -> list[FoundBot]:
    """A pattern such as `*.py` also matches the modules that its bots import."""
    borrowed = {os.path.realpath(place) for bot in found for place in bot.borrowed}
    return [bot for bot in found if bot.holds_player or os.path.realpath(bot.origin.place) not in borrowed]


def _from_plugin(name: str, bot: PluginBot) -> FoundBot:
    origin = Origin(f"<plugin {bot.plugin}>", plugin=bot.plugin)
    try:
        return FoundBot((name,), origin, replace(plugin_bots.freeze(bot.target), params=bot.params))
    except Unreadable as error:
        return FoundBot((name,), origin, reason=str(error))


def _from_file(path: Path, folder: str, entry: str) -> FoundBot:
    if not path.is_file():
        raise InputError(f"{path} is not an ordinary file")
    file_set, main = loose_files.read(path, entry)
    names = discovery.file_names(path.name, folder)
    names = (names[0], f"{names[0]}:{entry}") if entry else names
    return file_set.freeze(main, names, Origin(str(path)), entry, own=True)


def _customised(bot: FoundBot, request: BotRequest) -> FoundBot:
    if request.params and bot.program:
        if not bot.program.is_python:
            raise InputError(f'"{request.bot}" is not Python, so it takes no params; give a command its arguments')
        given = parameters.plain(request.params, str(request.bot))
        folders = request.base, Path(bot.origin.place).parent
        program = parameters.with_params(bot.program, given, folders, anywhere=not request.from_file)
        bot = replace(bot, names=(parameters.label(bot.names[0], request.params),), program=program)
    return replace(bot, names=(request.name,)) if request.name else bot


def _names(found: list[FoundBot]) -> list[str]:
    """Bots that want one name all move on to their next choice; those with none left are numbered."""
    choices = [[shorten(printable(name.strip()), LONGEST_NAME) or "unnamed" for name in bot.names] for bot in found]
    while True:
        wanted = Counter(names[0] for names in choices)
        if not (movers := [names for names in choices if wanted[names[0]] > 1 and len(names) > 1]):
            break
        for names in movers:
            del names[0]
    given: dict[str, None] = {}
    for first, *_ in choices:
        name = first
        number = 1
        while name in given or (name != first and name in wanted):
            number += 1
            name = f"{first} #{number}"
        given[name] = None
    return list(given)
