"""Leaving root for a user who owns no files. An autograder starts as root, and its bots must not."""

import ctypes
import os
import struct
import sys

from arena.sandbox.linux import syscalls

NOBODY = 65534

_CAPABILITIES_VERSION_3 = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2


def can_leave_root() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


def become_nobody(own_folder: str, may_read_anywhere: bool = False) -> None:
    """Python may be in root's own folder. `may_read_anywhere` allows for that, and is only safe under Landlock."""
    if sys.platform == "linux":
        os.chown(own_folder, NOBODY, NOBODY)
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        if may_read_anywhere:
            syscalls.keep_capabilities()
        os.setresuid(NOBODY, NOBODY, NOBODY)
        if may_read_anywhere:
            _keep_only(_CAP_DAC_READ_SEARCH)


def seat_as_nobody(scratch: str, under_landlock: bool, is_python: bool) -> None:
    """Raises `PermissionError` if a bot could not then import Python's library, or reach its own folder."""
    # The folders between the temporary folder and the seat's own are the arena's, and root's alone.
    folder = os.path.dirname(scratch)
    while not os.stat(folder).st_mode & 0o001 and os.path.dirname(folder) != folder and _is_the_arenas(folder):
        os.chmod(folder, 0o711)
        folder = os.path.dirname(folder)
    become_nobody(scratch, may_read_anywhere=under_landlock)
    syscalls.die_with_parent()  # Linux forgets this when the user changes.
    pythons_library = [os.path.dirname(os.__file__)] if is_python else []
    for needed in (*pythons_library, scratch):
        try:
            os.listdir(needed)
        except PermissionError:
            raise PermissionError(f"bots run as the user nobody, who can't read {needed}") from None


def _is_the_arenas(folder: str) -> bool:
    return any(os.path.basename(each).startswith("arena-") for each in (folder, os.path.dirname(folder)))


def _keep_only(capability: int) -> None:
    """Or none at all, where a container has taken that one away already."""
    capset = ctypes.CDLL(None, use_errno=True).capset
    header = struct.pack("Ii", _CAPABILITIES_VERSION_3, 0)
    for kept in (capability, 0):
        effective_and_permitted = struct.pack("6I", kept, kept, 0, 0, 0, 0)
        if capset(header, effective_and_permitted) == 0:
            return
    raise OSError(ctypes.get_errno(), "capset failed")
