"""A stored match as rows to show. The terminal, the report and the league's pages all replay these."""

from arena.games import Game
from arena.records import Match
from arena.text import printable

MOST_ROUNDS_IN_A_PAGE = 2000


Row = tuple[str, str, int, str]


def narrate(game: Game, match: Match, swapped: bool = False, most: int | None = None) -> list[Row]:
    """Each round's two moves, outcome and sentence; `swapped` puts the second bot first."""
    rounds = (played.swapped() if swapped else played for played in game.unpack(match.moves)[:most])
    return [(printable(r.a), printable(r.b), r.outcome, printable(game.tell(r.a, r.b, r.deal))) for r in rounds]
