"""The files in a zip or a tar. Nothing is unpacked to disk, and no link is followed."""

import bz2
import gzip
import io
import lzma
import posixpath
import re
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from arena.entrants.file_trees import (
    CLUTTER,
    CODE,
    EMPTY_FOLDER,
    LARGEST_FILE,
    MOST_BYTES,
    MOST_FILES,
    NOT_SUBMITTED,
    File,
    Listing,
    Tree,
    Unreadable,
    normal_path,
)

LARGEST_IN_MEMORY = 128 << 20
"""A tar is unpacked in memory, and so is a zip inside another archive."""
_NAMED_AS_ARCHIVE = re.compile(r"(?i)\.(zip|tar|tgz|tar\.(gz|bz2|xz))$")
_ZIP_MARK = b"PK\3\4"
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
"""By the bytes that a compressed file starts with."""
_END_OF_TAR = bytes(2 * tarfile.BLOCKSIZE)
_DAMAGE = (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, tarfile.TarError)
_CUT_SHORT = "it is cut short or damaged; download it or pack it again"


@dataclass(frozen=True)
class _Member:
    path: str
    file: File | None
    """None for a link or a device."""


def is_named_zip(path: str) -> bool:
    return path.lower().endswith(".zip")


def is_archive(file: File) -> bool:
    """Whether its bytes are those of a zip or a tar, or its name promises that they are."""
    if _NAMED_AS_ARCHIVE.search(file.place):
        return True
    if not (file.start.startswith((_ZIP_MARK, *_DECOMPRESSORS)) or _is_tar_header(file.start)):
        return False
    # Word files, spreadsheets and saved models are zips too, but hold no code.
    try:
        inside = of_archive(file).tree
    except Unreadable:
        return _is_tar_header(file.start)
    return any(path.lower().endswith(CODE) or _NAMED_AS_ARCHIVE.search(path) for path in inside)


def of_archive(file: File, largest: int = LARGEST_IN_MEMORY) -> Listing:
    """What a zip or tar holds. `largest` limits one that has to be read whole. Raises `Unreadable`."""
    is_tar = file.start.startswith(tuple(_DECOMPRESSORS)) or _is_tar_header(file.start)
    if not is_tar and (file.start.startswith(_ZIP_MARK) or is_named_zip(file.place)):
        members = _zip_members(file, largest)
    else:
        members = _tar_members(file.read(largest), file.place)
    return _listing(members, file.place)


def with_archives_opened(listing: Listing, wanted: Sequence[str]) -> tuple[Listing, dict[str, str]]:
    """One student's files, with each `wanted` archive replaced by a folder of what it holds.

    An archive that can't be opened stays as it is. The dict says why, by its path.
    """
    tree = dict(listing.tree)
    passed_over = list(listing.passed_over)
    problems = {}
    for path in wanted:
        try:
            if tree[path].size > LARGEST_FILE:
                raise Unreadable(f"is larger than the limit of {LARGEST_FILE >> 20} MB")
            inner = of_archive(tree[path])
        except Unreadable as error:
            problems[path] = f"{path} {error}"
            continue
        del tree[path]
        folder = posixpath.splitext(path)[0]
        if any(f"{folder}/{name}" in tree for name in inner.tree if not name.endswith("/")):
            folder = path
        tree |= {f"{folder}/{name}": each for name, each in inner.tree.items()}
        passed_over += inner.passed_over
    return Listing(tree, passed_over), problems


def _listing(members: Sequence[_Member], place: str) -> Listing:
    """Without the clutter, the links, and the folders that are virtual environments or results."""
    paths = [member.path for member in members]
    marked = {path.removesuffix(name) for path in paths for name in NOT_SUBMITTED if path.endswith(f"/{name}")}
    with_code = {path[: path.rfind("/") + 1] for path in paths if path.endswith(CODE)}
    not_submitted = tuple(sorted(marked - with_code))
    listing = Listing()
    for folder in not_submitted:
        listing.pass_over(folder, f"{place}/{folder}")
    tree: Tree = {}
    for member in members:
        path = member.path
        if not path or path.startswith(not_submitted):
            continue
        clutter = CLUTTER.search(path)
        if member.file and not clutter:
            if path in tree and not path.endswith("/"):
                listing.pass_over(path, f"{place}/{path} (an earlier file of the same name)")
            tree[path] = member.file
            continue
        listing.pass_over(path, f"{place}/{path[: clutter.end()] if clutter else path}")
        # A student who sent nothing else must still be rejected, so their folder is kept.
        if folder := path[: clutter.start()] if clutter else path.rpartition("/")[0]:
            tree[f"{folder}/"] = EMPTY_FOLDER
    listing.tree.update(sorted(tree.items()))
    return listing


def _check_limits(files: int, unpacked: int, most_bytes: int) -> None:
    if files > MOST_FILES:
        raise Unreadable(f"holds {files:,} files, and the limit is {MOST_FILES:,}")
    if unpacked > most_bytes:
        raise Unreadable(f"unpacks to {unpacked >> 20:,} MB, and the limit is {most_bytes >> 20:,} MB")


def _inside(name: str) -> str:
    """A member's path, with `/` between folders. One that points outside the archive is refused."""
    name = name.partition("\0")[0].replace("\\", "/")
    if name != "/" and (re.match(r"/|[A-Za-z]:", name) or ".." in name.split("/")):
        raise Unreadable(f'holds "{name}", which points outside the archive')
    parts = [part for part in name.split("/") if part not in ("", ".")]
    return normal_path("/".join(parts)) + ("/" if parts and name.endswith("/") else "")


def _is_tar_header(block: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(block[: tarfile.BLOCKSIZE], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def _decompressed(packed: bytes) -> bytes:
    """Up to one byte past the limit."""
    for mark, decompressor in _DECOMPRESSORS.items():
        if packed.startswith(mark) and not _is_tar_header(packed):
            unpacked: bytes = decompressor(io.BytesIO(packed)).read(LARGEST_IN_MEMORY + 1)
            return unpacked
    return packed


def _tar_members(packed: bytes, place: str) -> list[_Member]:
    try:
        unpacked = _decompressed(packed)
        if len(unpacked) > LARGEST_IN_MEMORY:
            raise Unreadable(f"unpacks to more than the limit of {LARGEST_IN_MEMORY >> 20} MB for a tar; use a zip")
        archive = tarfile.TarFile(fileobj=io.BytesIO(unpacked))
        entries = archive.getmembers()
        # `tarfile` takes a missing or damaged header for the end.
        is_whole = unpacked.startswith(_END_OF_TAR, archive.offset)
    except _DAMAGE:
        is_whole = False
    if not is_whole:
        raise Unreadable(f"is not a tar that can be read: {_CUT_SHORT}")
    _check_limits(len(entries), sum(entry.size for entry in entries), LARGEST_IN_MEMORY)
    members = []
    for entry in entries:
        path = _inside(f"{entry.name}/" if entry.isdir() else entry.name)
        is_plain = entry.isdir() or (entry.isfile() and not entry.issparse())
        file = File(f"{place}/{path}", entry.size, partial(_content, unpacked, entry))
        members.append(_Member(path, file if is_plain else None))
    return members


def _content(tar: bytes, member: tarfile.TarInfo) -> bytes:
    return tar[member.offset_data : member.offset_data + member.size]


class _ZipOnDisk(io.FileIO):
    """`zipfile` reads an archive's whole list of files at once, and that must not fill the memory."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > LARGEST_FILE + 1:
            raise Unreadable(f"holds more than {MOST_FILES:,} files")
        return super().read(size)

    def __del__(self) -> None:
        self.close()


def _zip_members(packed: File, largest: int) -> list[_Member]:
    """The limits are checked against the sizes that the archive declares, which reading then enforces."""
    if packed.size > MOST_BYTES:
        raise Unreadable(f"is larger than the limit of {MOST_BYTES >> 20:,} MB")
    try:
        archive = zipfile.ZipFile(_ZipOnDisk(packed.path) if packed.path else io.BytesIO(packed.read(largest)))
    except zipfile.BadZipFile:
        raise Unreadable(f"is not a zip that can be read: {_CUT_SHORT}") from None
    except (OSError, ValueError, NotImplementedError) as error:
        raise Unreadable(f"is not a zip that can be read: {error}") from None
    entries = archive.infolist()
    # In a zip that has lost its end, `zipfile` may find the end of another zip inside it.
    if packed.start.startswith(_ZIP_MARK) and all(entry.header_offset > 0 for entry in entries):
        raise Unreadable(f"is not a zip that can be read: {_CUT_SHORT}")
    _check_limits(len(entries), sum(entry.file_size for entry in entries), MOST_BYTES)
    members = []
    for entry in entries:
        path = _inside(_name_of(entry))
        garbled = _true_name(entry) is None
        file = File(f"{packed.place}/{path}", entry.file_size, partial(_unpack, archive, entry), garbled)
        members.append(_Member(path, None if stat.S_ISLNK(entry.external_attr >> 16) else file))
    return members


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


def _name_of(member: zipfile.ZipInfo) -> str:
    name = _true_name(member)
    if name is not None:
        return name
    # In East Asian encodings, the second byte of a letter can be that of a backslash.
    follows = "" if "/" in member.orig_filename else r"(?=[^\0-\x7f]|[._ \\])"
    return re.sub(rf"(?<=[^\0-\x7f])\\{follows}", "\N{FULLWIDTH REVERSE SOLIDUS}", member.orig_filename)
