"""The column that takes the grades: which it is, what it is out of, and how its numbers are written."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from arena.errors import InputError
from arena.grading.classlists import headings
from arena.grading.classlists.layout import ClassList
from arena.grading.classlists.sheet import Row
from arena.records import Notice
from arena.text import count

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA = re.compile(r"(^|[;,])[\s\"]*[=+\-@]")
_DECIMAL = re.compile(r"-?\d*([.,])(\d{1,2}|\d{4,}) ?%?")
_AMOUNT = re.compile(r"(\d+|\d{1,3}(?:[ ,.']\d{3})+(?=[.,]\d))(?:[.,](\d+))?([eE]\+?0?\d)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


@dataclass(frozen=True)
class Column:
    book: ClassList
    position: int
    heading: str
    is_new: bool
    notes: tuple[Notice, ...] = ()

    def is_excused(self, row: Row) -> bool:
        return row[self.position].casefold() in ("ex", "excused")

    def out_of(self, row: Row) -> float | None:
        """Canvas's Points Possible or Moodle's Maximum Grade, if the file gives one above zero."""
        if points := self.book.points_row:
            return self._full_marks(points, self.position) if points[self.position] else None
        return None if self._maximum is None else self._full_marks(row, self._maximum)

    def _full_marks(self, row: Row, at: int) -> float | None:
        text = unicodedata.normalize("NFKC", row[at])
        if (grouped := _THOUSANDS.fullmatch(text)) and grouped[1] != self.decimal_mark:
            text = text.replace(grouped[1], "")
        if amount := _AMOUNT.fullmatch(text):
            return float(re.sub(r"\D", "", amount[1]) + f".{amount[2] or 0}{amount[3] or ''}") or None
        raise InputError(
            f'{self.book.source}, line {row.line}: the most that "{self.heading}" can earn is "{row[at]}", which '
            "is not a number; correct it, or pass --out-of"
        )

    @cached_property
    def decimal_mark(self) -> str:
        """This column's, else the file's; a file with no decimals has semicolons because its decimals are commas."""
        book = self.book
        own = (row[self.position] for row in book.body)
        every = (text for row in book.body for at, text in enumerate(row.values) if at not in book.id_columns)
        return _usual_mark(own) or _usual_mark(every) or ("," if book.sheet.delimiter == ";" else ".")

    def filled(self, grades: Mapping[Row, float], out_of: float, comments: Mapping[Row, str] | None = None) -> bytes:
        """The whole file with these grades in it. A new column tells Canvas that it is out of `out_of`.

        `comments` go in Moodle's column for them, if there is one.
        """
        book, texts = self.book, dict[Row, str]()
        if self.is_new:
            width = len(book.header.cells)
            table = [row for row in book.sheet.rows if row.line > book.header.line and len(row.cells) >= width]
            texts = {row: "" for row in table if len(row.cells) <= self.position and (width > 1 or row.values)}
            texts[book.header] = self.heading
            if book.points_row:
                texts[book.points_row] = self._written(out_of)
        texts |= {row: self._written(grade) for row, grade in grades.items()}
        beside = book.column_of("comments")
        return book.sheet.with_columns(({} if beside is None else {beside: comments or {}}) | {self.position: texts})

    def replaced(self, grades: Mapping[Row, float]) -> list[Row]:
        """The rows in which these grades take the place of something else."""
        return [
            row for row in grades if row[self.position] not in ("", "-") and _differs(row[self.position], grades[row])
        ]

    def _written(self, number: float) -> str:
        return f"{number:.2f}".rstrip("0").rstrip(".").replace(".", self.decimal_mark)

    @cached_property
    def _maximum(self) -> int | None:
        """In a worksheet of any language, the maximum follows the grade and is the same for everyone."""
        book, after = self.book, self.position + 1
        named = [at for at, heading in enumerate(book.headings) if headings.is_maximum(heading)]
        named = [at for at in named if any(row[at] for row in book.students)]
        beside = {row[after] for row in book.students}
        if after in named or (book.is_worksheet and len(beside) == 1 and _AMOUNT.fullmatch(beside.pop())):
            return after
        return named[0] if len(named) == 1 else None


def find_column(book: ClassList, name: str, id_column: int) -> Column:
    """The column with this heading, or a new one after the last."""
    name = " ".join(name.split())
    if not name or not name.isprintable():
        raise InputError('the column for the grades needs a printable name, such as "Bot league"')
    notes = []
    if long := [row for row in book.students if len(row.values) > len(book.header.cells)]:
        problem = f"{count(len(long), 'row')} had more cells than there are headings, first on line {long[0].line}"
        notes.append(Notice(f"{problem}; check that the cells there line up."))
    if (position := _existing(book, name)) is None:
        return _appended(book, name, notes)
    heading = book.header[position]
    computed = book.points_row and headings.plain(book.points_row[position]) == "readonly"
    if position in (id_column, *book.id_columns) or headings.name_part(heading):
        raise InputError(f'{book.source}: column "{heading}" says who the students are; choose another for the grades')
    if computed or headings.is_maximum(heading):
        raise InputError(f'{book.source}: column "{heading}" is read-only; choose the assignment\'s own column')
    if book.is_worksheet and (book.column_of("scale") == position + 1 or _lists_grades(book, position + 1)):
        raise InputError(
            f'{book.source}: column "{heading}" takes a scale, such as Fail and Pass, and Moodle would skip numbers in '
            "it; set the assignment's grade type to Point, and download the worksheet again"
        )
    return Column(book, position, heading, False, tuple(notes))


def _lists_grades(book: ClassList, position: int) -> bool:
    """In any language, a worksheet's scale follows the grade, with the same few lines in every row."""
    cells = {"".join(row.cells[position : position + 1]) for row in book.students}
    return len(cells) == 1 and "\n" in cells.pop()


def _existing(book: ClassList, name: str) -> int | None:
    def bare(text: str) -> str:
        # Unlike `plain`, this keeps "Lab 1.1" apart from "Lab 11".
        return " ".join(re.split(r"[\s_-]+", unicodedata.normalize("NFKC", text).casefold())).strip()

    readings: tuple[Callable[[str], bool], ...] = (
        lambda heading: heading == name,
        lambda heading: bare(heading) == bare(name),
        lambda heading: bare(headings.assignment(heading)) == bare(name),
        lambda heading: bare(headings.assignment(heading)).replace(" ", "") == bare(name).replace(" ", ""),
    )
    for fits in readings:
        found = [at for at, heading in enumerate(book.headings) if heading and fits(heading)]
        if len(found) > 1:
            listed = " and ".join(f'"{book.header[at]}" (column {at + 1})' for at in found[:5])
            raise InputError(f'{book.source}: "{name}" could be {listed}; give the whole heading, or rename one')
        if found:
            return found[0]
    return None


def _appended(book: ClassList, name: str, notes: list[Notice]) -> Column:
    if _FORMULA.search(name):
        raise InputError(f'a spreadsheet would take the heading "{name}" for a formula; leave out its =, +, - or @')
    try:
        book.sheet.encoding.encode(name)
    except UnicodeEncodeError:
        raise InputError(f'{book.source} is in an encoding that can\'t hold "{name}"; save it as CSV UTF-8') from None
    spellings = {headings.assignment(heading).casefold(): heading for heading in book.headings}
    near = difflib.get_close_matches(name.casefold(), spellings, 1, 0.75) or [
        spelling for spelling in spellings if name.casefold() in spelling
    ]
    # Last week's column differs from this week's only in its number.
    near = [other for other in near if re.sub(r"\d+", "0", other) != re.sub(r"\d+", "0", name.casefold())]
    hint = f' Did you mean "{spellings[near[0]]}"?' if near else ""
    notes.append(Notice.remark(f'There was no column "{name}", so it was added.{hint}'))
    if book.is_worksheet:
        notes.append(Notice('Moodle reads grades only from a worksheet\'s own column, which in English is "Grade".'))
    return Column(book, max(len(row.values) for row in (book.header, *book.body)), name, True, tuple(notes))


def _usual_mark(texts: Iterable[str]) -> str:
    """Three digits after a mark could be thousands, and so don't count."""
    marks = Counter(decimal[1] for text in texts if (decimal := _DECIMAL.fullmatch(text)))
    return max(marks, key=marks.__getitem__, default="")


def _differs(text: str, grade: float) -> bool:
    return not re.fullmatch(r"\d+([.,]\d+)?", text) or float(text.replace(",", ".")) != grade
