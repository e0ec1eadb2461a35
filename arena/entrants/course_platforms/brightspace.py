"""Brightspace's download: `{user}-{assignment} - {name} - {time}`, and then ` - {file}` or `/{file}`.

`user` is a number of Brightspace's own, which its gradebook lacks.
"""

import re
from collections.abc import Mapping

from arena.entrants.course_platforms.downloads import Download, Submission
from arena.entrants.file_trees import Tree

_IN_A_TIME = r"(?:(?! - )[^/\\])*"
_SUBMISSION = rf"(?P<id>\d+)-\d+ - (?P<name>[^/\\]+?) - (?P<time>{_IN_A_TIME}20\d\d{_IN_A_TIME})"
_PATH = re.compile(rf"(?P<submission>{_SUBMISSION})(?: - |/)(?P<file>.*)")
_IN_A_PLACE = re.compile(rf"(?:^|[/\\]){_SUBMISSION}")
_INDEX = "index.html"

_CLOCK = r"(?: at| om| à)? (?P<hour>\d\d?)[:_.h ]?(?P<minute>\d\d)(?: ?(?P<half>[ap])\.? ?m\.?)?"
_MONTH = r"(?P<month>[^\W\d_]+)\.?"
_TIMES = (
    re.compile(rf"{_MONTH} (?P<day>\d\d?),? (?P<year>\d{{4}}),?{_CLOCK}"),
    re.compile(rf"(?P<day>\d\d?)\.? (?:de )?{_MONTH},? (?:de )?(?P<year>\d{{4}}),?{_CLOCK}"),
    re.compile(rf"(?P<year>\d{{4}})-(?P<month>\d\d)-(?P<day>\d\d){_CLOCK}"),
)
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
    parsed = {path: match for path in tree if (match := _PATH.fullmatch(path))}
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


def student_name(place: str, student_id: str) -> str:
    """The name in the place of this student's file, or "" if the file is not from Brightspace."""
    return next((match["name"] for match in _IN_A_PLACE.finditer(place) if match["id"] == student_id), "")


def _submission(own: Mapping[str, re.Match[str]], tree: Tree) -> Submission:
    """Brightspace's submissions add up: a later file replaces only an earlier one of the same name."""
    first = next(iter(own.values()))
    student = Submission(first["name"], first["id"], folder=first["submission"])
    order = {match["time"]: _in_order(match["time"]) for match in own.values()}
    are_several = len(order) > 1
    for path, match in sorted(own.items(), key=lambda pair: order[pair[1]["time"]]):
        if not match["file"]:
            continue
        if are_several and not all(order.values()):
            # With no way to tell which is the latest, none may replace another.
            student.files[f"{match['time']}/{match['file']}"] = tree[path]
            continue
        student.files[match["file"]] = tree[path]
        if are_several:
            student.uploads[match["file"]] = order[match["time"]]
    return student


def _in_order(time: str) -> int:
    """A number that sorts times such as `Mar 2, 2026 905 PM`, or 0 for a form that isn't known here."""
    tidy = " ".join(time.lower().split())
    parts = next((match for pattern in _TIMES if (match := pattern.fullmatch(tidy))), None)
    if parts is None or not (month := _month_number(parts["month"])):
        return 0
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    return int(f"{parts['year']}{month:02}{int(parts['day']):02}{hour:02}{parts['minute']}00")


def _month_number(month: str) -> int:
    if month.isdecimal():
        return int(month)
    return next((number for number, start in enumerate(_MONTHS, 1) if re.match(start, month)), 0)
