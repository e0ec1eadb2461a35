"""Reading a table of matches that came from elsewhere, with a row for each match."""

import os
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.analysis import match_checks, table_files
from arena.analysis.event_scores import EventScores
from arena.analysis.table_files import MOST_BOTS, NO_VALUE, ROWS_SEARCHED, TableSource, column_name, numbers, refuse
from arena.errors import InputError
from arena.text import count, listed, printable

NEEDED = ("bot_a", "bot_b", "score")
NEEDS = "a table of matches needs the columns bot_a, bot_b and score, which is bot_a's net score"
_OPTIONAL = ("event", "rounds", "winner", "fault_a", "fault_b")
_MOST_CELLS = 20_000_000
"""Pairs times the most matches that any pair has."""


@dataclass(frozen=True)
class _Scale:
    """The `ScoreScale` of a game that is known only by its scores."""

    score_step: float
    luck: float
    widest_score: float
    draw_margin: float


def read_matches(source: TableSource) -> pd.DataFrame | None:
    """The matches, with the `NEEDED` columns and any `_OPTIONAL` ones; None if the table doesn't have those."""
    is_frame = isinstance(source, pd.DataFrame)
    label = "the table of matches" if isinstance(source, pd.DataFrame) else os.fspath(source)
    text = source.to_csv(index=False) if isinstance(source, pd.DataFrame) else table_files.text_of(source)
    try:
        cells = _cells(text, label)
        return None if cells is None else _checked(cells, label)
    except ValueError as error:
        counting = " (its headings are line 1)" if is_frame else ""
        raise InputError(f"{label}{counting}: {printable(str(error))}") from None


def _cells(text: str, label: str) -> pd.DataFrame | None:
    for rows in table_files.readings(text, label):
        for at, header in enumerate(rows.head(ROWS_SEARCHED)):
            names = list(map(column_name, header))
            if not set(NEEDED) <= set(names):
                continue
            if twice := [name for name in (*NEEDED, *_OPTIONAL) if names.count(name) > 1]:
                raise ValueError(f"it has more than one column {twice[0]}; keep one")
            body = rows.iloc[at + 1 :]
            body = body[body.map(header.__ne__)]
            if body.empty:
                raise ValueError("it has no matches")
            cells = pd.DataFrame({name: body.str[names.index(name)] for name in (*NEEDED, *_OPTIONAL) if name in names})
            refuse(cells, body.str[len(header) :].map(any), "has more cells than the headings")
            return cells.fillna("")
    return None


def _checked(cells: pd.DataFrame, label: str) -> pd.DataFrame:
    refuse(cells, cells[["bot_a", "bot_b"]].eq("").any(axis=1), "should name two bots")
    reasons = {
        "with no score": cells["score"].str.lower().isin(NO_VALUE),
        "of a bot against itself": cells["bot_a"] == cells["bot_b"],
    }
    for reason, unusable in reasons.items():
        if lines := [str(line) for line in cells.index[unusable[cells.index]]]:
            left_out = count(len(lines), "match", "matches")
            warnings.warn(f"{label}: left out {left_out} {reason}, on line {listed(lines, 10)}", stacklevel=4)
            cells = cells[~unusable[cells.index]]
    bots = pd.unique(cells[["bot_a", "bot_b"]].to_numpy().ravel())
    if not 2 <= len(bots) <= MOST_BOTS:
        raise ValueError(f"it should have 2 to {MOST_BOTS:,} bots, and has {len(bots):,}")
    matches = cells.assign(score=numbers(cells["score"]))
    if "event" in matches and matches["event"].ne("").any():
        refuse(matches, matches["event"].eq(""), "has no event, though other lines have one")
    match_checks.check_winners(matches)
    if not is_our_own(matches):
        match_checks.check_spellings(matches)
        match_checks.check_winner_column_is_used(matches)
        match_checks.check_net_scores(matches)
        match_checks.check_listed_once(matches)
    return matches


def is_our_own(matches: pd.DataFrame) -> bool:
    """Whether it has the columns that mark the arena's own matches.csv, whose meaning is known."""
    return {"winner", "fault_a", "fault_b"} <= set(matches.columns)


def scores_of(matches: pd.DataFrame) -> EventScores:
    """One event's matches, whichever way round each is listed."""
    bots = pd.Index(sorted({*matches["bot_a"], *matches["bot_b"]}))
    first, second = (bots.get_indexer(pd.Index(matches[side])) for side in ("bot_a", "bot_b"))
    sign = np.where(first < second, 1, -1)
    pairs, fixture = np.unique(np.sort([first, second], axis=0), axis=1, return_inverse=True)
    repetition = matches.groupby(fixture.ravel()).cumcount().to_numpy()
    shape = pairs.shape[1], repetition.max() + 1
    if shape[0] * shape[1] > _MOST_CELLS:
        raise InputError(f"one pair has {shape[1]:,} matches, which is too many beside {shape[0]:,} other pairs")
    cells = fixture.ravel(), repetition
    scores, verdicts, forfeited = np.full(shape, np.nan), np.zeros(shape, np.int64), np.zeros(shape, bool)
    scores[cells] = sign * matches["score"]
    verdicts[cells] = sign * _verdicts(matches)
    for side in {"fault_a", "fault_b"} & set(matches.columns):
        forfeited[cells] |= ~matches[side].str.lower().isin(NO_VALUE).to_numpy()
    return EventScores(list(bots), pairs[0], pairs[1], scores, verdicts, forfeited, _scale(matches, scores, verdicts))


def _verdicts(matches: pd.DataFrame) -> "pd.Series[int]":
    if "winner" in matches:
        return match_checks.named_verdicts(matches)
    return (matches["score"] > 0).astype(int) - (matches["score"] < 0).astype(int)


def _scale(matches: pd.DataFrame, scores: np.ndarray, verdicts: np.ndarray) -> _Scale:
    """Whole scores are taken to count rounds, of which one moves the score by 2 if it goes the other way."""
    sizes = matches["score"].abs()
    is_whole = bool((sizes % 1 == 0).all())
    step = 2.0 if is_whole else float(np.diff(np.unique([0, *sizes])).min())
    rounds = pd.to_numeric(matches["rounds"], errors="coerce").max() if "rounds" in matches else np.nan
    # The spread within pairs stands in for that of random play.
    residuals = scores - np.nanmean(scores, axis=1, keepdims=True)
    freedom = max(len(matches) - len(scores), 1)
    return _Scale(
        score_step=step,
        luck=2 * float(np.sqrt(np.nansum(residuals**2) / freedom)),
        widest_score=float(rounds) if is_whole and sizes.max() <= rounds else np.inf,
        draw_margin=float(np.nanmax(np.abs(scores), where=verdicts == 0, initial=0)),
    )
