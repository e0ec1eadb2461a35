"""An Excel workbook's sheets, each as the CSV file that it could have been saved as."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arena.classlists.cell_formats import as_shown
from arena.errors import InputError

LARGEST_UNPACKED = 64 << 20
MOST_CELLS = 2_000_000
"""From A1 to the last row and column that hold anything, over all the sheets."""
_MOST_BLANKS = 20_000_000
"""In one sheet. A cell that has only a colour or a border costs time, though it holds nothing."""
_STRICT_NAMESPACES = {
    b"purl.oclc.org/ooxml/spreadsheetml/main": b"schemas.openxmlformats.org/spreadsheetml/2006/main",
    b"purl.oclc.org/ooxml/officeDocument/": b"schemas.openxmlformats.org/officeDocument/2006/",
}
"""Excel can save as "Strict Open XML", and openpyxl knows only the usual names."""


@dataclass(frozen=True)
class Worksheet:
    name: str
    text: str
    """With commas between its cells."""
    is_hidden: bool
    error_cells: Sequence[str]
    """The addresses of the cells that show an error such as #N/A."""
    uncalculated_cells: Mapping[tuple[int, int], str]
    """By line and column, the addresses of the formulas whose results were never saved, as when a script wrote them."""


def read_workbook(data: bytes, source: str) -> list[Worksheet]:
    """The sheets that hold anything."""
    # Most class lists are text, and have no need of the library.
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings():
            # It warns of each feature that it would not write back.
            warnings.filterwarnings("ignore", module="openpyxl")
            packed = _repacked(data, source)
            # It gives either a formula or its result. Unless read-only, it makes every cell of a merged range.
            results = load_workbook(io.BytesIO(packed), read_only=True, keep_links=False, data_only=True)
            formulas = load_workbook(io.BytesIO(packed), read_only=True, keep_links=False)
            reader = _SheetReader(source)
            sheets = [reader.read(sheet, formulas[sheet.title]) for sheet in results.worksheets]
    except InputError:
        raise
    except Exception:  # openpyxl has no class of its own for a damaged file
        raise _not_readable(source) from None
    return [sheet for sheet in sheets if any(map(str.isalnum, sheet.text))]


def _not_readable(source: str) -> InputError:
    return InputError(
        f"{source} is a workbook that is damaged or is not .xlsx (such as .ods or .numbers), or it is a zip; "
        "open it in a spreadsheet and save it as CSV or .xlsx"
    )


def _too_large(source: str) -> InputError:
    return InputError(
        f"{source} unpacks to more than the limit of {LARGEST_UNPACKED >> 20} MB; delete the sheets not needed"
    )


def _repacked(data: bytes, source: str) -> bytes:
    """A workbook is a zip, which can lie about its sizes. The library is given only the bytes that were measured."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(packed, "w") as copy:
        members = archive.infolist()
        # Only for these two methods does `zipfile` unpack no more than it is asked for.
        if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise _not_readable(source)
        if sum(member.file_size for member in members) > LARGEST_UNPACKED:
            raise _too_large(source)
        for member in members:
            content = archive.open(member).read(member.file_size + 1)
            # The library would take many seconds to count this far.
            if content.count(b"</v>") > MOST_CELLS:
                raise InputError(f"{source} has more than the limit of {MOST_CELLS:,} cells; delete those not needed")
            for strict, usual in _STRICT_NAMESPACES.items():
                content = content.replace(strict, usual)
            copy.writestr(member.filename, content)
    return packed.getvalue()


@dataclass
class _SheetReader:
    """Reads one sheet after another, and stops as soon as they pass a limit between them."""

    source: str
    cells: int = 0
    characters: int = 0
    """A text is stored once however many cells show it, so the size of the zip doesn't limit these."""

    def read(self, results: Any, formulas: Any) -> Worksheet:
        texts: dict[int, dict[int, str]] = {}
        errors = []
        blanks = set()
        width = 0
        for cell in self._stored_cells(results):
            if cell.value is None:
                # A formula whose result is text may rightly have an empty one.
                if cell.data_type == "n":
                    blanks.add(cell.coordinate)
                continue
            if cell.data_type == "e":
                errors.append(cell.coordinate)
            text = as_shown(cell.value, cell.number_format)
            texts.setdefault(cell.row, {})[cell.column] = text
            width = max(width, cell.column)
            self.characters += len(text)
            self._check_limits(cell.row, width)
        height = max(texts, default=0)
        self.cells += height * width
        rows = (texts.get(number, {}) for number in range(1, height + 1))
        return Worksheet(
            name=results.title,
            text=_as_csv(rows, width),
            is_hidden=results.sheet_state != "visible",
            error_cells=errors,
            uncalculated_cells=self._with_formulas(blanks, formulas),
        )

    def _with_formulas(self, addresses: set[str], formulas: Any) -> dict[tuple[int, int], str]:
        if not addresses:
            return {}
        found = (cell for cell in self._stored_cells(formulas) if cell.data_type == "f")
        return {(cell.row, cell.column - 1): cell.coordinate for cell in found if cell.coordinate in addresses}

    def _stored_cells(self, sheet: Any) -> Iterator[Any]:
        """The cells that have a value, a formula or a style."""
        from openpyxl.cell.read_only import EMPTY_CELL

        # Some programs record a wrong size, which would hide rows.
        sheet.reset_dimensions()
        passed = 0
        for row in sheet.iter_rows():
            passed += len(row) + 1
            if passed > MOST_CELLS + _MOST_BLANKS:
                raise InputError(f"{self.source} has too many empty cells; copy the table into a new workbook")
            yield from (cell for cell in row if cell is not EMPTY_CELL)

    def _check_limits(self, height: int, width: int) -> None:
        if self.characters > LARGEST_UNPACKED:
            raise _too_large(self.source)
        if self.cells + height * width > MOST_CELLS:
            raise InputError(
                f"{self.source} has more than the limit of {MOST_CELLS:,} cells, since a sheet reaches to "
                f"row {height:,} and column {width:,}; copy the table into a new workbook"
            )


def _as_csv(rows: Iterable[dict[int, str]], width: int) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow(row.get(column, "") for column in range(1, width + 1))
    return text.getvalue()
