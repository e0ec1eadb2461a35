"""An Excel workbook's sheets, each as the CSV file that it could have been saved as."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from arena.errors import InputError

LARGEST_UNPACKED = 64 << 20
MOST_CELLS = 2_000_000
"""From A1 to the last row and column that hold anything, over all the sheets."""

_FILLED_CELL = re.compile(
    rb"<(?:\w+:)?c\s(?P<attributes>(?>[^<>]*))(?<!/)>(?!\s*</)" rb"(?:\s*<(?:\w+:)?v>(?P<value>\d{1,9})<)?"
)
_ADDRESS = re.compile(rb"""\br=["']([A-Za-z]{1,9})(\d{1,12})["']""")
_SHARED_TEXT = re.compile(rb"""\bt=["']s["']""")
_FORMULA_WITHOUT_VALUE = re.compile(
    rb"<(?:\w+:)?c\s(?P<attributes>(?>[^<>]*))>\s*<(?:\w+:)?f\b(?>[^<>]*)>(?:(?>[^<]*)</(?:\w+:)?f>)?\s*"
    rb"(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>"
)
_TEXT_FROM_A_FORMULA = re.compile(rb"""\bt=["']str["']""")
_ERROR = re.compile(rb"""\bt=["']e["']""")


@dataclass(frozen=True)
class Worksheet:
    name: str
    text: str
    """With commas between its cells."""
    is_hidden: bool


@dataclass(frozen=True)
class Workbook:
    sheets: Sequence[Worksheet]
    """Those that hold anything."""
    error_cells: Sequence[str]
    """The addresses of the cells that show an error such as #N/A, which are read as empty."""
    uncalculated_cells: Sequence[str]
    """The addresses of the formulas whose results were never saved, as when a script wrote the file."""


def read_workbook(data: bytes, source: str) -> Workbook:
    # Most class lists are text, and have no need of the library.
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        parts = _unpacked(data, source)
        _check_size_when_read(parts, source)
        workbook = CalamineWorkbook.from_filelike(_packed(parts))
        sheets = []
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                sheets.append(Worksheet(sheet.name, _as_csv(rows), sheet.visible != SheetVisibleEnum.Visible))
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError):
        raise _not_readable(source) from None
    filled = [sheet for sheet in sheets if re.search(r"\w", sheet.text)]
    return Workbook(filled, _error_cells(parts), _uncalculated_cells(parts))


def _not_readable(source: str) -> InputError:
    return InputError(
        f"{source} is a workbook that is damaged or is not .xlsx (such as .ods or .numbers), or it is a zip; "
        "open it in a spreadsheet and save it as CSV or .xlsx"
    )


def _too_large(source: str) -> InputError:
    return InputError(
        f"{source} unpacks to more than the limit of {LARGEST_UNPACKED >> 20} MB; delete the sheets not needed"
    )


def _unpacked(data: bytes, source: str) -> dict[str, bytes]:
    """A workbook is a zip. No part is read past its declared size, which `zipfile` holds to for these two methods."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        methods = {member.compress_type for member in members}
        if "xl/workbook.xml" not in archive.namelist() or methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise _not_readable(source)
        if sum(member.file_size for member in members) > LARGEST_UNPACKED:
            raise _too_large(source)
        return {member.filename: archive.open(member).read(member.file_size + 1) for member in members}


def _packed(parts: Mapping[str, bytes]) -> io.BytesIO:
    """The library is given only the bytes that were measured, since a zip can lie about its sizes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    packed.seek(0)
    return packed


def _check_size_when_read(parts: Mapping[str, bytes], source: str) -> None:
    """The library makes room for every cell up to the furthest, and copies a shared text into each cell that has it.

    If that takes more memory than there is, it ends the whole process.
    """
    text_sizes = [len(text) for text in re.split(rb"</(?:\w+:)?si>", parts.get("xl/sharedStrings.xml", b""))]
    cells = 0
    copied = 0
    for content in parts.values():
        last_row = 0
        last_column = 0
        for cell in _FILLED_CELL.finditer(content):
            if address := _ADDRESS.search(cell["attributes"]):
                last_column = max(last_column, _column_number(address[1]))
                last_row = max(last_row, int(address[2]))
            if cell["value"] and _SHARED_TEXT.search(cell["attributes"]):
                if int(cell["value"]) >= len(text_sizes) - 1:
                    raise _not_readable(source)
                copied += text_sizes[int(cell["value"])]
        cells += last_row * last_column
        if cells > MOST_CELLS:
            raise InputError(
                f"{source} has more than the limit of {MOST_CELLS:,} cells, since a sheet reaches to row {last_row:,} "
                f"and column {last_column:,}; copy the table into a new workbook"
            )
    if copied > LARGEST_UNPACKED:
        raise _too_large(source)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def _error_cells(parts: Mapping[str, bytes]) -> list[str]:
    with_errors = [content for content in parts.values() if _ERROR.search(content)]
    cells = [cell["attributes"] for content in with_errors for cell in _FILLED_CELL.finditer(content)]
    return _addresses(filter(_ERROR.search, cells))


def _uncalculated_cells(parts: Mapping[str, bytes]) -> list[str]:
    """A formula whose result is text may rightly have an empty one."""
    cells = [cell["attributes"] for content in parts.values() for cell in _FORMULA_WITHOUT_VALUE.finditer(content)]
    return _addresses(attributes for attributes in cells if not _TEXT_FROM_A_FORMULA.search(attributes))


def _addresses(attributes_of_each_cell: Iterable[bytes]) -> list[str]:
    addresses = map(_ADDRESS.search, attributes_of_each_cell)
    return [(address[1] + address[2]).decode() for address in addresses if address]


def _as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(cell: object) -> str:
    """A whole number has no ".0", and a date is as 2026-03-02."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        # Excel keeps 15 digits. A longer ID has lost some, and comes out in the notation for which IDs are refused.
        return f"{cell:.15G}"
    return str(cell)
