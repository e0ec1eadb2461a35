"""What Linux can tell of another process's memory, beyond what it holds right now."""

import os
import re
from contextlib import suppress

from arena.sandbox.limits import SCRATCH_BYTES

_DELETED = " (deleted)"


def peak_address_space(pid: int) -> int:
    """The most bytes that it has ever had mapped, or 0 if it has ended."""
    with open(f"/proc/{pid}/status", "rb") as status:
        found = re.search(rb"VmPeak:\s*(\d+) kB", status.read())
    return int(found[1]) * 1024 if found else 0


def bytes_in_deleted_files(pid: int, folder: str, mapped_too: bool) -> int:
    """Those of a folder that the process keeps. They take room, which is memory on many systems' temporary disks.

    The size of a file that is only mapped can't be read, so it counts as the largest that a bot may write.
    """
    sizes: dict[int, int] = {}
    with suppress(OSError):
        for entry in list(os.scandir(f"/proc/{pid}/fd")):
            with suppress(OSError):
                if _was_in(folder, os.readlink(entry.path)):
                    status = entry.stat()
                    sizes[status.st_ino] = status.st_size
        if mapped_too:
            with open(f"/proc/{pid}/maps", errors="surrogateescape") as maps:
                lines = [line for line in maps.read().splitlines() if line.endswith(_DELETED)]
            for *_, inode, path in (line.split(maxsplit=5) for line in lines):
                if _was_in(folder, path):
                    sizes.setdefault(int(inode), SCRATCH_BYTES)
    return sum(sizes.values())


def _was_in(folder: str, path: str) -> bool:
    return path.endswith(_DELETED) and not path.startswith("/memfd:") and path.startswith(os.path.realpath(folder))
