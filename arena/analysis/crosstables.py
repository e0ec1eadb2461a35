"""Reading a cross-table that came from elsewhere, as people and spreadsheets save one."""

import csv
import io
import math
import os
import re
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.errors import InputError
from arena.text import read, suggestion

LARGEST_FILE = 64 << 20
MOST_BOTS = 1000
_LONG = ("bot", "opponent", "mean_score")
_GROUPED = re.compile(r"[-+\u2212]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")

Row = tuple[str, list[str]]
"""Where a row is, and its cells."""


def square(source: pd.DataFrame | str | os.PathLike[str]) -> pd.DataFrame:
    """Each row's mean score against each column, with the same bots in the same order on both."""
    if isinstance(source, pd.DataFrame):
        labelled = not pd.api.types.is_integer_dtype(source.index) or set(source.index) == set(source.columns)
        label, text = "the cross-table", source.to_csv(index=labelled)
    else:
        label, text = os.fspath(source), read(Path(source), LARGEST_FILE)
    means: dict[tuple[str, str], float] = {}
    try:
        cells = _cells(unicodedata.normalize("NFKC", text))
        mark = _decimal_mark([cell for *_, cell in cells])
        for place, bot, opponent, cell in cells:
            if (bot, opponent) in means:
                raise ValueError(f"{place} gives {bot} against {opponent} a second time; keep to one event")
            means[bot, opponent] = _number(cell, mark, place)
    except (ValueError, csv.Error) as error:
        raise InputError(f"{label}: {error}") from None
    bots = list(dict.fromkeys(name for pair in means for name in pair))
    if not 2 <= len(bots) <= MOST_BOTS:
        raise InputError(f"{label}: a cross-table has 2 to {MOST_BOTS:,} bots, and this has {len(bots):,}")
    # The games are zero-sum, so half of the table is enough.
    rows = [[means.get((bot, other), 0 - means.get((other, bot), math.nan)) for other in bots] for bot in bots]
    _check_whole(np.isnan(rows) & ~np.eye(len(bots), dtype=bool), bots, label)
    return pd.DataFrame(rows, pd.Index(bots, name="bot"), pd.Index(bots, name="opponent"))


def _check_whole(missing: NDArray[np.bool_], bots: list[str], label: str) -> None:
    """Every pair must have met, or else one bot met all the rest and no others did. A gap is often a typo."""
    gaps = missing.sum(axis=1)
    if not gaps.any() or (len(bots) > 2 and sorted(gaps) == [0] + [len(bots) - 2] * (len(bots) - 1)):
        return
    odd = len(bots) - 1 - int(gaps[::-1].argmax())
    other, advice = bots[missing[odd].argmax()], suggestion(bots[odd], bots[:odd] + bots[odd + 1 :])
    raise InputError(f'{label} has no score for "{bots[odd]}" against "{other}"{advice}')


def _cells(text: str) -> list[tuple[str, str, str, str]]:
    """The place, bot, opponent and score of each cell, under the first separator that gives a header."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = [(f"line {reader.line_num}", [cell.strip() for cell in row]) for row in reader if "".join(row).strip()]
        if cells := _long_form(rows) or _square_form(rows):
            return [cell for cell in cells if cell[3].lower() not in ("", "-", "nan", "na", "n/a")]
    raise ValueError(f"it needs the columns {', '.join(_LONG)}, or the same bots' names along its top and its side")


def _long_form(rows: list[Row]) -> list[tuple[str, str, str, str]]:
    for at, (_, header) in enumerate(rows[:20]):
        names = [re.sub(r"[\s_-]+", "_", name.lower()) for name in header]
        if set(_LONG) <= set(names):
            bot, opponent, score = map(names.index, _LONG)
            body = [(place, cells) for place, cells in rows[at + 1 :] if cells != header]
            for place, cells in body:
                if (
                    len(cells) <= max(bot, opponent, score)
                    or not (cells[bot] and cells[opponent])
                    or any(cells[len(header) :])
                ):
                    raise ValueError(f"{place} should have a bot, an opponent and a score, and no more than the header")
            return [(place, cells[bot], cells[opponent], cells[score]) for place, cells in body]
    return []


def _square_form(rows: list[Row]) -> list[tuple[str, str, str, str]]:
    for at, (_, header) in enumerate(rows[:20]):
        names, body = [name for name in header[1:] if name], rows[at + 1 :]
        if len(names) > 1 and Counter(names) == Counter(cells[0] for _, cells in body):
            return [
                (place, cells[0], opponent, cell)
                for place, cells in body
                for opponent, cell in zip(header[1:], cells[1:], strict=False)
                if opponent
            ]
    return []


def _decimal_mark(cells: list[str]) -> str:
    """The mark that the table's numbers use, or nothing where all of them could be read either way."""
    if any("," in cell and not _GROUPED.fullmatch(cell) for cell in cells):
        return ","
    return "" if not any("." in cell for cell in cells) else "."


def _number(cell: str, mark: str, place: str) -> float:
    if "," in cell and not mark:
        raise ValueError(f'{place} has "{cell}", whose comma could mark decimals or thousands; write it without one')
    plain = cell.replace("\u2212", "-")
    plain = plain.replace(".", "").replace(",", ".") if mark == "," and "," in cell else plain.replace(",", "")
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", plain):
        raise ValueError(f'{place} has "{cell}" where a score should be')
    return float(plain)
