"""The files that the grading commands read and write."""

import json
import os
from pathlib import Path
from typing import Any

from arena.classlists.encoding import LARGEST_SHEET
from arena.classlists.layout import ClassList
from arena.classlists.reading import read_class_list
from arena.errors import InputError
from arena.files import parse_toml, read_bytes, write_atomically
from arena.grading.rubric import LARGEST_RUBRIC, NAMED_RUBRICS, Rubric, read_rubric
from arena.tournament.settings_files import read_tournament


def rubric_at(path: str | None, credit: str = "") -> Rubric:
    """The rubric in a file, or the one that a tournament file names, or else the one of that name.

    `credit` stands in for a file's own, if it sets none.
    """
    if path is None or (path.lower() in NAMED_RUBRICS and not os.path.isfile(path)):
        return NAMED_RUBRICS[(path or "default").lower()]
    if "." not in path and not os.path.exists(path):
        raise InputError(f'there is no rubric "{path}"; give a TOML file, or one of {", ".join(NAMED_RUBRICS)}')
    content = read_bytes(Path(path), LARGEST_RUBRIC)
    if "rubric" in parse_toml(content, path):
        path = read_tournament(path).rubric
        if not os.path.isfile(path):
            return rubric_at(path)
        content = read_bytes(Path(path), LARGEST_RUBRIC)
    return read_rubric(content, path, Path(path).parent, credit)


def class_list_at(path: str, id_column: str) -> ClassList:
    """A gradebook, or a file of teams or overrides."""
    return read_class_list(read_bytes(Path(path), LARGEST_SHEET), path, id_column)


def check_target(out: Path, gradebook: Path) -> None:
    """Refuse, before any match is played, a place where the filled gradebook can't go."""
    if os.path.exists(out) and os.path.samefile(out, gradebook):
        raise InputError(f"{out} is the gradebook itself, which is never overwritten; choose another --out")
    if os.path.isdir(out):
        raise InputError(f"{out} is a folder; give --out a file's name, such as {out / 'graded.csv'}")
    if not os.path.isdir(out.parent):
        raise InputError(f"there is no folder {out.parent}; choose another --out")
    if out.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"the filled gradebook is not a workbook; write --out {out.with_suffix('.csv')}")


def write_new(out: Path, content: bytes) -> None:
    """Write a file whole or not at all, and never over one that holds something else."""
    if os.path.lexists(out):
        if os.path.isfile(out) and out.stat().st_size == len(content) and read_bytes(out, len(content)) == content:
            return
        raise InputError(f"{out} already exists, with other content; delete it or choose another --out")
    try:
        write_atomically(out, content)
    except OSError as error:
        raise InputError(f"can't write {out}: {error.strerror}; choose another --out") from None


def write_results(path: Path, results: dict[str, Any]) -> None:
    """Gradescope's file, which may replace an earlier one but not, by a slip, a bot or a rubric."""
    if os.path.isfile(path) and path.suffix.lower() != ".json":
        raise InputError(f"{path} exists and is not a .json file; give --gradescope a name such as results.json")
    try:
        write_atomically(path, f"{json.dumps(results, indent=2)}\n".encode())
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}; give --gradescope another file") from None
