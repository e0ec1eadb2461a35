"""A bot that is given as one file, and what it needs from the folder around it."""

import os
import re
from pathlib import Path

from arena.entrants import file_trees, freezing, sources
from arena.entrants.file_sets import FileSet
from arena.entrants.sources import Source

_BELOW = re.compile(r"(?:\./)?((?:\w[^/\\:\0]*/)*\w[^/\\:\0]*)")
"""A path that stays within the folder, and passes through nothing hidden."""
_NEVER_DATA = re.compile(r"(?i)\.(db|db-wal|zip)$")
"""A league, a results folder or a class's submissions may be there too."""


def read(path: Path, entry: str = "") -> tuple[FileSet, Source]:
    """The file, the modules that it imports and the data files that they name. Nothing else in its folder is read."""
    tree = {path.name: file_trees.on_disk(path)}

    def find(name: str) -> Source | None:
        if os.path.isfile(path.parent / name):
            tree[name] = file_trees.on_disk(path.parent / name)
        return file_set.source(name)

    file_set = FileSet(tree)
    main = sources.read(path.name, tree[path.name], entry)
    for module in (main, *freezing.helpers_of(main, find)):
        if module.problem:
            continue
        for text in module.outline().strings:
            if (name := path_below(text)) and is_data(path.parent, name):
                tree[name] = file_trees.on_disk(path.parent / name)
    return file_set, main


def path_below(text: str) -> str:
    """The relative path that a string spells, or nothing."""
    if len(text) < 260 and (found := _BELOW.fullmatch(text)):
        return found[1]
    return ""


def is_data(folder: Path, name: str) -> bool:
    if "." not in name or sources.is_source(name) or _NEVER_DATA.search(name) or not os.path.isfile(folder / name):
        return False
    return (folder / name).resolve().is_relative_to(folder.resolve())
