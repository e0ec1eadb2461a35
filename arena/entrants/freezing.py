"""Turning a recognised file, with the helpers and data it uses, into a `Program`."""

import posixpath
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from arena.entrants import notebook_bots
from arena.entrants.file_trees import Unreadable
from arena.entrants.sources import Source, players_of, recognise, stem
from arena.formats import CONVENTIONS, native, own_interface
from arena.formats.convention import Confidence, Recognition
from arena.formats.outline import Outline, last_name
from arena.records import Program
from arena.text import suggestion

LARGEST_BOT = 16 << 20

_LIBRARIES = ("numpy", "pandas", "scipy", "sklearn", "torch", "pyspiel")
_NEVER_A_HELPER = {*sys.stdlib_module_names, *_LIBRARIES, "arena"}
"""One student's random.py is not what the others mean by `import random`."""


def imported_paths(source: Source) -> Iterator[str]:
    """Every path, relative to the same root as the source's own, that its imports could mean."""
    home = posixpath.dirname(source.path)
    for name in sorted(source.imports):
        if name.partition(".")[0] in _NEVER_A_HELPER:
            continue
        level = len(name) - len(name.lstrip("."))
        parts = name[level:].split(".") if name[level:] else []
        above = [home, *(home.rsplit("/", n)[0] for n in range(1, home.count("/") + 1)), ""]
        # A relative import means one folder, and an absolute one could mean any from the source's own up to the root.
        bases = above[level - 1 : level] if level else list(dict.fromkeys(above))
        for base in bases:
            for depth in range(1, len(parts) + 1):
                module = posixpath.join(base, *parts[:depth])
                yield from (f"{module}.py", f"{module}/__init__.py")


def helpers_of(main: Source, find: Callable[[str], Source | None]) -> list[Source]:
    """The modules that a bot imports, directly or through one another."""
    found = {main.path: main}
    pending = [main]
    while pending:
        for path in imported_paths(pending.pop()):
            if path not in found and (helper := main.companions.get(posixpath.basename(path)) or find(path)):
                found[path] = replace(helper, path=path)
                pending.append(found[path])
    return list(found.values())[1:]


def freeze(
    main: Source, entry: str, helpers: Iterable[Source], data: Mapping[str, bytes], package: str = ""
) -> Program:
    """Raises `Unreadable`, with a reason for the author, unless the file holds exactly one player."""
    modules = [main, *helpers]
    if broken := next((module for module in modules if module.problem), None):
        raise Unreadable(broken.problem)
    names_a_file = entry and entry == stem(main.written_as) and entry not in main.outline().bound
    convention, player = _player(main, "" if names_a_file else entry, modules[1:])
    players = players_of(main.outline(), convention, player) if main.is_notebook else ()
    files = {module.path: module.text.encode(errors="replace") for module in modules} | dict(data)
    check_size(main, files)
    program = Program(
        main=main.path,
        files=tuple(sorted(files.items())),
        convention=convention,
        entry=player,
        package=package,
        players=players,
        cells=main.cells,
    )
    if why := notebook_bots.why_untrained(program):
        raise Unreadable(why)
    own_imports = running_code(program).imports if players else main.imports
    helper_imports = {name for helper in modules[1:] for name in helper.imports}
    return replace(program, libraries=large_libraries({*own_imports, *helper_imports}))


def check_size(main: Source, files: Mapping[str, bytes]) -> None:
    if sum(map(len, files.values())) > LARGEST_BOT:
        raise Unreadable(f"{main.path} and its files are larger than the limit of {LARGEST_BOT >> 20} MB")


def running_code(program: Program) -> Outline:
    """The main file, without the parts of a notebook that are skipped."""
    if program.players:
        return Outline.of(notebook_bots.needed_code(program).tree())
    return Outline(program.source.decode())


def _player(main: Source, entry: str, helpers: list[Source]) -> tuple[str, str]:
    outline = main.outline()
    if entry and entry not in outline.bound:
        names = [*outline.functions, *outline.classes]
        advice = suggestion(entry, names, f"it defines {', '.join(names) or 'nothing'}")
        raise Unreadable(f'{main.path} has no "{entry}"{advice}')
    fit = recognise(outline, entry) if entry else main.fit or inherited(outline, helpers)
    if fit is None:
        raise Unreadable(f"{main.path} holds no bot; {_what_is_missing(outline)}")
    convention, seen = fit
    if len(seen.players) > 1:
        example = f"{posixpath.basename(main.path)}:{seen.players[-1]}"
        advice = f"keep only one, or name one as in {example}"
        raise Unreadable(f"{main.path} holds several players ({', '.join(seen.players)}); {advice}")
    player = seen.players[0]
    is_run_whole = not (main.is_notebook and players_of(outline, convention, player))
    if not player and is_run_whole and (why := CONVENTIONS[convention].refusal(outline)):
        raise Unreadable(f"{main.path}: {why}")
    return convention, player


def inherited(outline: Outline, helpers: list[Source]) -> tuple[str, Recognition] | None:
    """The classes that have no move method of their own, but extend a bot's class from another file."""
    parents = {name for helper in helpers for name in native.bot_classes(helper.outline())}
    heirs = [name for name, node in outline.classes.items() if parents.intersection(map(last_name, node.bases))]
    return (native.CONVENTION.name, Recognition(tuple(heirs), Confidence.POSSIBLE)) if heirs else None


def _what_is_missing(outline: Outline) -> str:
    for name, function in outline.functions.items():
        where = f"{name} on line {function.node.lineno}"
        if name == "move" and "my_history" in function.names:
            return f"{where} must take two arguments, as in move(my_history, their_history)"
        if name in ("move", "choose") and function.names[:1] == ("view",):
            return f"{where} is given only the view, so its other parameters need defaults"
        if name in ("move", "choose"):
            mistake = f"{where} must take one argument, as in {name}(view)"
            return "; or, ".join(filter(None, [mistake, own_interface.advice(outline)]))
        if name.lower() in ("move", "choose"):
            return f'{where} must be spelled "{name.lower()}"'
        if name == "player" and function.required > 1:
            return f"{where} is given only the previous play, so its other parameters need defaults"
    if takers := [name for name, function in outline.functions.items() if function.names[:1] == ("view",)]:
        return f"if {takers[-1]} is the function that plays, call it move or choose"
    if movers := [name for name in outline.classes if "move" in outline.methods(name)]:
        mistake = f"{movers[-1]}.move must take (self, view) or only (self), and can't ask for input()"
        return "; or, ".join(filter(None, [mistake, own_interface.advice(outline)]))
    return own_interface.advice(outline) or "define move(view) or choose(view)"


def large_libraries(imports: set[str]) -> tuple[str, ...]:
    large = {name.partition(".")[0] for name in imports} & set(_LIBRARIES)
    # These two load each part on demand, and a part can take a second.
    parts = {".".join(name.split(".")[:2]) for name in imports if name.startswith(("scipy.", "sklearn."))}
    # So does numpy its generators, which have to be there to be seeded.
    generators = ["numpy.random"] if large - {"pyspiel"} else []
    return (*generators, *sorted((large | parts) - {"numpy"}))
