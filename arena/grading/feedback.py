"""A page for each student that says why they got their mark, and the files that deliver the pages."""

import csv
import io
import os
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from arena.errors import InputError
from arena.files import write_atomically, zipped
from arena.grading.mark_lines import amount
from arena.grading.rubric import Rubric
from arena.grading.student_mark import Mark
from arena.records import Entrant, Notice, Rejection
from arena.report.templating import environment
from arena.students_in_results import is_erased
from arena.text import count, decode, listed, moment_in_words, printable, spreadsheet_safe

MAIL_MERGE, MOODLE_ZIP = "mail-merge.csv", "moodle-feedback.zip"
_COLUMNS = ("student_id", "name", "email", "grade", "out_of", "summary", "file")
_MOODLE_ENDING = "_assignsubmission_file_feedback.html"
_LONGEST_PART = 90
"""Bytes of a name or an ID, in a file's name."""
_TEMPLATES = environment("arena.grading", amount=amount)


def page(mark: Mark, rubric: Rubric) -> str:
    rejection = mark.entry.reason if isinstance(mark.entry, Rejection) else ""
    bot = mark.entry if isinstance(mark.entry, Entrant) else None
    received = mark.entry.origin.received if mark.entry else ""
    return _TEMPLATES.get_template("feedback.html").render(
        mark=mark,
        rubric=rubric,
        rejection=rejection,
        bot=bot,
        handed_in_as=_name_as_handed_in(mark),
        received=moment_in_words(datetime.fromisoformat(received)) if received else "",
    )


def _name_as_handed_in(mark: Mark) -> str:
    """A platform puts its student's name in a file's, so a team's is not shown. Nor are the teacher's folders."""
    if mark.entry is None or mark.shared or is_erased(mark.entry):
        return ""
    return re.split(r"[/\\]", mark.entry.origin.place)[-1]


def notes_on_addresses(marks: Sequence[Mark]) -> list[Notice]:
    """A warning, if the mail merge can't reach some students. Moodle delivers its own students' pages."""
    without = [mark.person.name for mark in marks if not (mark.person.email or mark.moodle_name)]
    if not without:
        return []
    if len(without) == len(marks):
        return [Notice('the mail merge has no email addresses; to send the pages, add a column "Email" to your list.')]
    return [Notice(f"the mail merge has no email address for {count(len(without), 'student')}: {listed(without, 10)}.")]


def files(given: Sequence[Mark], rubric: Rubric, group_marks: Sequence[Mark] = ()) -> dict[str, bytes]:
    """Every file of a feedback folder, by name: the students' pages, the mail merge, and perhaps Moodle's zip."""
    marks = _by_file_name(given)
    pages = {name: page(mark, rubric).encode(errors="replace") for name, mark in marks.items()}
    for_moodle = {name: pages[name] for name, mark in marks.items() if mark.moodle_name}
    for name, mark in _by_file_name(group_marks).items():
        for_moodle[name] = page(mark, rubric).encode(errors="replace")
    content = pages | {MAIL_MERGE: _mail_merge(marks)}
    if for_moodle:
        content[MOODLE_ZIP] = zipped(for_moodle)
    return content


def _mail_merge(marks_by_page: Mapping[str, Mark]) -> bytes:
    """A CSV file with a row for each page. Excel needs its byte order mark to read it as UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for page_name, mark in marks_by_page.items():
        # A spreadsheet may take "; -" for the start of a formula.
        summary = mark.explanation(minus="minus ")
        person = mark.person
        row = person.id, person.name, person.email, amount(mark.grade), amount(mark.out_of), summary, page_name
        writer.writerow(map(spreadsheet_safe, row))
    return text.getvalue().encode("utf-8-sig")


def check_folder(folder: Path) -> None:
    """Refuse, before any match is played, a folder in which these files could replace someone else's."""
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError(f"{folder} is a file; give --feedback a folder")
    has_files = os.path.isdir(folder) and any(not name.startswith(".") for name in os.listdir(folder))
    if has_files and not _written_before(folder):
        raise InputError(f"{folder} holds other files; give --feedback a new or empty folder")


def write(folder: Path, content: dict[str, bytes]) -> list[str]:
    """A regrade replaces the pages, and removes those that it would leave out of date. Give the removed ones' names."""
    try:
        outdated = sorted(name for name in _written_before(folder) - content.keys() if (folder / name).exists())
        for name in outdated:
            (folder / name).unlink(missing_ok=True)
        # The mail merge goes first, so that the pages of a write that is cut short are still known to be ours.
        for name in sorted(content, key=lambda name: name != MAIL_MERGE):
            write_atomically(folder / name, content[name])
    except OSError as error:
        raise InputError(f"can't write to {folder}: {error.strerror}; choose another --feedback") from None
    return outdated


def _written_before(folder: Path) -> set[str]:
    """The files that an earlier grading left here, which its mail merge lists."""
    if not os.path.isfile(folder / MAIL_MERGE):
        return set()
    mail_merge = decode((folder / MAIL_MERGE).read_bytes(), str(folder / MAIL_MERGE))
    is_ours = mail_merge.lstrip('"').startswith(_COLUMNS[0])
    if not is_ours:
        return set()
    pages = {name for name in os.listdir(folder) if name.endswith("feedback.html") and name in mail_merge}
    return {MAIL_MERGE, MOODLE_ZIP, *pages}


def _by_file_name(marks: Sequence[Mark]) -> dict[str, Mark]:
    """Each mark under its page's name. No two names differ only in letter case, which some systems ignore."""
    named = {}
    taken = set()
    for mark in marks:
        stem = _stem(mark)
        ending = _MOODLE_ENDING if mark.moodle_name else "_feedback.html"
        while (stem + ending).casefold() in taken:
            stem += " again"
        taken.add((stem + ending).casefold())
        named[stem + ending] = mark
    return named


def _stem(mark: Mark) -> str:
    """A name and an ID. Moodle splits a file's name at its underscores, and finds the number in the second part."""
    if mark.moodle_name:
        person, _, number = mark.moodle_name.rpartition("_")
        return f"{_safe_in_a_file_name(person)}_{_safe_in_a_file_name(number)}"
    person, number = _safe_in_a_file_name(mark.person.name), _safe_in_a_file_name(mark.person.id)
    return person if person == number else f"{person}_{number}"


def _safe_in_a_file_name(text: str) -> str:
    """With a space for each underscore, and for each character that some system refuses or that could mislead."""
    honest = "".join(character if printable(character) == character else " " for character in text)
    words = re.sub(r"[^\w.@\xa0-\U0010ffff-]|_", " ", honest).split()
    safe = " ".join(words).strip(".@- ")
    return safe.encode()[:_LONGEST_PART].decode(errors="ignore")
