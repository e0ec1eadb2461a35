"""What `arena assignment` last read and wrote, so that later edits to either folder can be noticed."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from arena.files import write_atomically
from arena.records import Notice

_RECORD = ".last-written.json"
"""In the teacher's folder. For "teacher" and for "students", it has each file's hash."""
_TEACHERS_KINDS = (".toml", ".py", ".txt")


def hash_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def record(teacher: Path, students_files: Mapping[str, bytes]) -> None:
    paths = [path for path in sorted(teacher.rglob("*")) if path.suffix in _TEACHERS_KINDS and path.is_file()]
    hashes = {
        "teacher": {path.relative_to(teacher).as_posix(): hash_of(path.read_bytes()) for path in paths},
        "students": {path: hash_of(content) for path, content in students_files.items()},
    }
    write_atomically(teacher / _RECORD, json.dumps(hashes).encode())


def hashes(teacher: Path, whose: str) -> dict[str, str]:
    """By path, for "teacher" or "students". There are none if the record is missing or damaged."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        return dict(json.loads((teacher / _RECORD).read_bytes())[whose])
    return {}


def edits_not_handed_out(teacher: Path) -> list[Notice]:
    """A warning, if this is an assignment's folder and its files have changed since the assignment was written."""
    then = hashes(teacher, "teacher")
    present = [name for name in then if (teacher / name).is_file()]
    edited = [name for name in present if hash_of((teacher / name).read_bytes()) != then[name]]
    if not edited:
        return []
    text = (
        f"{', '.join(edited)} changed after `arena assignment` last ran, so the handout and the autograder may give "
        "other marks than these; run it again. Results keep the game and limits that they were played with."
    )
    return [Notice(text)]
