"""Measuring and removing a scratch folder, whatever a bot has made of it."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress

from arena.sandbox.limits import MEGABYTE, SCRATCH_BYTES, SCRATCH_FILES


def overfull(folder: str, arenas_own: int = 0, unlisted_bytes: int = 0) -> bool:
    """Whether the folder holds more than a bot is allowed, or hides what it holds. `arenas_own` entries are free."""
    pending = [folder]
    files = -arenas_own
    size = unlisted_bytes
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    files += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if files > SCRATCH_FILES or size > SCRATCH_BYTES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            return error.errno not in (errno.EMFILE, errno.ENFILE, errno.ENOMEM)  # These are the machine's.
    return size > SCRATCH_BYTES


def ran_out_of_room(folder: str, complained: bool) -> bool:
    """Whether a full disk may have refused a write that was within the bot's limits. A bot's word is not enough."""
    with suppress(OSError):
        if not complained and not os.listdir(folder):
            return False
        space = shutil.disk_usage(folder)
        if not space.total or overfull(folder):
            return False
        needed = SCRATCH_BYTES if complained else MEGABYTE // 16
        return _out_of_inodes(folder) or space.free < needed
    return False


def _out_of_inodes(folder: str) -> bool:
    if hasattr(os, "statvfs"):
        disk = os.statvfs(folder)
        return bool(disk.f_files) and not disk.f_favail
    return False


def no_room() -> str:
    return f"the disk that holds {tempfile.gettempdir()} is full; make room there, or set TMPDIR to another folder"


def remove(folder: str) -> None:
    """Remove a folder that may be locked against its owner, or nested too deeply for `shutil.rmtree`."""
    with suppress(OSError):
        while entries := list(os.scandir(folder)):
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    _flatten_folder(entry.path, folder)
                else:
                    os.unlink(entry.path)
        os.rmdir(folder)


def _flatten_folder(inner: str, folder: str) -> None:
    """Move what an inner folder holds up to the top, which keeps every path short."""
    os.chmod(inner, 0o700)
    for entry in list(os.scandir(inner)):
        if entry.is_dir(follow_symlinks=False):
            os.chmod(entry.path, 0o700)
        os.rename(entry.path, os.path.join(folder, os.urandom(8).hex()))
    os.rmdir(inner)
