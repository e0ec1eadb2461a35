"""Sorting a course platform's bulk download into students."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import yaml

from arena.entrants.file_trees import File, Tree, Unreadable, below, top_folders
from arena.entrants.sources import is_source
from arena.text import decode


@dataclass(frozen=True)
class Submission:
    """One student's files. `uploads` orders them in time, where the platform tells."""

    name: str
    student_id: str
    late: bool = False
    files: Tree = field(default_factory=dict)
    uploads: dict[str, int] = field(default_factory=dict)
    partners: tuple[str, ...] = ()


Sorted = tuple[list[Submission], Tree]
"""The students found, and the files that belong to none of them."""

_NAME = r"(?!\d+_)(?:[\w-]|[^\0-\x7f])*?"  # \w lacks the vowel signs of many scripts
_CANVAS = re.compile(rf"(?P<name>{_NAME})_(?P<late>LATE_|late_)?(?P<id>\d+)_(?P<upload>\d+)_(?P<file>[^/]+)")
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)_(?:(?P<upload>\d+)_)?(?P<file>[^/]+)")
_CANVAS_TEXT = re.compile(rf"(?P<name>{_NAME})_(?P<late>LATE_)?(?P<id>\d+)_(?P<upload>)(?P<file>(text|link)\.html)")
_MOODLE = re.compile(r"(?P<name>[^/]+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|comments)_?/?(?P<file>.*)")
_GRADESCOPE = re.compile(r"submission_(\d+)")
_GRADESCOPE_METADATA = "submission_metadata.yml"


def _canvas(tree: Tree) -> Sorted:
    parsed = {path: _canvas_name(path) for path in tree}
    found = [(match, tree[path]) for path, match in parsed.items() if match]
    found.sort(key=lambda pair: _upload_number(pair[0]))
    # A plain folder can have a name such as markov_2_50_final.py among others.
    if 2 * len(found) <= len(tree):
        return [], tree
    students: dict[str, Submission] = {}
    code: dict[str, list[File]] = {}
    for match, file in found:
        own_code = code.setdefault(match["id"], [])
        if is_source(match["file"]):
            own_code.append(file)
    for match, file in found:
        name = f"anon_{match['id']}" if match["name"] in ("anon", "") else match["name"]
        earlier = students.get(match["id"], Submission(name, match["id"]))
        path = _as_uploaded(match["file"], code[match["id"]])
        students[match["id"]] = Submission(
            name,
            student_id=match["id"],
            late=bool(match["late"]),
            files=earlier.files | {path: file},
            uploads=earlier.uploads | {path: _upload_number(match)},
        )
    return list(students.values()), {path: tree[path] for path, match in parsed.items() if not match}


def _canvas_name(path: str) -> re.Match[str] | None:
    """The parts of a file's name, if it is in one of the forms that Canvas gives."""
    for pattern in (_CANVAS_ANONYMOUS, _CANVAS, _CANVAS_TEXT):
        if match := pattern.fullmatch(path):
            return match
    return None


def _upload_number(name: re.Match[str]) -> int:
    return int(name["upload"] or 0)


def _as_uploaded(name: str, code: list[File]) -> str:
    """Canvas renames a second upload of helpers.py to helpers-1.py. A number that the code names is kept."""
    while (shorter := re.sub(r"-\d+(?=\.\w+$)", "", name)) != name:
        with suppress(Unreadable):
            if not is_source(name) and any(name.rpartition(".")[0] in decode(file.read()) for file in code):
                break
        name = shorter
    return name


def _moodle(tree: Tree) -> Sorted:
    students: dict[str, Submission] = {}
    rest: Tree = {}
    for path, file in tree.items():
        if match := _MOODLE.fullmatch(path):
            student = students.setdefault(match["id"], Submission(match["name"], match["id"]))
            if match["file"]:
                student.files[match["file"]] = file
        else:
            rest[path] = file
    return list(students.values()), rest


def _gradescope(tree: Tree) -> Sorted:
    numbers = {folder: int(m[1]) for folder in top_folders(tree) if (m := _GRADESCOPE.fullmatch(folder))}
    metadata = _gradescope_metadata(tree) if numbers else {}
    # Submission numbers rise with time, so a student's latest replaces their earlier ones, alone or in a group.
    latest: dict[str, tuple[str, str]] = {}
    for folder in sorted(numbers, key=numbers.__getitem__):
        match metadata.get(folder):
            case {"submitters": [dict(), *_] as submitters}:
                people = [person for person in submitters if isinstance(person, dict)]
            case _:
                people = [{}]
        for person in people:
            key = str(person.get("sid") or person.get("email") or numbers[folder])
            latest.pop(key, None)  # so that the dict stays in order of submission
            latest[key] = folder, str(person.get("name") or folder)
    groups: dict[str, list[str]] = {}
    for key, (folder, _) in latest.items():
        groups.setdefault(folder, []).append(key)
    students = [
        Submission(latest[first][1], first, files=below(tree, folder), partners=tuple(others))
        for folder, (first, *others) in groups.items()
    ]
    return students, {path: file for path, file in tree.items() if path.split("/")[0] not in numbers}


def _gradescope_metadata(tree: Tree) -> dict[str, Any]:
    if _GRADESCOPE_METADATA not in tree:
        return {}
    try:
        # The base loader makes only strings, lists and dicts, so IDs keep their leading zeros.
        text = re.sub(r"(?m)^([\s-]*):(?=\w+:)", r"\1", decode(tree[_GRADESCOPE_METADATA].read()))
        metadata = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, Unreadable) as error:
        raise Unreadable(f"has a {_GRADESCOPE_METADATA} that can't be read: {' '.join(str(error).split())}") from None
    return metadata if isinstance(metadata, dict) else {}


PLATFORMS: tuple[Callable[[Tree], Sorted], ...] = (_moodle, _gradescope, _canvas)


def sort_by_student(tree: Tree) -> Sorted:
    """By the first platform whose layout fits."""
    for platform in PLATFORMS:
        students, rest = platform(tree)
        if students:
            return students, rest
    return [], tree
