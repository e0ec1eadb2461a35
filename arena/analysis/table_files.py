"""What reading any table from elsewhere needs: its text, its rows under each separator, and its numbers."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from arena.csv_rows import DELIMITERS, first_rows, split
from arena.files import read_bytes
from arena.text import decode

LARGEST_FILE = 64 << 20
MOST_BOTS = 1000
ROWS_SEARCHED = 20
"""For the row of headings."""
NO_VALUE = ("", "-", "nan", "na", "n/a")
_FEWEST_COLUMNS = 3
_MOST_ROWS = 10_000_000
_GROUPED = r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?"

TableSource = pd.DataFrame | str | os.PathLike[str]


def text_of(path: str | os.PathLike[str]) -> str:
    return decode(read_bytes(Path(path), LARGEST_FILE), os.fspath(path))


def readings(text: str, source: str) -> Iterator[pd.Series]:
    """Under each delimiter that gives columns: the cells of each row that holds anything, by its line."""
    for delimiter in DELIMITERS:
        if any(len(row.cells) >= _FEWEST_COLUMNS for row in first_rows(text, delimiter, ROWS_SEARCHED)):
            rows = {row.line: row.texts for row in split(text, delimiter, source, _MOST_ROWS)}
            yield pd.Series({line: texts for line, texts in rows.items() if any(texts)})


def column_name(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.strip().lower())


def numbers(texts: pd.Series) -> pd.Series:
    """The scores. A comma is the decimal mark if any number has one that can't be a thousands mark."""
    cells = texts.to_frame("text")
    plain = texts.str.replace("\u2212", "-").str.removesuffix("%").str.rstrip()
    comma = plain.str.contains(",")
    if not plain[comma].str.fullmatch(_GROUPED).all():
        plain = plain.mask(comma, plain.str.replace(".", "").str.replace(",", "."))
    elif not plain.str.contains(".", regex=False).any():
        refuse(cells, comma, 'has "{text}", whose comma could mark decimals or thousands; write it without one')
    plain = plain.str.replace(",", "")
    refuse(cells, ~plain.str.fullmatch(_NUMBER), 'has "{text}" where a score should be')
    return plain.astype(float)


def refuse(cells: pd.DataFrame, bad: pd.Series, complaint: str) -> None:
    if bad.any():
        raise ValueError(f"line {bad.idxmax()} " + complaint.format(**cells[bad].iloc[0]))
