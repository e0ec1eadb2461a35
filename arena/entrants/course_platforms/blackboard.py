"""Blackboard's download: `{assignment}_{username}_attempt_{time}_{file}`, and a receipt for each attempt.

A receipt is named `{assignment}_{username}_attempt_{time}.txt`. A name's `prefix` is its first two parts. Either may
hold underscores, so the name alone doesn't show where the username starts.
"""

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from arena.entrants.course_platforms.downloads import TYPED_CODE, Download, Submission
from arena.entrants.file_trees import File, Tree, Unreadable
from arena.text import NotText, decode

_PATH = re.compile(
    r"(?P<prefix>[^/]+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|[_/](?P<file>.*))"
)
_FUNCTION = re.compile(r"\bdef \w+\(")
_FIRST_LINE_OF_RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.*?) *\((?P<username>[^()\n]+)\)\s*")


@dataclass(frozen=True)
class _Student:
    name: str
    username: str


def sort(tree: Tree) -> Download:
    """A student's attempts add up: a later file replaces only an earlier one of the same name."""
    parsed = _blackboard_names(tree)
    student_of = _students(parsed, tree)
    submissions = {student.username: Submission(student.name, student.username) for student in student_of.values()}
    download = Download(list(submissions.values()), rest={path: tree[path] for path in tree if path not in parsed})
    for path, match in sorted(parsed.items(), key=lambda pair: pair[1]["time"]):
        student = submissions[student_of[match["prefix"]].username]
        if match["receipt"] and not _FUNCTION.search(_text_of(tree[path])):
            download.platform_files[path] = tree[path]
        elif match["receipt"] or match["file"]:
            name = match["file"] or TYPED_CODE
            if replaced := student.files.get(name):
                download.superseded[replaced.place] = replaced
            student.files[name] = tree[path]
            student.uploads[name] = int(match["time"].replace("-", ""))
            with suppress(ValueError):
                student.times[name] = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
    return download


def _blackboard_names(tree: Tree) -> dict[str, re.Match[str]]:
    """The parts of each name that Blackboard gave. A word other than "attempt" counts if a receipt has it too."""
    parsed = {path: match for path in tree if (match := _PATH.fullmatch(path)) and "_" in match["prefix"]}
    words = {"attempt", *(match["word"] for path, match in parsed.items() if _on_receipt(match, tree[path]))}
    return {path: match for path, match in parsed.items() if match["word"] in words}


def _students(parsed: Mapping[str, re.Match[str]], tree: Tree) -> dict[str, _Student]:
    """The student for each prefix. One with no receipt is named by what follows the assignment's name."""
    known = {match["prefix"]: student for path, match in parsed.items() if (student := _on_receipt(match, tree[path]))}
    prefixes = list(dict.fromkeys(match["prefix"] for match in parsed.values()))
    assignments = {prefix[: -len(student.username)] for prefix, student in known.items()}
    assignments = assignments or {_shared_start(prefixes)}
    students = {}
    for prefix in prefixes:
        fitting = [assignment for assignment in assignments if assignment and prefix.startswith(assignment)]
        assignment = max(fitting, key=len, default=_shared_start([prefix]))
        username = prefix.removeprefix(assignment) or prefix
        students[prefix] = known.get(prefix, _Student(username, username))
    return students


def _shared_start(prefixes: Collection[str]) -> str:
    """What they all start with, up to and including an underscore."""
    shared = os.path.commonprefix(list(prefixes))  # noqa: RUF071
    return shared[: shared.rfind("_") + 1]


def _on_receipt(path: re.Match[str], file: File) -> _Student | None:
    """The student in a receipt's `Name: Ada Lovelace (alovelace)`, if the file's name has that username too."""
    if not path["receipt"]:
        return None
    first_line = _text_of(file).lstrip().partition("\n")[0]
    said = _FIRST_LINE_OF_RECEIPT.fullmatch(first_line[:500])
    if said is None or not path["prefix"].lower().endswith(f"_{said['username'].lower()}"):
        return None
    return _Student(said["name"] or said["username"], said["username"])


def _text_of(receipt: File) -> str:
    try:
        return decode(receipt.read())
    except (Unreadable, NotText):
        return ""
