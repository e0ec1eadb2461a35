"""A page for each student that says why they got their mark, and the files that deliver the pages."""

import csv
import io
import os
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from arena.errors import InputError
from arena.files import write_atomically
from arena.grading.graded import Graded
from arena.grading.marking import amount
from arena.grading.marks import Mark
from arena.grading.rubric import Rubric
from arena.records import Rejection
from arena.report.templating import environment
from arena.text import decode, spreadsheet_safe

MAIL_MERGE, MOODLE_ZIP = "mail-merge.csv", "moodle-feedback.zip"
_COLUMNS = ("student_id", "name", "email", "grade", "out_of", "summary", "file")
_MOODLE_ENDING = "_assignsubmission_file_feedback.html"
_TEMPLATES = environment("arena.grading", amount=amount)


def page(mark: Mark, rubric: Rubric) -> str:
    rejection = mark.entry.reason if isinstance(mark.entry, Rejection) else ""
    return _TEMPLATES.get_template("feedback.html").render(mark=mark, rubric=rubric, rejection=rejection)


def files(graded: Graded, rubric: Rubric) -> dict[str, bytes]:
    """Every file of a feedback folder, by name."""
    pages = dict(zip(_file_names(graded.marks), graded.marks, strict=True))
    content = {name: page(mark, rubric).encode(errors="replace") for name, mark in pages.items()}
    for_moodle = {name: text for name, text in content.items() if pages[name].moodle_name}
    for name, mark in zip(_file_names(graded.group_marks), graded.group_marks, strict=True):
        for_moodle[name] = page(mark, rubric).encode(errors="replace")
    rows = [
        (m.student_id, m.name, m.email, amount(m.grade), amount(m.out_of), m.explanation("minus "), name)
        for name, m in pages.items()
    ]
    csv.writer(text := io.StringIO()).writerows([map(spreadsheet_safe, row) for row in (_COLUMNS, *rows)])
    return (
        content
        | {MAIL_MERGE: text.getvalue().encode("utf-8-sig")}
        | ({MOODLE_ZIP: zipped(for_moodle)} if for_moodle else {})
    )


def zipped(content: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in content.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def check_folder(folder: Path) -> None:
    """Refuse, before any match is played, a folder in which these files could replace someone else's."""
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError(f"{folder} is a file; give --feedback a folder")
    if os.path.isdir(folder) and any(not name.startswith(".") for name in os.listdir(folder)) and not _earlier(folder):
        raise InputError(f"{folder} holds other files; give --feedback a new or empty folder")


def write(folder: Path, content: dict[str, bytes]) -> None:
    """A regrade replaces the pages, and removes those that it would leave out of date."""
    try:
        for name in _earlier(folder) - content.keys():
            (folder / name).unlink(missing_ok=True)
        for name in sorted(content, key=lambda name: name != MAIL_MERGE):
            write_atomically(folder / name, content[name])
    except OSError as error:
        raise InputError(f"can't write to {folder}: {error.strerror}; choose another --feedback") from None


def _earlier(folder: Path) -> set[str]:
    """The files that an earlier grading left here."""
    if not os.path.isfile(folder / MAIL_MERGE):
        return set()
    text = decode((folder / MAIL_MERGE).read_bytes())
    pages = {name for name in os.listdir(folder) if name.endswith("feedback.html") and name in text}
    return {MAIL_MERGE, MOODLE_ZIP, *pages} if text.lstrip('"').startswith(_COLUMNS[0]) else set()


def _file_names(marks: Sequence[Mark]) -> list[str]:
    """Moodle splits a name at its underscores, to find the participant's or group's number in the second part."""
    names: dict[str, str] = {}
    for mark in marks:
        person, _, number = mark.moodle_name.rpartition("_") if mark.moodle_name else (mark.name, "", mark.student_id)
        words = [
            " ".join(re.sub(r"[^\w.@\xa0-\U0010ffff-]|_", " ", part).split()).strip(".@- ") for part in (person, number)
        ]
        stem = "_".join(
            w.encode()[:90].decode(errors="ignore") for w in (words if mark.moodle_name else dict.fromkeys(words))
        )
        ending = _MOODLE_ENDING if mark.moodle_name else "_feedback.html"
        while (stem + ending).casefold() in names:
            stem += " again"
        names[(stem + ending).casefold()] = stem + ending
    return list(names.values())
