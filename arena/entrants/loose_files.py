"""A bot that is given as one file, and what it needs from the folder around it."""

import os
import posixpath
import re
from pathlib import Path

from arena.entrants import file_trees, freezing, sources
from arena.entrants.file_sets import FileSet
from arena.entrants.file_trees import Tree
from arena.entrants.programs import CODE_ENDINGS, ProgramSet
from arena.entrants.sources import Source
from arena.languages import LANGUAGES, language_of

_BELOW = re.compile(r"(?:\./)?((?:\w[^/\\:\0]*/)*\w[^/\\:\0]*)")
"""A path that stays within the folder, and passes through nothing hidden."""
_SCRIPT_ENDINGS = tuple(ending for each in LANGUAGES.values() if not each.products for ending in each.endings)
_NEVER_DATA = re.compile(r"(?i)\.(db|db-wal|zip)$")
"""A league, a results folder or a class's submissions may be there too."""


def read(path: Path, entry: str = "") -> tuple[FileSet, Source]:
    """The file, the modules that it imports and the data files that they name. Nothing else in its folder is read."""
    if language_of(path.name):
        return _program(path)
    tree = {path.name: file_trees.on_disk(path)}

    def find(name: str) -> Source | None:
        if os.path.isfile(path.parent / name):
            tree[name] = file_trees.on_disk(path.parent / name)
        return file_set.source(name)

    file_set = FileSet(tree)
    main = sources.read(path.name, tree[path.name], entry)
    tree |= _data_named([main, *freezing.helpers_of(main, find)], path.parent)
    return file_set, main


def _program(path: Path) -> tuple[FileSet, Source]:
    """The same for a program in another language."""
    beside = [each for each in path.parent.iterdir() if each.name.lower().endswith(CODE_ENDINGS) and each.is_file()]
    offered = ProgramSet({each.name: file_trees.on_disk(each) for each in beside}, own=False)
    main = offered.source(path.name)
    assert main
    modules = [main, *offered.used_by_name(main)]
    tree = {module.path: offered.tree[module.path] for module in modules}
    file_set = ProgramSet(tree, own=True)
    while modules:
        named = _data_named(modules, path.parent)
        # A script may name another in a folder below. Any other code is no data, and may be a classmate's.
        scripts = [name for name in named.keys() - tree.keys() if "/" in name and name.endswith(_SCRIPT_ENDINGS)]
        tree |= {
            name: file for name, file in named.items() if name in scripts or not name.lower().endswith(CODE_ENDINGS)
        }
        modules = [source for name in scripts if (source := file_set.source(name))]
    return file_set, main


def _data_named(modules: list[Source], folder: Path) -> Tree:
    names = []
    for module in (module for module in modules if not module.problem):
        own = [path_below(text) for text in module.strings()]
        names += own
        if not module.is_python:
            names += [posixpath.join(posixpath.dirname(module.path), name) for name in own if name]
    return {name: file_trees.on_disk(folder / name) for name in names if name and is_data(folder, name)}


def path_below(text: str) -> str:
    """The relative path that a string spells, or nothing."""
    if len(text) < 260 and (found := _BELOW.fullmatch(text)):
        return found[1]
    return ""


def is_data(folder: Path, name: str) -> bool:
    if "." not in name or sources.is_source(name) or _NEVER_DATA.search(name) or not os.path.isfile(folder / name):
        return False
    return (folder / name).resolve().is_relative_to(folder.resolve())
