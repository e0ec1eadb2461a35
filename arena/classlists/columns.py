"""The column that takes the grades: which it is, what it is out of, and how its numbers are written."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from arena.classlists import headings
from arena.classlists.layout import ClassList
from arena.csv_rows import Row
from arena.errors import InputError
from arena.records import Notice
from arena.text import count, printable

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA = re.compile(r"(^|[;,])[\s\"]*[=+\-@]")
# Three digits after a point or comma could be thousands, so they don't count as decimals.
_DECIMAL = re.compile(r"-?\d*([.,])(\d{1,2}|\d{4,}) ?%?")
_AMOUNT = re.compile(r"(\d+|\d{1,3}(?:[ ,.']\d{3})+(?=[.,]\d))(?:[.,](\d+))?([eE]\+?0?\d)?")
"""A number in any country's style. Its groups are the whole part, the decimals and the exponent."""
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
# Both are from lib/gradebook_importer.rb in Canvas's source, which compares them with their capitals.
_CANVAS_TOTALS = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)")
_CANVAS_STUDENT_DETAILS = ("Section", "Integration ID", "Root Account")


@dataclass(frozen=True)
class Column:
    """The gradebook's column for the grades. `is_new` means that it will be added when the file is written."""

    book: ClassList
    position: int
    heading: str
    is_new: bool
    notes: tuple[Notice, ...] = ()

    def is_excused(self, row: Row) -> bool:
        """Whether the teacher has marked this student as excused from the assignment."""
        return row[self.position].casefold() in ("ex", "excused", "exempt")

    def out_of(self, row: Row) -> float | None:
        """The maximum that the file gives, if it is above zero: in the heading, in a row, or in another column."""
        if (item := headings.grade_item(self.heading)) and item.maximum:
            return self._full_marks(item.maximum, self.book.header)
        if points_row := self.book.points_row:
            return self._full_marks(points_row[self.position], points_row) if points_row[self.position] else None
        if self._maximum_column is None:
            return None
        return self._full_marks(row[self._maximum_column], row)

    def _full_marks(self, written: str, row: Row) -> float | None:
        """The most that can be earned, read from text in this row such as "1.000,50", or None if that is zero."""
        text = unicodedata.normalize("NFKC", written)
        # "1,000" is a thousand, unless this file writes its decimals with commas.
        if (grouped := _THOUSANDS.fullmatch(text)) and grouped[1] != self.decimal_mark:
            text = text.replace(grouped[1], "")
        if amount := _AMOUNT.fullmatch(text):
            whole, decimals, exponent = amount.groups(default="")
            digits = re.sub(r"\D", "", whole)
            number = float(f"{digits}.{decimals or '0'}{exponent}")
            return None if number == 0 else number
        raise InputError(
            f'{self.book.source}, line {row.line}: the most that "{self.heading}" can earn is "{written}", which '
            "is not a number; correct it"
        )

    @cached_property
    def decimal_mark(self) -> str:
        """The point or comma to write decimals with: the one that this column uses, or else the rest of the file."""
        book = self.book
        in_column = (row[self.position] for row in book.body)
        if mark := _usual_decimal_mark(in_column):
            return mark
        in_file = (text for row in book.body for at, text in enumerate(row.values) if at not in book.id_columns)
        if mark := _usual_decimal_mark(in_file):
            return mark
        # Spreadsheets separate cells with semicolons in countries that write decimals with commas.
        return "," if book.sheet.delimiter == ";" else "."

    def filled(self, grades: Mapping[Row, float], out_of: float, comments: Mapping[Row, str] | None = None) -> bytes:
        """The whole file with these grades in it. A new column tells Canvas or Brightspace that it is out of `out_of`.

        `comments` go in Moodle's column for them, if there is one.
        """
        texts = self._new_column_cells(out_of) if self.is_new else {}
        for row, grade in grades.items():
            texts[row] = self._format_number(grade)
        columns: dict[int, Mapping[Row, str]] = {}
        if (comments_column := self.book.column_of("comments")) is not None:
            columns[comments_column] = comments or {}
        columns[self.position] = texts
        end_of_line = self.book.column_of("end of line") if self.is_new else None
        return self.book.sheet.with_columns(columns, keep_last=end_of_line)

    def _new_column_cells(self, out_of: float) -> dict[Row, str]:
        """A new column before it has grades: its heading, Canvas's points, and a blank to keep each row as wide."""
        book = self.book
        width = len(book.header.cells)
        texts = {}
        for row in book.sheet.rows:
            is_in_table = row.line > book.header.line and len(row.cells) >= width
            is_blank_line = width == 1 and not row.values
            lacks_the_cell = len(row.cells) <= self.position
            if is_in_table and lacks_the_cell and not is_blank_line:
                texts[row] = ""
        texts[book.header] = self.heading
        if book.is_brightspace and "<" not in self.heading:
            texts[book.header] += f" <Numeric MaxPoints:{round(out_of, 2):.10g}>"
        if book.points_row:
            texts[book.points_row] = self._format_number(out_of)
        return texts

    def replaced(self, grades: Mapping[Row, float]) -> list[Row]:
        """The rows in which writing these grades would overwrite a different value."""
        already_filled = [row for row in grades if row[self.position] not in ("", "-")]
        return [row for row in already_filled if _differs(row[self.position], grades[row])]

    def _format_number(self, number: float) -> str:
        """The number to at most two decimals, with this file's decimal mark."""
        return f"{number:.2f}".rstrip("0").rstrip(".").replace(".", self.decimal_mark)

    @cached_property
    def _maximum_column(self) -> int | None:
        """The column that gives each student's maximum grade, or None if there is none or it is unclear which."""
        book = self.book
        next_column = self.position + 1
        headed_maximum = [at for at, heading in enumerate(book.headings) if headings.is_maximum(heading)]
        candidates = [at for at in headed_maximum if any(row[at] for row in book.students)]
        if next_column in candidates:
            return next_column
        # In a Moodle worksheet of any language, the maximum follows the grade and is the same for everyone.
        next_values = {row[next_column] for row in book.students}
        if book.is_worksheet and len(next_values) == 1 and _AMOUNT.fullmatch(next_values.pop()):
            return next_column
        return candidates[0] if len(candidates) == 1 else None


def find_column(book: ClassList, name: str, id_column: int) -> Column:
    """The column with this heading, or a new one after the last."""
    name = " ".join(name.split())
    if not name or printable(name) != name:
        raise InputError('the column for the grades needs a printable name, such as "Bot league"')
    notes = []
    if long_rows := [row for row in book.students if len(row.values) > len(book.header.cells)]:
        first_line = long_rows[0].line
        problem = f"{count(len(long_rows), 'row')} had more cells than there are headings, first on line {first_line}"
        notes.append(Notice(f"{problem}; check that the cells there line up."))
    position = _existing_position(book, name)
    if position is None and name.casefold() == "grade":
        position = _only_brightspace_item(book)
    if position is None:
        return _new_column(book, name, notes)
    heading = book.header[position]
    # Canvas writes "(read only)" under the totals that it works out itself.
    is_computed = book.points_row is not None and headings.plain(book.points_row[position]) == "readonly"
    if item := headings.grade_item(heading):
        is_computed = is_computed or item.is_computed
        if item.display.casefold() not in ("", "score"):
            shown = f'Blackboard shows "{item.name}" as {item.display}, and the grades were written as points'
            notes.append(Notice(f"{shown}; check them after you upload the file."))
    if position in (id_column, *book.id_columns) or headings.name_part(heading):
        raise InputError(f'{book.source}: column "{heading}" says who the students are; choose another for the grades')
    if is_computed or headings.is_maximum(heading) or headings.means(heading, "end of line"):
        raise InputError(f'{book.source}: column "{heading}" is read-only; choose the assignment\'s own column')
    if book.is_worksheet and _is_scale_column(book, position + 1):
        raise InputError(
            f'{book.source}: column "{heading}" takes a scale, such as Fail and Pass, and Moodle would skip numbers in '
            "it; set the assignment's grade type to Point, and download the worksheet again"
        )
    _check_canvas_imports(book, heading, is_new=False)
    _check_blackboard_imports(book, heading, is_new=False)
    return Column(book, position, heading, is_new=False, notes=tuple(notes))


def _check_canvas_imports(book: ClassList, heading: str, is_new: bool) -> None:
    """Refuse a heading that Canvas, without saying so, does not import as an assignment."""
    if not _is_for_canvas(book):
        return
    if heading in _CANVAS_STUDENT_DETAILS and not is_new:
        raise InputError(f'{book.source}: Canvas imports no grades from column "{heading}"; choose another')
    if total := _CANVAS_TOTALS.search(heading):
        cause = f'Canvas would not import "{heading}" as an assignment, because it keeps "{total[0]}" for its totals'
        if is_new:
            raise InputError(f"{book.source}: {cause}; choose a name without those words")
        raise InputError(
            f"{book.source}: {cause}; choose another column, or rename the assignment in Canvas and export the "
            "gradebook again"
        )


def _is_for_canvas(book: ClassList) -> bool:
    """Canvas also imports a gradebook that has no SIS columns."""
    has_its_columns = {"Student", "ID", "Section"} <= set(book.headings)
    return book.is_canvas or (has_its_columns and book.points_row is not None)


def _check_blackboard_imports(book: ClassList, heading: str, is_new: bool) -> None:
    """Refuse a column that Blackboard doesn't have. Its help on working offline says what an upload makes of one."""
    if not _is_for_blackboard(book):
        return
    if headings.is_blackboard_item(heading) and not is_new:
        return
    similar = _similar_heading(book, heading) if is_new else None
    hint = "" if similar is None else f'. Did you mean "{similar}"?'
    raise InputError(
        f'{book.source}: "{heading}" is not one of Blackboard\'s grade columns, and an upload would add it as text '
        f"that is worth 0 points; create the column in Blackboard, and download the gradebook again{hint}"
    )


def _is_for_blackboard(book: ClassList) -> bool:
    """A download with no grade columns is known by what it says of each student."""
    has_its_columns = {"username", "lastaccess", "availability"} <= set(map(headings.plain, book.headings))
    return has_its_columns or any(map(headings.is_blackboard_item, book.headings))


def _only_brightspace_item(book: ClassList) -> int | None:
    """The column that "Grade" means in Brightspace, where every item's heading has that word.

    It is the gradebook's only item, provided that no student has a mark in it yet.
    """
    items = [at for at, heading in enumerate(book.headings) if headings.grade_item(heading)]
    if book.is_brightspace and len(items) == 1 and not any(row[items[0]] for row in book.students):
        return items[0]
    return None


def _is_scale_column(book: ClassList, position: int) -> bool:
    """Whether a worksheet's column lists the named grades that are allowed, such as Fail and Pass."""
    if book.column_of("scale") == position:
        return True
    # In any language, a scale is the same few lines in every row.
    cells = {row.cells[position] if position < len(row.cells) else "" for row in book.students}
    return len(cells) == 1 and "\n" in cells.pop()


def _existing_position(book: ClassList, name: str) -> int | None:
    """The column that a name means, trying the exact heading first and then looser spellings of it."""

    def bare(text: str) -> str:
        # Unlike `plain`, this keeps "Lab 1.1" apart from "Lab 11".
        lower_case = unicodedata.normalize("NFKC", text).casefold()
        return " ".join(re.split(r"[\s_-]+", lower_case)).strip()

    comparisons: tuple[Callable[[str], bool], ...] = (
        lambda heading: heading == name,
        lambda heading: bare(heading) == bare(name),
        lambda heading: bare(headings.assignment(heading)) == bare(name),
        lambda heading: bare(headings.assignment(heading)).replace(" ", "") == bare(name).replace(" ", ""),
    )
    for fits in comparisons:
        found = [at for at, heading in enumerate(book.headings) if heading and fits(heading)]
        if len(found) > 1:
            listed = " and ".join(f'"{book.header[at]}" (column {at + 1})' for at in found[:5])
            raise InputError(f'{book.source}: "{name}" could be {listed}; give the whole heading, or rename one')
        if found:
            return found[0]
    return None


def _new_column(book: ClassList, name: str, notes: list[Notice]) -> Column:
    """A column to add after the last, with a note that says so. A heading that the file can't hold is refused."""
    if _FORMULA.search(name):
        raise InputError(f'a spreadsheet would take the heading "{name}" for a formula; leave out its =, +, - or @')
    try:
        book.sheet.encoding.encode(name)
    except UnicodeEncodeError:
        raise InputError(f'{book.source} is in an encoding that can\'t hold "{name}"; save it as CSV UTF-8') from None
    _check_canvas_imports(book, name, is_new=True)
    _check_blackboard_imports(book, name, is_new=True)
    similar = _similar_heading(book, name)
    hint = "" if similar is None else f' Did you mean "{similar}"?'
    notes.append(Notice.remark(f'There was no column "{name}", so it was added.{hint}'))
    if book.is_worksheet:
        notes.append(Notice('Moodle reads grades only from a worksheet\'s own column, which in English is "Grade".'))
    if book.is_brightspace and not headings.grade_item(name):
        name += " Points Grade"  # Brightspace imports no column of numbers without this
    after_the_last = max(len(row.values) for row in (book.header, *book.body))
    return Column(book, after_the_last, name, is_new=True, notes=tuple(notes))


def _similar_heading(book: ClassList, name: str) -> str | None:
    """The heading that the user may have meant by a name that matches none."""
    wanted = name.casefold()
    spellings = {headings.assignment(heading).casefold(): heading for heading in book.headings}
    near = difflib.get_close_matches(wanted, spellings, n=1, cutoff=0.75)
    if not near:
        near = [spelling for spelling in spellings if wanted in spelling]
    for spelling in near:
        # One that differs only in its number is another week's column, and not a typing mistake.
        if re.sub(r"\d+", "0", spelling) != re.sub(r"\d+", "0", wanted):
            return spellings[spelling]
    return None


def _usual_decimal_mark(texts: Iterable[str]) -> str:
    """The point or comma that most of the decimal numbers among these texts use, or "" if there are none."""
    marks = Counter(decimal[1] for text in texts if (decimal := _DECIMAL.fullmatch(text)))
    return max(marks, key=lambda mark: marks[mark], default="")


def _differs(text: str, grade: float) -> bool:
    """Whether a cell holds anything but this grade."""
    if not re.fullmatch(r"\d+([.,]\d+)?", text):
        return True
    return float(text.replace(",", ".")) != grade
