"""Brightspace's download: `{user}-{assignment} - {name} - {time}`, and then ` - {file}` or `/{file}`.

`user` is a number of Brightspace's own, which its gradebook lacks. Some sites put the student's real ID beside the
name, and some join the parts with `_`.
"""

import re
from collections.abc import Mapping
from datetime import datetime

from arena.entrants.course_platforms.downloads import Download, Submission
from arena.entrants.file_trees import Tree

_INDEX = "index.html"

_CLOCK = r"(?: at| om| à)? (?P<hour>\d\d?)[:_.h ]?(?P<minute>\d\d)(?: ?(?P<half>[ap])\.? ?m\.?)?"
_MONTH = r"(?P<month>[^\W\d_]+)\.?"
_TIMES = (
    re.compile(rf"{_MONTH} (?P<day>\d\d?),? (?P<year>\d{{4}}),?{_CLOCK}"),
    re.compile(rf"(?P<day>\d\d?)\.? (?:de )?{_MONTH},? (?:de )?(?P<year>\d{{4}}),?{_CLOCK}"),
    re.compile(rf"(?P<year>\d{{4}})-(?P<month>\d\d)-(?P<day>\d\d){_CLOCK}"),
)
_KNOWN_TIME = "|".join(re.sub(r"\?P<\w+>", "?:", pattern.pattern) for pattern in _TIMES)
_IN_ANY_TIME = r"(?:(?! - )[^/\\])*"
_JOINT = r"(?: - |- |_)"
_LAYOUTS = (
    rf"(?P<id>\d+)-\d+{_JOINT}(?P<name>[^/\\]+?){_JOINT}(?P<time>(?i:{_KNOWN_TIME}))(?= - |[/\\_]|$)",
    rf"(?P<id>\d+)-\d+ - (?P<name>[^/\\]+?) - (?P<time>{_IN_ANY_TIME}20\d\d{_IN_ANY_TIME})",
)
_PATHS = [re.compile(rf"(?P<submission>{layout})(?: - |_?/|_)(?P<file>.*)") for layout in _LAYOUTS]
_REAL_ID = re.compile(r"(?=.*\d)[\w.@]{4,}|[a-z][a-z.@]+")
# How each month's name starts in English, Dutch, French, German, Spanish and Portuguese.
_MONTHS = (
    "jan|ene",
    "feb|f[eé]v",
    "mar|maa|mrt|mär",
    "apr|avr|abr",
    "ma[yi]|mei",
    "jun|juin",
    "jul|juil",
    "aug|ao[uû]|ago",
    "se[pt]",
    "o[cku]t",
    "nov",
    "d[eéi]c|dez",
)


def sort(tree: Tree) -> Download:
    parsed = {path: match for path in tree if (match := _parts(path))}
    by_student: dict[str, dict[str, re.Match[str]]] = {}
    for path, match in parsed.items():
        by_student.setdefault(match["id"], {})[path] = match
    students = [_submission(own, tree) for own in by_student.values()]
    kept = {file.place for student in students for file in student.files.values()}
    return Download(
        students,
        rest={path: file for path, file in tree.items() if path not in parsed and path != _INDEX},
        superseded={path: tree[path] for path in parsed if tree[path].place not in kept},
        platform_files={path: file for path, file in tree.items() if path == _INDEX},
    )


def _parts(path: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(path) for pattern in _PATHS)), None)


def is_its_own_number(student_id: str, place: str) -> bool:
    """Whether the file at this place is from Brightspace, and the ID is the number that its gradebook lacks."""
    return bool(re.search(rf"(?:^|[/\\]){re.escape(student_id)}-\d+{_JOINT}[^/\\]+20\d\d", place))


def _name_and_id(parts: re.Match[str]) -> tuple[str, str]:
    words = re.split(_JOINT, parts["name"])
    ids = [word for word in (words[0], words[-1]) if _REAL_ID.fullmatch(word)]
    if len(ids) != 1:
        return parts["name"], parts["id"]
    words.remove(ids[0])
    return " ".join(words), ids[0]


def _submission(own: Mapping[str, re.Match[str]], tree: Tree) -> Submission:
    """Brightspace's submissions add up: a later file replaces only an earlier one of the same name."""
    first = next(iter(own.values()))
    name, student_id = _name_and_id(first)
    student = Submission(name, student_id, folder=first["submission"])
    times = {match["time"]: _time_of(match["time"]) for match in own.values()}
    are_several = len(times) > 1
    for path, match in sorted(own.items(), key=lambda pair: times[pair[1]["time"]] or datetime.min):
        if not match["file"]:
            continue
        if are_several and not all(times.values()):
            # With no way to tell which is the latest, none may replace another.
            student.files[f"{match['time']}/{match['file']}"] = tree[path]
            continue
        student.files[match["file"]] = tree[path]
        if time := times[match["time"]]:
            student.times[match["file"]] = time
            student.uploads[match["file"]] = int(f"{time:%Y%m%d%H%M%S}")
    return student


def _time_of(text: str) -> datetime | None:
    """From such as `Mar 2, 2026 905 PM`. None for a form that isn't known here."""
    tidy = " ".join(text.lower().split())
    parts = next((match for pattern in _TIMES if (match := pattern.fullmatch(tidy))), None)
    if parts is None:
        return None
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    try:
        return datetime(
            int(parts["year"]), _month_number(parts["month"]), int(parts["day"]), hour, int(parts["minute"])
        )
    except ValueError:
        return None


def _month_number(month: str) -> int:
    if month.isdecimal():
        return int(month)
    return next((number for number, start in enumerate(_MONTHS, 1) if re.match(start, month)), 0)
