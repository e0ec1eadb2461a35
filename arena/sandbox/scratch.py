"""Measuring and removing a scratch folder, whatever a bot has made of it."""

import os
from contextlib import suppress

from arena.sandbox.limits import SCRATCH_BYTES, SCRATCH_FILES


def overfull(folder: str) -> bool:
    """Whether the folder holds more than a bot is allowed, or hides what it holds."""
    pending, files, size = [folder], 0, 0
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    files, size = files + 1, size + entry.stat(follow_symlinks=False).st_size
                    if files > SCRATCH_FILES or size > SCRATCH_BYTES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False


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
