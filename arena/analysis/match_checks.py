"""Refusing a table of matches that could mean something other than a net score for each match, listed once.

Each check takes the rows by their line in the file, and raises `ValueError`.
"""

import unicodedata
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from arena.analysis.table_files import NO_VALUE, refuse
from arena.text import listed

_DRAWS = ("draw", "drawn", "tie", "tied")
_MOSTLY = 0.8
_FEW_SIZES = 3
"""With no more sizes of score than this, as with wins and losses, many rows mirror each other by chance."""


def named_verdicts(matches: pd.DataFrame) -> "pd.Series[int]":
    """1, 0 or -1 for `bot_a`, by the column `winner`."""
    return (matches["winner"] == matches["bot_a"]).astype(int) - (matches["winner"] == matches["bot_b"]).astype(int)


def check_winners(matches: pd.DataFrame) -> None:
    if "winner" not in matches:
        return
    words = matches["winner"].str.lower()
    is_unclear = (named_verdicts(matches) == 0) & ~words.isin([*NO_VALUE, *_DRAWS])
    advice = 'give its name, or "draw", or remove that column to let the scores decide'
    refuse(matches, is_unclear, 'has the winner "{winner}", which is neither of its bots; ' + advice)


def check_winner_column_is_used(matches: pd.DataFrame) -> None:
    if "winner" in matches and matches["winner"].str.lower().isin(NO_VALUE).all() and matches["score"].any():
        raise ValueError(
            'the column winner is empty; write "draw" if every match was drawn, or remove it to let the scores decide'
        )


def check_spellings(matches: pd.DataFrame) -> None:
    """Names that are nearly the same are surely different bots only if they played each other."""
    pairs = {frozenset(pair) for pair in zip(matches["bot_a"], matches["bot_b"], strict=True)}
    spellings: dict[str, list[str]] = defaultdict(list)
    for name in sorted({*matches["bot_a"], *matches["bot_b"]}):
        alike = spellings[" ".join(unicodedata.normalize("NFKC", name).casefold().split())]
        for other in alike:
            if frozenset((name, other)) not in pairs:
                raise ValueError(
                    f'"{other}" and "{name}" may be one bot; spell them the same way, or give them different names'
                )
        alike.append(name)


def check_net_scores(matches: pd.DataFrame) -> None:
    """Points are never negative. Net scores are, unless `bot_a` never lost, which only a column `winner` can show."""
    scores = matches["score"]
    if (scores < 0).any():
        return
    if "winner" in matches and (named_verdicts(matches) == np.sign(scores)).all():
        return
    seen = listed([f"{score:g}" for score in sorted(set(scores))], 5)
    raise ValueError(
        f"no score is negative ({seen}), so these may be points, as in chess. The column score should be bot_a's net "
        "score: its points minus bot_b's, so that 1, 0.5 and 0 become 1, 0 and -1. If they are net scores already, "
        'add a column winner that names bot_a, or says "draw" where the score is 0'
    )


def check_listed_once(matches: pd.DataFrame) -> None:
    events = dict(list(matches.groupby("event", sort=False))) if "event" in matches else {"": matches}
    for event, own in events.items():
        if _is_from_both_sides(own):
            where = f' of "{event!s}"' if event else ""
            raise ValueError(
                f"the matches{where} seem to be listed twice, once from each side; keep one row for each, such as "
                "those where bot_a comes before bot_b in the alphabet. If they are all different matches, list each "
                "pair the same way round every time, and change the sign of a score whose bots you swap"
            )


def _is_from_both_sides(matches: pd.DataFrame) -> bool:
    """Whether every row has a mirror image, or would have but for a few rows that are missing."""
    rows = Counter(zip(matches["bot_a"], matches["bot_b"], matches["score"], strict=True))
    mirrored = Counter(zip(matches["bot_b"], matches["bot_a"], -matches["score"], strict=True))
    alone = rows - mirrored
    if not alone:
        return True
    if matches["score"].abs().nunique() <= _FEW_SIZES:
        return False
    sides = {(a, b) for a, b, _ in alone}
    sides_disagree = any((b, a) in sides for a, b in sides)
    return not sides_disagree and alone.total() <= (1 - _MOSTLY) * len(matches)
