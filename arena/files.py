"""Reading and writing users' files: within a size limit, as TOML, and whole or not at all."""

import io
import os
import re
import stat
import tomllib
import zipfile
from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.text import decode

_USERS_OWN_KEYS = ("params", "opponents", "by_hand")
_NETWORK_DISK = "nfs|cifs|smb|afp|webdav|9p|drvfs|virtiofs|vboxsf|fuse.sshfs|afs|ceph|lustre"
_UNIX = 3
"""In a zip, the system whose file permissions it records."""
_DEEPEST_KEY = 16
_MOST_KEYS = 100_000
_WORD = r"""(?>[ \t]*)(?>[\w-]+|"(?>(?:[^"\\\n]+|\\.)*)"|'[^'\n]*')(?>[ \t]*)"""
_KEY = re.compile(rf"(?m)(?:^(?>[ \t]*)\[?\[?|[{{,])((?>(?:{_WORD}\.)*){_WORD})")


def read_bytes(path: Path, largest: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(largest + 1)
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}") from None
    if len(content) > largest:
        raise InputError(f"{path} is larger than the limit of {largest >> 20} MB")
    return content


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, making its folder if need be. Raises `OSError`."""
    draft = path.parent / f".{path.name}.{os.getpid()}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def zipped(content: Mapping[str, bytes], executable: Container[str] = ()) -> bytes:
    """A zip of these files. It holds no dates, so the same files give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in content.items():
            member = zipfile.ZipInfo(name)
            member.create_system = _UNIX
            member.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def on_a_network(folder: Path) -> bool:
    """Whether the folder is on another machine's disk, or on one that a virtual machine shares with its host."""
    import psutil

    place = folder.resolve()
    disks = [disk for disk in psutil.disk_partitions(all=True) if place.is_relative_to(disk.mountpoint)]
    disk = max(reversed(disks), key=lambda disk: len(disk.mountpoint), default=None)
    if disk and (re.match(_NETWORK_DISK, disk.fstype) or "remote" in disk.opts.split(",")):
        return True
    return place.drive.startswith("\\\\")


def parse_toml(content: bytes, source: str) -> dict[str, Any]:
    """Keys may be in any case, with hyphens or underscores. `source` is the file's name in messages."""
    text = decode(content, source)
    _check_keys(text, source)
    try:
        return _plain_keys(tomllib.loads(text), source)
    except (ValueError, RecursionError) as error:
        advice = ""
        if re.search("[\u201c\u201d\u2018\u2019]", text):
            advice = '; use straight quotes (") instead of curly ones'
        elif "\\" in text:
            advice = "; write paths with / instead of \\"
        raise InputError(f"{source} is not valid TOML: {error}{advice}") from None


def _check_keys(text: str, source: str) -> None:
    """The memory that `tomllib` needs grows with the square of the number of dots in a key."""
    dots = 0
    for key in _KEY.finditer(text):
        depth = len(re.findall(_WORD, key[1]))
        if depth > _DEEPEST_KEY:
            line = text.count("\n", 0, key.start()) + 1
            raise InputError(f"{source}, line {line}: a key has more than the limit of {_DEEPEST_KEY} dotted parts")
        dots += depth - 1
    if dots > _MOST_KEYS:
        raise InputError(f"{source} has more than the limit of {_MOST_KEYS:,} dots in its keys")


def _plain_keys(table: dict[str, Any], source: str) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key in plain:
            raise InputError(f'{source}: "{key}" is set twice')
        if isinstance(value, list):
            value = [_plain_keys(item, source) if isinstance(item, dict) else item for item in value]
        elif isinstance(value, dict) and key not in _USERS_OWN_KEYS:
            value = _plain_keys(value, source)
        plain[key] = value
    return plain


def cache_folder() -> Path:
    """Where the arena keeps what it has built or fetched, and could again."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("ARENA_CACHE") or user_cache_path("rpsls-arena", appauthor=False)).absolute()
