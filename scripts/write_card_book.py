"""Write arena/games/penney/card_book.py from the exact odds of every pair of calls. It takes a few minutes."""

import textwrap
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from arena.games.penney import HumbleNishiyama, card_odds
from arena.games.penney.game import LENGTHS

HEADER = '''"""Best play in the Humble-Nishiyama game, by scoring and length.

Written by scripts/write_card_book.py, because weighing a million pairs of long calls takes minutes and a bot
has seconds. REPLIES holds the best reply to each call that starts with red, as positions in `game.calls`.
"""

# fmt: off
'''


@dataclass(frozen=True)
class Page:
    decisive_share: float
    opening: str
    replies: str


def page(game: HumbleNishiyama) -> Page:
    """Best play under one scoring and length. Equal calls are settled by their order."""
    openings = game.calls[: len(game.calls) // 2]
    pairs = [(first, second) for first in openings for second in game.calls if second != first]
    table = card_odds.odds(pairs, game.scoring).reshape(len(openings), -1, 3)
    edge = (table[..., 2] - table[..., 0]).round(11)
    # A call's own position is missing from its row.
    replies = [best + (best >= own) for own, best in enumerate(edge.argmax(axis=1))]
    opening = openings[int(edge.max(axis=1).argmin())]
    return Page(round(float(1 - np.mean(table[..., 1])), 6), opening, " ".join(map(str, replies)))


def main() -> None:
    pages = {
        f'("{scoring}", {length})': page(HumbleNishiyama(length=length, scoring=scoring))
        for scoring in HumbleNishiyama.scorings
        for length in LENGTHS
    }
    lines = ["DECISIVE_SHARE = {", *(f"    {key}: {p.decisive_share}," for key, p in pages.items()), "}", ""]
    lines += ["OPENING = {", *(f'    {key}: "{p.opening}",' for key, p in pages.items()), "}", "", "REPLIES = {"]
    for key, p in pages.items():
        lines += [f"    {key}: (", *(f'        "{row} "' for row in textwrap.wrap(p.replies, 96)), "    ),"]
    target = Path(card_odds.__file__).with_name("card_book.py")
    target.write_text(HEADER + "\n".join([*lines, "}", ""]))


if __name__ == "__main__":
    main()
