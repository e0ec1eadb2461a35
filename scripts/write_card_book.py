"""Write arena/games/penney/card_book.json from the exact odds of every pair of calls. It takes a few minutes."""

import json
from pathlib import Path

import numpy as np

from arena.games.penney import HumbleNishiyama, card_odds
from arena.games.penney.game import LENGTHS


def page(game: HumbleNishiyama) -> dict[str, object]:
    """Best play under one scoring and length. Equal calls are settled by their order.

    The replies are to the calls that start with red, as positions in `game.calls`.
    """
    openings = game.calls[: len(game.calls) // 2]
    pairs = [(first, second) for first in openings for second in game.calls if second != first]
    table = card_odds.odds(pairs, game.scoring).reshape(len(openings), -1, 3)
    edge = (table[..., 2] - table[..., 0]).round(11)
    # A call's own position is missing from its row.
    replies = [int(best + (best >= own)) for own, best in enumerate(edge.argmax(axis=1))]
    opening = openings[int(edge.max(axis=1).argmin())]
    return {"decisive_share": round(float(1 - np.mean(table[..., 1])), 6), "opening": opening, "replies": replies}


def main() -> None:
    games = [HumbleNishiyama(length=n, scoring=scoring) for scoring in HumbleNishiyama.scorings for n in LENGTHS]
    lines = [f'"{game.scoring} {game.length}": {json.dumps(page(game))}' for game in games]
    Path(card_odds.__file__).with_name("card_book.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
