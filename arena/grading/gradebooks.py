"""Grading a results folder into one column of the organiser's own gradebook."""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.entrants import copies
from arena.errors import InputError
from arena.grading import marking, students
from arena.grading.classlists.columns import Column, find_column
from arena.grading.classlists.layout import ClassList, read_class_list
from arena.grading.classlists.sheet import Row
from arena.grading.evidence import gather
from arena.grading.marking import amount
from arena.grading.marks import Mark, Marker
from arena.grading.overrides import Override, late_rows, read_overrides
from arena.grading.rubric import MOST_MARKS, NAMED_RUBRICS, Rubric
from arena.grading.students import Entry
from arena.grading.teams import Assigned, assign
from arena.records import Entrant, Notice, Rejection
from arena.sandbox.backends import checked_choice
from arena.store import Reader
from arena.text import count, shorten, spreadsheet_safe
from arena.tournament.workers import Workers

_OUR_COMMENT = "Bot grade: "


@dataclass(frozen=True)
class Graded:
    """The filled gradebook. The lists of people name each as `Ada Lovelace (007)`."""

    content: bytes
    heading: str
    marks: Sequence[Mark]
    missing: Sequence[str]
    """In the gradebook, with no bot."""
    rejected: Sequence[str]
    """With the reason after a colon."""
    unmatched: Sequence[str]
    """With a bot, and no row in the gradebook."""
    notes: Sequence[Notice]
    group_marks: Sequence[Mark] = ()
    """Each Moodle group's mark, before anything that concerns only one of its members."""


def grade(
    folder: Path,
    gradebook: bytes,
    source: str,
    column: str,
    rubric: Rubric | None = None,
    jobs: int = 1,
    *,
    id_column: str = "",
    out_of: float | None = None,
    progress: bool = False,
    sandbox: str = "auto",
    teams: ClassList | None = None,
    overrides: ClassList | None = None,
    for_feedback: bool = False,
) -> Graded:
    """Fill a column of the gradebook, whose name in messages is `source`."""
    if out_of is not None and not 0 < out_of <= MOST_MARKS:
        raise InputError(f"--out-of should be above 0 and at most {MOST_MARKS:,}, not {out_of:g}")
    rubric, reader = rubric or NAMED_RUBRICS["default"], Reader(students.results_folder(folder))
    if not (entries := students.entries_by_student(reader.tournament)):
        raise InputError(f"{reader.folder} holds only house bots; grade a tournament that students entered")
    book = read_class_list(gradebook, source, id_column)
    assigned = assign(book, entries, id_column, teams)
    target = find_column(book, column, assigned.id_column)
    totals = {row: out_of or target.out_of(row) or rubric.total for row in book.students}
    corrections, warnings = read_overrides(book, overrides) if overrides else ({}, [])
    entered = {row: [_allowed(entry, rubric) for entry in own] for row, own in assigned.entries.items()}
    everyone, counted = (_entrants(each) for each in (list(entries.values()), list(entered.values())))
    with Workers(jobs) as workers:
        evidence, notes = gather(
            reader, everyone, counted, rubric, workers, checked_choice(sandbox), progress, for_feedback
        )

    marker = Marker(book, assigned, rubric, evidence, late_rows(book))
    labels = {row: _label(*marker.name_and_id(row)) for row in book.students}
    due = [row for row in book.students if not target.is_excused(row)]
    found = {row: marker.mark(row, entered.get(row, []), totals[row], corrections.get(row, Override())) for row in due}
    # A row with no ID could be anyone's, so it is never marked as missing.
    marks = {row: mark for row, mark in found.items() if mark.lines and mark.student_id}
    groups = {
        group.name: replace(
            marker.mark(row, entered[row], totals[row], Override()), name=group.name, moodle_name=_moodle_name(group)
        )
        for row, group in assigned.moodle_groups.items()
    }
    grades, matched = (
        {row: mark.grade for row, mark in marks.items()},
        {e.name for own in entered.values() for e in own},
    )
    return Graded(
        content=target.filled(grades, totals[book.students[0]], _comments(book, marks) if for_feedback else {}),
        heading=target.heading,
        marks=tuple(marks.values()),
        missing=tuple(labels[row] for row in due if row not in entered),
        rejected=tuple(f"{labels[r]}: {m.entry.reason}" for r, m in found.items() if isinstance(m.entry, Rejection)),
        unmatched=tuple(_unmatched(entries, matched, assigned)),
        notes=(
            *assigned.notes,
            *target.notes,
            *warnings,
            *_cell_notes(target, marks, labels),
            *(
                Notice.remark(f"{labels[r]} has {len(entered[r])} entries; the best counts, which is {m.entry.name}.")
                for r, m in found.items()
                if m.entry and len(entered[r]) > 1
            ),
            *marker.cautions(everyone, corrections),
            *notes,
        ),
        group_marks=tuple(mark for mark in groups.values() if mark.lines),
    )


def _allowed(entry: Entry, rubric: Rubric) -> Entry:
    if isinstance(entry, Entrant) and not rubric.allow_house_imports and (why := copies.why_refused(entry.program)):
        return Rejection(entry.name, why, entry.origin)
    return entry


def _entrants(entries: list[list[Entry]]) -> list[Entrant]:
    return list({bot.name: bot for own in entries for bot in own if isinstance(bot, Entrant)}.values())


def _unmatched(entries: Mapping[str, list[Entry]], matched: set[str], assigned: Assigned) -> list[str]:
    """A partner with no row is listed too, though the bot was graded for the others."""
    with_rows = {id(own) for own in assigned.entries.values()}
    return [
        _label(own[0].name, student)
        for student, own in sorted(entries.items())
        if own[0].name not in matched or (own[0].origin.partners and id(own) not in with_rows)
    ]


def _moodle_name(group: Entry) -> str:
    return f"{group.name}_{group.origin.student_id}"


def _label(name: str, student_id: str) -> str:
    return name if student_id in (name, "") else f"{name} ({student_id})"


def _comments(book: ClassList, marks: Mapping[Row, Mark]) -> dict[Row, str]:
    """Moodle reads them as HTML. A comment that the teacher wrote is kept."""
    comments = {}
    for row, mark in marks.items():
        if (old := book.cell_of(row, "comments")) in ("", "-") or _OUR_COMMENT in old[:20]:
            why = (
                [mark.entry.reason]
                if isinstance(mark.entry, Rejection)
                else [f.summary for _, f, _ in mark.evidence.faults[:1]]
            )
            lines = [
                f"{_OUR_COMMENT}{amount(mark.grade)} out of {amount(mark.out_of)}",
                *marking.explained(mark.lines),
                *why,
                mark.note,
            ]
            text = "<br>".join(html.escape(line, quote=False) for line in lines if line)
            comments[row] = spreadsheet_safe(text.encode("ascii", "xmlcharrefreplace").decode())
    return comments


def _cell_notes(target: Column, marks: Mapping[Row, Mark], labels: Mapping[Row, str]) -> Iterator[Notice]:
    if excused := [label for row, label in labels.items() if target.is_excused(row)]:
        yield Notice.remark(f"Excused, and left so: {'; '.join(excused)}.")
    if replaced := target.replaced({row: mark.grade for row, mark in marks.items()}):
        before = "; ".join(f"{labels[row]} had {shorten(row[target.position], 20)}" for row in replaced[:5])
        ending = "; ..." if len(replaced) > 5 else "."
        yield Notice.remark(f"{count(len(replaced), 'earlier grade')} replaced: {before}{ending}")
    for row in (row for row, mark in marks.items() if mark.grade > round(mark.out_of, 2)):
        yield Notice(f"{labels[row]} has {amount(marks[row].grade)}, which is more than the maximum.")
