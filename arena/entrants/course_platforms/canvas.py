"""Canvas's download: `{name}[_LATE]_{user}_{upload}_{file}`."""

import re
from collections.abc import Collection
from contextlib import suppress

from arena.entrants.course_platforms.downloads import Download, Submission
from arena.entrants.file_trees import File, Tree, Unreadable
from arena.entrants.sources import is_source
from arena.text import NotText, decode

_NAME = r"(?:[\w-]|[^\0-\x7f])*?"  # \w lacks the vowel signs of many scripts
_UPLOAD = re.compile(rf"(?P<name>{_NAME})_(?P<late>LATE_|late_)?(?P<id>\d+)_(?P<upload>\d+)_(?P<file>[^/]+)")
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)_(?:(?P<upload>\d+)_)?(?P<file>[^/]+)")
_TEXT = re.compile(rf"(?P<name>{_NAME})_(?P<late>LATE_)?(?P<id>\d+)_(?P<upload>)(?P<file>(text|link)\.html)")
_ANY_NAME = re.compile(r"(?P<name>[^/]*?)_(?P<late>LATE_|late_)?(?P<id>\d{3,})_(?P<upload>\d{4,})_(?P<file>[^/]+)")
"""Among files that are surely Canvas's, a student's name may hold anything."""
_STARTS_WITH_A_DATE = re.compile(r"(19|20)\d\d_\d\d?_\d\d?_|\d\d?_\d\d?_(19|20)\d\d_")
_STARTS_WITH_A_NUMBER = re.compile(r"\d+_")


def sort(tree: Tree) -> Download:
    parsed = _canvas_names(tree)
    code: dict[str, list[File]] = {match["id"]: [] for match in parsed.values()}
    for path, match in parsed.items():
        if is_source(match["file"]):
            code[match["id"]].append(tree[path])
    students: dict[str, Submission] = {}
    for path, match in sorted(parsed.items(), key=lambda pair: _upload_number(pair[1])):
        name = f"anon_{match['id']}" if match["name"] in ("anon", "") else match["name"]
        earlier = students.get(match["id"], Submission(name, match["id"]))
        own_path = _as_uploaded(match["file"], code[match["id"]])
        students[match["id"]] = Submission(
            name,
            student_id=match["id"],
            late=bool(match["late"]),
            on_time=not match["late"],
            files=earlier.files | {own_path: tree[path]},
            uploads=earlier.uploads | {own_path: _upload_number(match)},
        )
    kept = {file.place for student in students.values() for file in student.files.values()}
    return Download(
        list(students.values()),
        rest={path: file for path, file in tree.items() if path not in parsed},
        superseded={path: tree[path] for path in parsed if tree[path].place not in kept},
    )


def _canvas_names(tree: Tree) -> dict[str, re.Match[str]]:
    """The parts of each name that Canvas gave; nothing if this is a plain folder with a few such names by chance."""
    parsed = {path: match for path in tree if (match := _parts(path))}
    if _are_numbered_as_on_canvas(parsed.values()):
        return {path: match for path in tree if (match := parsed.get(path) or _ANY_NAME.fullmatch(path))}
    # A plain folder can have a name such as markov_2_50_final.py among others, or names that are only numbers.
    are_most_files = 2 * len(parsed) > len(tree)
    are_all_numbers = all(map(_STARTS_WITH_A_NUMBER.match, parsed))
    return parsed if are_most_files and not are_all_numbers else {}


def _parts(path: str) -> re.Match[str] | None:
    """The parts of a file's name, if it is in one of the forms that Canvas gives."""
    if _STARTS_WITH_A_DATE.match(path):
        return None
    for pattern in (_ANONYMOUS, _UPLOAD, _TEXT):
        if match := pattern.fullmatch(path):
            return match
    return None


def _are_numbered_as_on_canvas(names: Collection[re.Match[str]]) -> bool:
    """Whether two or more people each have their own long ID and their own long upload number."""
    numbered = [name for name in names if len(name["id"]) >= 3 and _upload_number(name) >= 1000]
    return all(len({name[part] for name in numbered}) > 1 for part in ("name", "id", "upload"))


def _upload_number(name: re.Match[str]) -> int:
    return int(name["upload"] or 0)


def _as_uploaded(name: str, code: list[File]) -> str:
    """Canvas renames a second upload of helpers.py to helpers-1.py. A number that the code names is kept."""
    while (shorter := re.sub(r"-\d+(?=\.\w+$)", "", name)) != name:
        with suppress(Unreadable, NotText):
            if not is_source(name) and any(name.rpartition(".")[0] in decode(file.read()) for file in code):
                break
        name = shorter
    return name
