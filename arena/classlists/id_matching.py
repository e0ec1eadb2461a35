"""Matching students' IDs to a gradebook's rows. Names are not compared here, since two students can share one."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from arena.classlists import headings, ids
from arena.classlists.layout import ClassList
from arena.csv_rows import Row
from arena.errors import InputError
from arena.records import Notice
from arena.text import count, shorten, suggestion


@dataclass(frozen=True)
class Join:
    """The column of IDs that was used, and the row of each ID that it holds."""

    column: int
    rows: Mapping[str, Row]
    notes: tuple[Notice, ...] = ()


def join(book: ClassList, wanted: Collection[str], id_heading: str = "") -> Join:
    """Find the row of each wanted ID, in the column named or else in the column of IDs that holds most of them."""
    columns = [_column_named(book, id_heading)] if id_heading else book.id_columns
    joins = [_join_on(book, column, wanted) for column in columns]
    best = max(joins, key=lambda found: (len(found.rows), -len(found.notes)), default=None)
    if best is None or len(best.rows) < len(wanted):
        # A spreadsheet may have rounded the missing IDs. If one column finds most of the class, only it matters.
        suspects = [best.column] if best and _finds_most(best, wanted) else columns
        for column in suspects:
            book.check_digits(column)
    if best is None or not best.rows:
        raise InputError(_no_match_message(book, columns, wanted))
    book.check_ids(best.column)
    notes = list(best.notes)
    for other in joins:
        if len(other.rows) == len(best.rows) and other.rows != best.rows:
            doubt = (
                f'Column "{book.header[other.column]}" holds as many of the IDs as "{book.header[best.column]}", '
                "which was used, but in other rows; choose with --id-column."
            )
            notes.append(Notice(doubt))
    return Join(best.column, best.rows, tuple(notes))


def ids_held(book: ClassList, wanted: Collection[str]) -> set[str]:
    """Those of these IDs that are in any column of IDs."""
    return {text for column in book.id_columns for text in _join_on(book, column, wanted).rows}


def _finds_most(found: Join, wanted: Collection[str]) -> bool:
    """Whether more than half of the wanted IDs have a row."""
    return 2 * len(found.rows) > len(wanted)


def rows_by_row(book: ClassList, other: ClassList) -> dict[Row, Row]:
    """The gradebook's row for each row of another list of students, by the two columns of IDs that agree most."""
    best: dict[Row, Row] = {}
    for other_column in other.id_columns:
        other_ids = {row: text for row in other.students if (text := other.id_of(row, other_column))}
        for book_column in book.id_columns:
            book_rows = _join_on(book, book_column, set(other_ids.values())).rows
            matched = {row: book_rows[text] for row, text in other_ids.items() if text in book_rows}
            if not book.is_brightspace:
                # Anywhere else, a # before an ID is more likely meant to switch its line off.
                switched_off = {row for row in matched if row[other_column].startswith("#")}
                switched_off -= {row for row in switched_off if matched[row][book_column].startswith("#")}
                matched = {row: book_row for row, book_row in matched.items() if row not in switched_off}
            if len(matched) > len(best):
                best = matched
    if not best:
        held = ", ".join(f'"{book.header[at]}"' for at in book.id_columns) or '"ID"'
        raise InputError(
            f"{other.source} has no column of IDs that are also in {book.source}: its headings are "
            f"{other.listed_headings}; copy one of the gradebook's columns {held} into it"
        )
    return best


def _column_named(book: ClassList, heading: str) -> int:
    """The first column with this heading, ignoring case and punctuation, or an error that suggests another."""
    for at, text in enumerate(book.headings):
        if text and headings.plain(text) == headings.plain(heading):
            return at
    advice = suggestion(heading, book.headings, f"its headings are {book.listed_headings}")
    raise InputError(f'{book.source} has no column "{heading}"{advice}')


def _join_on(book: ClassList, column: int, wanted: Collection[str]) -> Join:
    """Find the wanted IDs in one column: exactly, or else apart from zeros and case where that is unambiguous."""
    row_of_id = {text: row for row in book.students if (text := book.id_of(row, column))}
    rows = {text: row_of_id[text] for text in wanted if text in row_of_id}
    wanted_groups = _grouped_by_loose_id(wanted)
    book_groups = _grouped_by_loose_id(row_of_id)
    tolerated = []
    notes = []
    for text in wanted:
        if text in rows:
            continue
        alike_in_book = book_groups.get(ids.loose(text), [])
        alike_wanted = wanted_groups[ids.loose(text)]
        if len(alike_in_book) == 1 and len(alike_wanted) == 1:
            rows[text] = row_of_id[alike_in_book[0]]
            tolerated.append(f'"{text}" as "{alike_in_book[0]}"')
        elif alike_in_book:
            confusable = sorted({*alike_in_book, *alike_wanted} - {text})
            others = " and ".join(f'"{other}"' for other in confusable)
            notes.append(Notice(f'"{text}" was not matched, since only zeros or letter case tell it from {others}.'))
    if tolerated:
        matched = count(len(tolerated), "ID")
        notes.append(Notice.remark(f"{matched} matched apart from zeros or letter case, such as {tolerated[0]}."))
    return Join(column, rows, tuple(notes))


def _grouped_by_loose_id(texts: Iterable[str]) -> dict[str, list[str]]:
    """The IDs in groups that differ only in zeros, digit separators or letter case."""
    groups: dict[str, list[str]] = {}
    for text in texts:
        groups.setdefault(ids.loose(text), []).append(text)
    return groups


def _no_match_message(book: ClassList, tried: list[int], wanted: Collection[str]) -> str:
    """The error for when no column tried holds any wanted ID. It names another column that does, if there is one."""
    examples = ", ".join(f'"{shorten(text, 60)}"' for text in sorted(wanted)[:3])
    start = f"{book.source} has no column of IDs that holds the students' own, such as {examples}"
    for at, heading in enumerate(book.headings[:200]):
        if at in tried or headings.name_part(heading):
            continue
        if _finds_most(_join_on(book, at, wanted), wanted):
            return f'{start}; if "{heading}" is one, head it "ID" or pass --id-column "{heading}"'
    if tried:
        first_student = book.students[0]
        contents = ", ".join(f'"{book.header[at]}" has "{shorten(first_student[at], 60)}"' for at in tried[:5])
    else:
        contents = f"its headings are {book.listed_headings}"
    return (
        f"{start}: {contents}; "
        'use the gradebook of the course that the bots came from, or add a column "ID" with these IDs'
    )
