"""Freezing a plugin's bot from its module's name, without importing the module."""

import ast
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from arena import plugins
from arena.entrants import file_trees, freezing, sources
from arena.entrants.file_trees import Unreadable
from arena.entrants.sources import Source
from arena.formats.outline import Outline
from arena.games import Game
from arena.records import Program


def freeze(target: str) -> Program:
    """The bot at "module" or "module:Name". Its own package's modules are frozen too, for its hash."""
    module, _, entry = target.partition(":")
    top = module.partition(".")[0]
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        spec = None
    homes = list(spec.submodule_search_locations or []) if spec else []

    def find(path: str) -> Source | None:
        first, _, rest = path.partition("/")
        places = [Path(home, rest) for home in homes] if first == top else []
        if spec and spec.origin and path == f"{top}.py" and not homes:
            places = [Path(spec.origin)]
        return next((_read(path, place, place.read_bytes()) for place in places if place.is_file()), None)

    base = module.replace(".", "/")
    if (main := find(f"{base}.py") or find(f"{base}/__init__.py")) is None:
        raise Unreadable(f'its plugin names the module "{module}", which has no Python source here')
    package = main.path.rpartition("/")[0].replace("/", ".")
    program = freezing.freeze(main, entry, freezing.helpers_of(main, find), {}, package)
    # The house bots take their lockstep trial in the tests, and not in every run.
    return replace(program, shareable=program.is_house)


@lru_cache(256)
def is_installed(program: Program) -> bool:
    """Whether a plugin on this machine offers this very code as a bot."""
    module = program.main.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    targets = [bot.target for bot in plugins.discover().bots.values() if bot.target.partition(":")[0] == module]
    for target in targets:
        with suppress(Unreadable):
            if freeze(target).code == program.code:
                return True
    return False


@lru_cache(256)
def _read(path: str, place: Path, content: bytes) -> Source:
    """Checks and gradings ask for the same house bots again and again, so each file's content is parsed once."""
    return sources.read(path, file_trees.File(str(place), len(content), lambda: content))


def functions_of(program: Program) -> tuple[str, ...]:
    """Which of `move` and `choose` its source defines."""
    outline = Outline(program.source.decode())
    return tuple(name for name in ("move", "choose") if name in (outline.methods(program.entry) or outline.bound))


def description(program: Program) -> str:
    """The first line of its docstring."""
    return (ast.get_docstring(Outline(program.source.decode()).tree) or "").partition("\n")[0]


def traits_needed(program: Program) -> dict[str, str]:
    """A house bot's `ONLY_WITH`, which maps a function to the trait that a game needs for it, such as "blind"."""
    if not program.is_house:
        return {}
    for node in ast.parse(program.source).body:
        match node:
            case ast.Assign([ast.Name("ONLY_WITH")], value):
                return dict(ast.literal_eval(value))
    return {}


def why_house_bot_sits_out(program: Program, game: Game) -> str:
    trait = traits_needed(program).get(game.function)
    return f"only plays {trait} Penney" if trait and trait not in game.traits else ""
