"""Matching students' IDs to a gradebook's rows. Names are never compared, since two students can share one."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from arena.errors import InputError
from arena.grading.classlists import headings, ids
from arena.grading.classlists.layout import ClassList
from arena.grading.classlists.sheet import Row
from arena.records import Notice
from arena.text import count, shorten, suggestion


@dataclass(frozen=True)
class Join:
    """The column of IDs that was used, and the row of each ID that it holds."""

    column: int
    rows: Mapping[str, Row]
    notes: tuple[Notice, ...] = ()


def join(book: ClassList, wanted: Collection[str], id_heading: str = "") -> Join:
    """Join on the column named, or else on the column of IDs that holds most of those wanted."""
    columns = [_named(book, id_heading)] if id_heading else book.id_columns
    joins = [_on(book, column, wanted) for column in columns]
    best = max(joins, key=lambda found: (len(found.rows), -len(found.notes)), default=None)
    if best is None or len(best.rows) < len(wanted):
        # Rounded IDs in a column that found nobody explain nothing if another column finds most of the class.
        for column in [best.column] if best and 2 * len(best.rows) > len(wanted) else columns:
            book.check_digits(column)
    if best is None or not best.rows:
        raise InputError(_no_match(book, columns, wanted))
    book.check_ids(best.column)
    rivals = [found for found in joins if len(found.rows) == len(best.rows) and found.rows != best.rows]
    doubts = [
        f'Column "{book.header[rival.column]}" holds as many of the IDs as "{book.header[best.column]}", which was '
        "used, but in other rows; choose with --id-column."
        for rival in rivals
    ]
    return Join(best.column, best.rows, (*best.notes, *map(Notice, doubts)))


def rows_by_row(book: ClassList, other: ClassList) -> dict[Row, Row]:
    """The gradebook's row for each row of another list of students, by the two columns of IDs that agree most."""
    best: dict[Row, Row] = {}
    for theirs in other.id_columns:
        wanted = {row: text for row in other.students if (text := other.id_of(row, theirs))}
        for ours in book.id_columns:
            found = _on(book, ours, set(wanted.values())).rows
            best = max(best, {row: found[text] for row, text in wanted.items() if text in found}, key=len)
    if not best:
        held = ", ".join(f'"{book.header[at]}"' for at in book.id_columns) or '"ID"'
        raise InputError(
            f"{other.source} has no column of IDs that are also in {book.source}: its headings are "
            f"{other.listed_headings}; copy one of the gradebook's columns {held} into it"
        )
    return best


def _named(book: ClassList, heading: str) -> int:
    for at, text in enumerate(book.headings):
        if text and headings.plain(text) == headings.plain(heading):
            return at
    advice = suggestion(heading, book.headings, f"its headings are {book.listed_headings}")
    raise InputError(f'{book.source} has no column "{heading}"{advice}')


def _on(book: ClassList, column: int, wanted: Collection[str]) -> Join:
    """Exactly first; then loosely, where just one ID and just one row in the whole class look alike."""
    held = {text: row for row in book.students if (text := book.id_of(row, column))}
    rows = {text: held[text] for text in wanted if text in held}
    ours, theirs = _lookalikes(wanted), _lookalikes(held)
    tolerated, notes = [], []
    for text in (text for text in wanted if text not in rows):
        alike = theirs.get(ids.loose(text), [])
        if len(alike) == len(ours[ids.loose(text)]) == 1:
            rows[text] = held[alike[0]]
            tolerated.append(f'"{text}" as "{alike[0]}"')
        elif alike:
            others = " and ".join(f'"{other}"' for other in sorted({*alike, *ours[ids.loose(text)]} - {text}))
            notes.append(Notice(f'"{text}" was not matched, since only zeros or letter case tell it from {others}.'))
    if tolerated:
        matched = count(len(tolerated), "ID")
        notes.append(Notice.remark(f"{matched} matched apart from zeros or letter case, such as {tolerated[0]}."))
    return Join(column, rows, tuple(notes))


def _lookalikes(texts: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for text in texts:
        groups.setdefault(ids.loose(text), []).append(text)
    return groups


def _no_match(book: ClassList, tried: list[int], wanted: Collection[str]) -> str:
    examples = ", ".join(f'"{shorten(text, 60)}"' for text in sorted(wanted)[:3])
    start = f"{book.source} has no column of IDs that holds the students' own, such as {examples}"
    for at, heading in enumerate(book.headings[:200]):
        if at not in tried and not headings.name_part(heading) and 2 * len(_on(book, at, wanted).rows) > len(wanted):
            return f'{start}; if "{heading}" is one, head it "ID" or pass --id-column "{heading}"'
    held = [f'"{book.header[at]}" has "{shorten(book.students[0][at], 60)}"' for at in tried[:5]]
    return (
        f"{start}: {', '.join(held) or f'its headings are {book.listed_headings}'}; "
        'use the gradebook of the course that the bots came from, or add a column "ID" with these IDs'
    )
