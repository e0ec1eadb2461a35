"""Reading a cross-table that came from elsewhere, as people and spreadsheets save one."""

import os
import unicodedata
import warnings
from itertools import product

import numpy as np
import pandas as pd

from arena.analysis.match_files import NEEDS
from arena.analysis.table_files import (
    MOST_BOTS,
    NO_VALUE,
    ROWS_SEARCHED,
    TableSource,
    column_name,
    numbers,
    readings,
    refuse,
    text_of,
)
from arena.errors import InputError
from arena.text import listed, suggestion

_MOST_SHARED = 0.1
_LONG = ["bot", "opponent", "mean_score"]


def square(source: TableSource, centre: bool = True) -> pd.DataFrame:
    """Each row's mean score against each column, with the same bots in the same order on both."""
    if isinstance(source, pd.DataFrame):
        labelled = not pd.api.types.is_integer_dtype(source.index) or set(source.index) == set(source.columns)
        label = "the cross-table"
        text = source.to_csv(index=labelled)
    else:
        label = os.fspath(source)
        text = text_of(source)
    try:
        cells = _cells(unicodedata.normalize("NFKC", text), label)
        repeated = "gives {bot} against {opponent} a second time; keep to one event. If each row is a match: " + NEEDS
        refuse(cells, cells.duplicated(_LONG[:2]), repeated)
        cells = cells.assign(mean_score=numbers(cells["mean_score"]))
    except ValueError as error:
        raise InputError(f"{label}: {error}") from None
    bots = list(pd.unique(cells[_LONG[:2]].to_numpy().ravel()))
    if not 2 <= len(bots) <= MOST_BOTS:
        raise InputError(f"{label}: a cross-table has 2 to {MOST_BOTS:,} bots, and this has {len(bots):,}")
    table = cells.pivot(index="bot", columns="opponent", values="mean_score").reindex(index=bots, columns=bots)
    # Half of a table is enough. Its diagonal, if given, is the score of a level pair: 0.5 for win rates.
    own = pd.Series(np.diag(table))
    if own.nunique() != 1:
        _check_net_scores(table, label)
    table = table.where(table.notna(), 2 * (own.max() if own.nunique() == 1 else 0) - table.T)
    _check_whole(table, bots, label)
    return _centred(table, label) if centre else table


def _check_net_scores(table: pd.DataFrame, label: str) -> None:
    """With no diagonal to go by, a missing score is the negative of its mirror image, which suits only net scores."""
    is_given = table.notna().to_numpy() & ~np.eye(len(table), dtype=bool)
    if (is_given == is_given.T).all():
        return
    scores = table.to_numpy()[is_given]
    is_bare_half = not (is_given & is_given.T).any()
    is_too_large_for_rates = is_bare_half and scores.max() > 100
    if scores.min() >= 0 and not is_too_large_for_rates:
        raise InputError(
            f"{label} gives a pair's score from one side only, and no score is negative, so they could be net scores "
            "or win rates. Add each bot's score against itself: 0 for net scores, and 0.5 or 50% for win rates"
        )


def _centred(table: pd.DataFrame, label: str) -> pd.DataFrame:
    """A table that measured each pair twice is zero-sum but for a little luck, and is left as it is."""
    shared, lead = (table + table.T) / 2, (table - table.T) / 2
    if (shared**2).sum().sum() > _MOST_SHARED**2 * (lead**2).sum().sum():
        total = 2 * shared.mask(np.eye(len(table), dtype=bool)).mean().mean()
        warnings.warn(
            f"{label} is not zero-sum: a pair's two scores add up to {total:z.3g} on average, as in a table of win "
            "rates or points. Each score was centred, to half of its lead over the opponent's.",
            stacklevel=4,
        )
        return lead
    return table


def _check_whole(table: pd.DataFrame, bots: list[str], label: str) -> None:
    """Every pair must have met, or else one bot met all the rest and no others did. A gap is often a typo."""
    missing = table.isna().to_numpy() & ~np.eye(len(bots), dtype=bool)
    gaps = missing.sum(axis=1)
    if not gaps.any() or (len(bots) > 2 and sorted(gaps) == [0] + [len(bots) - 2] * (len(bots) - 1)):
        return
    odd = len(bots) - 1 - int(gaps[::-1].argmax())
    other = bots[missing[odd].argmax()]
    advice = suggestion(bots[odd], bots[:odd] + bots[odd + 1 :])
    raise InputError(f'{label} has no score for "{bots[odd]}" against "{other}"{advice}')


def _cells(text: str, label: str) -> pd.DataFrame:
    """The bot, opponent and score of each cell, indexed by line, under the first separator that gives a header."""
    near_miss = ""
    for rows in readings(text, label):
        for form, at in product((_long_form, _square_form), range(min(ROWS_SEARCHED, len(rows)))):
            cells: pd.DataFrame | None = form(rows.iloc[at], rows.iloc[at + 1 :])
            if cells is not None and len(cells):
                return cells[~cells["mean_score"].str.lower().isin(NO_VALUE)]
        for at in range(min(ROWS_SEARCHED, len(rows))):
            near_miss = near_miss or _strays(rows.iloc[at], rows.iloc[at + 1 :])
    if near_miss:
        raise ValueError(f"{near_miss}. If it isn't a cross-table: {NEEDS}")
    raise ValueError(
        f"{NEEDS}. A cross-table needs the columns {', '.join(_LONG)}, "
        "or the same bots' names along its top and its side"
    )


def _long_form(header: list[str], body: pd.Series) -> pd.DataFrame | None:
    names = list(map(column_name, header))
    if not set(_LONG) <= set(names):
        return None
    body = body[body.map(header.__ne__)]
    cells = pd.DataFrame({name: body.str[names.index(name)] for name in _LONG})
    bad = cells.isna().any(axis=1) | cells[_LONG[:2]].eq("").any(axis=1) | body.str[len(header) :].map(any)
    refuse(cells, bad, "should have a bot, an opponent and a score, and no more than the header")
    return cells


def _square_form(header: list[str], body: pd.Series) -> pd.DataFrame | None:
    header = _spelled_as_the_rows(header, body)
    names = sorted(filter(None, header[1:]))
    if not 1 < len(names) == len(body) or names != sorted(body.str[0]):
        return None
    table: pd.DataFrame = body.apply(pd.Series).fillna("").reindex(columns=range(len(header)), fill_value="")
    cells = table.melt([0], ignore_index=False).set_axis(_LONG, axis=1).sort_index(kind="stable")
    return cells.assign(opponent=header[1:] * len(body)).query("opponent != ''")


def _spelled_as_the_rows(header: list[str], body: pd.Series) -> list[str]:
    """The header, with each name that differs from a row's only in letter case spelled as that row has it."""
    rows = [row[0] for row in body]
    spellings = {name.casefold(): name for name in rows}
    return [name if name in rows else spellings.get(name.casefold(), name) for name in header]


def _strays(header: list[str], body: pd.Series) -> str:
    """What keeps a table from being square, if most of its rows and columns do have the same names."""
    columns = [name for name in _spelled_as_the_rows(header, body)[1:] if name]
    rows = {line: row[0] for line, row in body.items()}
    shared = set(columns) & set(rows.values())
    if len(shared) < 2 or 2 * len(shared) < len(columns):
        return ""
    problems = [f'the column "{name}" has no row' for name in columns if name not in shared]
    problems += [f'the row "{name}" on line {line} has no column' for line, name in rows.items() if name not in shared]
    for kind, names in (("column", columns), ("row", list(rows.values()))):
        problems += [f'there is more than one {kind} "{name}"' for name in sorted(shared) if names.count(name) > 1]
    return f"{listed(problems, 6)}; keep one row and one column for each bot" if problems else ""
