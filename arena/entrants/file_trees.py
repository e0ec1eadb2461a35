"""The files in a folder, without the clutter. No link inside a student's folder is followed."""

import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from arena.languages import ENDINGS

MOST_FILES = 50_000
MOST_BYTES = 1 << 30
LARGEST_FILE = 16 << 20
_START = 512

CLUTTER = re.compile(
    r"(^|/)(\.[^/]*|__MACOSX|__pycache__|site-packages|node_modules|venv|Thumbs\.db|desktop\.ini|~\$[^/]*)(/|$)",
    re.IGNORECASE,
)
_LITTER = re.compile(
    r"(?i)(^|/)(\.DS_Store|\._[^/]*|\.git\w*|\.ipynb_checkpoints|\.\w+_cache|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)(/|$)"
)
"""The clutter that systems and tools leave, and that nobody means to hand in. It isn't worth naming."""
NOT_SUBMITTED = ("pyvenv.cfg", "arena.db")
"""Files that mark a virtual environment and a results folder, unless a student's code lies beside them."""
CODE = (".py", ".ipynb", *ENDINGS)


class Unreadable(Exception):
    """A file or archive can't be taken in; the message says why."""


@dataclass(frozen=True)
class File:
    place: str
    """Where a person would find it."""
    size: int
    _read: Callable[[], bytes]
    garbled: bool = False
    """Whether its name is in an old encoding that its zip doesn't name."""

    path: Path | None = None
    """Where it is on disk, unless it is in an archive."""

    def read(self, largest: int = LARGEST_FILE) -> bytes:
        if self.size > largest:
            raise Unreadable(f"is larger than the limit of {largest >> 20:,} MB")
        try:
            return self._read()
        except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
            raise Unreadable(f"can't be read: {getattr(error, 'strerror', None) or error}") from None

    @cached_property
    def start(self) -> bytes:
        """Enough of its first bytes to tell what kind of file it is; nothing if it can't be read."""
        try:
            if self.path is None:
                return self.read()[:_START]
            with self.path.open("rb") as file:
                return file.read(_START)
        except (Unreadable, OSError):
            return b""


Tree = dict[str, File]
"""Files by their relative paths, with `/` between folders. An empty folder is a path that ends in `/`."""

EMPTY_FOLDER = File("", 0, bytes)


def on_disk(path: Path) -> File:
    return File(str(path), path.stat().st_size, path.read_bytes, path=path)


@dataclass(frozen=True)
class Listing:
    """What a folder or an archive holds."""

    tree: Tree = field(default_factory=dict)
    passed_over: list[str] = field(default_factory=list)
    """The places of the hidden files, links, environments and results that are not in the tree."""

    def pass_over(self, path: str, place: str) -> None:
        if not _LITTER.search(path):
            self.passed_over.append(place)


def of_folder(folder: Path) -> Listing:
    listing = Listing()
    tree: Tree = {}
    for parent, folders, names in os.walk(folder, onerror=partial(_refuse_if_top, folder)):
        here = Path(parent)
        to_enter = {name for name in folders if _worth_entering(here / name)}
        for name in sorted([*folders, *names]):
            path = here / name
            relative = normal_path(path.relative_to(folder).as_posix())
            if name in to_enter:
                tree[f"{relative}/"] = EMPTY_FOLDER
            elif relative not in tree and _worth_reading(path, at_the_top=here == folder):
                tree[relative] = on_disk(path)
            else:
                listing.pass_over(relative, str(path))
        folders[:] = sorted(to_enter)
        if len(tree) > MOST_FILES:
            raise Unreadable(f"holds more than {MOST_FILES:,} files")
    listing.tree.update(sorted(tree.items()))
    return listing


def _worth_reading(path: Path, at_the_top: bool) -> bool:
    """The organiser may link bots into the folder; a link in a student's own could point anywhere."""
    return not CLUTTER.search(path.name) and path.is_file() and (at_the_top or not path.is_symlink())


def _refuse_if_top(folder: Path, error: OSError) -> None:
    """A locked folder further down reads as empty, and so costs only its own student."""
    if Path(error.filename) == folder:
        raise Unreadable(f"can't be read: {error.strerror}")


def _worth_entering(folder: Path) -> bool:
    if CLUTTER.search(folder.name):
        return False
    marked = any(os.path.exists(folder / name) for name in NOT_SUBMITTED)
    return not marked or any(path.suffix in CODE for path in folder.glob("*"))


def normal_path(path: str) -> str:
    """macOS stores accents apart from their letters, and Linux allows names that aren't text at all."""
    return unicodedata.normalize("NFC", path.encode(errors="replace").decode())


def below(tree: Tree, folder: str) -> Tree:
    """What one top-level folder holds."""
    prefix = f"{folder}/"
    return {
        path.removeprefix(prefix): file for path, file in tree.items() if path.startswith(prefix) and path != prefix
    }


def top_folders(tree: Tree) -> list[str]:
    return sorted({path.partition("/")[0] for path in tree if "/" in path})


def places(tree: Tree) -> frozenset[str]:
    """Where each of its files is, leaving out its folders."""
    return frozenset(file.place for path, file in tree.items() if not path.endswith("/"))
