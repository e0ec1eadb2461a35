"""A bot that is a command, such as `{ command = ["./mybot", "--fast"] }`. The files that it names are frozen."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.entrants.file_sets import FoundBot
from arena.entrants.freezing import LARGEST_BOT
from arena.errors import InputError
from arena.files import read_bytes
from arena.languages import COMMAND
from arena.records import Origin, Program

_MAIN = "command"
"""The file that holds its words."""


@dataclass(frozen=True)
class BotCommand:
    words: Sequence[str]

    def __str__(self) -> str:
        return shlex.join(self.words)


def freeze(command: BotCommand, folder: Path, anywhere: bool) -> FoundBot:
    """Its paths are relative to `folder`. The files in its arguments may lie outside that if `anywhere`."""
    first, *arguments = command.words
    files: dict[str, bytes] = {}

    def frozen(word: str) -> str:
        path = (folder / word).resolve()
        inside = path.is_relative_to(folder.resolve())
        name = path.relative_to(folder.resolve()).as_posix() if inside else path.name
        files[name] = read_bytes(path, LARGEST_BOT)
        return f"./{name}"

    words = [frozen(first) if _is_its_own(first, folder) else first]
    for word in arguments:
        if not os.path.isfile(folder / word):
            words.append(word)
        elif anywhere or (folder / word).resolve().is_relative_to(folder.resolve()):
            words.append(frozen(word))
        else:
            raise InputError(f'the command "{command}" names {word}, which is outside its folder; copy that into it')
    if _MAIN in files or sum(map(len, files.values())) > LARGEST_BOT:
        most = f"{LARGEST_BOT >> 20} MB"
        raise InputError(f'the files of the command "{command}" must be under {most}, with none called "{_MAIN}"')
    name = Path(next(iter(files), first)).stem
    files[_MAIN] = shlex.join(words).encode()
    program = Program(_MAIN, tuple(sorted(files.items())), convention=COMMAND.name, language=COMMAND.name)
    return FoundBot((name, str(command)), Origin(f"<{command}>"), program)


def _is_its_own(word: str, folder: Path) -> bool:
    """Otherwise it is an installed program, such as ruby, which is run where it is."""
    if not os.path.dirname(word):
        return False
    path = folder / word
    if (os.path.isabs(word) and path.parent.name.lower() in ("bin", "scripts")) or _is_an_installed_exe(path, folder):
        return False
    if not os.path.isfile(path):
        raise InputError(f'there is no program "{path}"; build it first')
    if not os.access(path, os.X_OK):
        raise InputError(f"{path} is not a program that can be run; if it should be, try: chmod +x {path}")
    return True


def _is_an_installed_exe(path: Path, folder: Path) -> bool:
    """Windows keeps an installed program beside the libraries that it needs."""
    return path.suffix.lower() == ".exe" and not path.resolve().is_relative_to(folder.resolve())
