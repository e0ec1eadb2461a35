"""The files in a folder or a zip, without the clutter. Nothing is unpacked to disk, and no link is followed."""

import io
import os
import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

MOST_FILES = 50_000
MOST_BYTES = 1 << 30
LARGEST_FILE = 16 << 20

_CLUTTER = re.compile(
    r"(^|/)(\.[^/]*|__MACOSX|__pycache__|site-packages|node_modules|venv|Thumbs\.db|desktop\.ini|~\$[^/]*)(/|$)",
    re.IGNORECASE,
)
_NOT_SUBMITTED = ("pyvenv.cfg", "arena.db")
"""Files that mark a virtual environment and a results folder, unless a student's code lies beside them."""
_CODE = (".py", ".ipynb")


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

    def read(self) -> bytes:
        if self.size > LARGEST_FILE:
            raise Unreadable(f"is larger than the limit of {LARGEST_FILE >> 20} MB")
        try:
            return self._read()
        except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
            raise Unreadable(f"can't be read: {getattr(error, 'strerror', None) or error}") from None


Tree = dict[str, File]
"""Files by their relative paths, with `/` between folders. An empty folder is a path that ends in `/`."""

_EMPTY = File("", 0, bytes)


def on_disk(path: Path) -> File:
    return File(str(path), path.stat().st_size, path.read_bytes)


def of_folder(folder: Path) -> Tree:
    tree: Tree = {}
    for parent, folders, names in os.walk(folder, onerror=partial(_refuse_if_top, folder)):
        here = Path(parent)
        folders[:] = [name for name in folders if _worth_entering(here / name)]
        tree |= {_normal((here / name).relative_to(folder).as_posix()) + "/": _EMPTY for name in folders}
        for path in (here / name for name in names if not _CLUTTER.search(name)):
            # The organiser may link bots into the folder; a link in a student's own could point anywhere.
            if path.is_file() and (here == folder or not path.is_symlink()):
                tree[_normal(path.relative_to(folder).as_posix())] = on_disk(path)
        if len(tree) > MOST_FILES:
            raise Unreadable(f"holds more than {MOST_FILES:,} files")
    return dict(sorted(tree.items()))


def _refuse_if_top(folder: Path, error: OSError) -> None:
    """A locked folder further down reads as empty, and so costs only its own student."""
    if Path(error.filename) == folder:
        raise Unreadable(f"can't be read: {error.strerror}")


def _worth_entering(folder: Path) -> bool:
    if _CLUTTER.search(folder.name):
        return False
    marked = any(os.path.exists(folder / name) for name in _NOT_SUBMITTED)
    return not marked or any(path.suffix in _CODE for path in folder.glob("*"))


class _ZipOnDisk(io.FileIO):
    """`zipfile` reads an archive's whole list of files at once, and that must not fill the memory."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > LARGEST_FILE + 1:
            raise Unreadable(f"holds more than {MOST_FILES:,} files")
        return super().read(size)

    def __del__(self) -> None:
        self.close()


def of_zip(source: Path | bytes, place: str) -> Tree:
    """The limits are checked against the sizes that the archive declares, which reading then enforces."""
    try:
        if isinstance(source, Path) and source.stat().st_size > MOST_BYTES:
            raise Unreadable(f"is larger than the limit of {MOST_BYTES >> 20:,} MB")
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else _ZipOnDisk(source))
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
        raise Unreadable(f"is not a zip that can be read: {error}") from None
    members = archive.infolist()
    if len(members) > MOST_FILES:
        raise Unreadable(f"holds {len(members):,} files, and the limit is {MOST_FILES:,}")
    if (total := sum(member.file_size for member in members)) > MOST_BYTES:
        raise Unreadable(f"unpacks to {total >> 20:,} MB, and the limit is {MOST_BYTES >> 20:,} MB")
    named = {_member_path(member): member for member in members}
    marked = {p.removesuffix(name) for p in named for name in _NOT_SUBMITTED if p.endswith(f"/{name}")}
    skipped = tuple(marked - {p[: p.rfind("/") + 1] for p in named if p.endswith(_CODE)})
    tree: Tree = {}
    for path, member in named.items():
        if not path or path.startswith(skipped):
            continue
        if (clutter := _CLUTTER.search(path)) or stat.S_ISLNK(member.external_attr >> 16):
            # A student who sent nothing else must still be accounted for.
            folder = path[: clutter.start()] if clutter else path.rpartition("/")[0]
            if folder:
                tree[f"{folder}/"] = _EMPTY
        else:
            garbled = _true_name(member) is None
            tree[path] = File(f"{place}/{path}", member.file_size, partial(_unpack, archive, member), garbled)
    return dict(sorted(tree.items()))


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Never more than the declared size, which `zipfile` can hold to only for these two methods."""
    if member.flag_bits & 1:
        raise Unreadable("is locked with a password; zip it again without one")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("is compressed in an unusual way; zip it again with the standard method, deflate")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _true_name(member: zipfile.ZipInfo) -> str | None:
    """The name, if the zip holds it in Unicode."""
    name, extra = member.orig_filename, member.extra
    if member.flag_bits & 0x800:
        return name
    raw = name.encode("cp437")
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        # Info-ZIP's Unicode Path field has a version, the old name's checksum and the name (APPNOTE, 4.6.9).
        if kind == 0x7075 and size > 5 and extra[4:9] == struct.pack("<BL", 1, zlib.crc32(raw)):
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    with suppress(UnicodeError):
        return raw.decode()  # macOS and others write UTF-8 names without saying so
    return None


def _member_path(member: zipfile.ZipInfo) -> str:
    if (name := _true_name(member)) is None:
        # In East Asian encodings, the second byte of a letter can be that of a backslash.
        follows = "" if "/" in member.orig_filename else r"(?=[^\0-\x7f]|[._ \\])"
        name = re.sub(rf"(?<=[^\0-\x7f])\\{follows}", "\N{FULLWIDTH REVERSE SOLIDUS}", member.orig_filename)
    name = name.partition("\0")[0].replace("\\", "/")
    if name != "/" and (re.match(r"/|[A-Za-z]:", name) or ".." in name.split("/")):
        raise Unreadable(f'holds "{name}", which points outside the archive')
    parts = [part for part in name.split("/") if part not in ("", ".")]
    return _normal("/".join(parts)) + ("/" if parts and name.endswith("/") else "")


def _normal(path: str) -> str:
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


def with_zips_opened(tree: Tree) -> Tree:
    """One student's files, with each zip among them replaced by a folder of what it holds."""
    opened: Tree = {}
    for path, file in tree.items():
        if not path.lower().endswith(".zip"):
            opened[path] = file
            continue
        try:
            opened |= {f"{path[:-4]}/{name}": inner for name, inner in of_zip(file.read(), file.place).items()}
        except Unreadable as error:
            raise Unreadable(f"{path} {error}") from None
    return opened
