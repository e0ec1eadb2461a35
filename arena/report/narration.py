"""A stored match as rows to show. The terminal, the report and the league's pages all replay these."""

from arena.games import Game, Round
from arena.games.interface import DealPart
from arena.records import Match
from arena.text import printable

MOST_ROUNDS_IN_A_PAGE = 2000


Row = tuple[str, str, int, str]


def narrate(game: Game, match: Match, swapped: bool = False, most: int | None = None) -> list[Row]:
    """Each round's two moves, outcome and sentence; `swapped` puts the second bot first."""
    rounds = (played.swapped() if swapped else played for played in game.unpack(match.moves)[:most])
    return [(printable(r.a), printable(r.b), r.outcome, printable(_story(game, r))) for r in rounds]


def deals(game: Game, match: Match, swapped: bool = False, most: int | None = None) -> list[list[DealPart]]:
    """Each round's flips or cards, marked with who took them; nothing in a game without a deal."""
    rounds = (played.swapped() if swapped else played for played in game.unpack(match.moves)[:most])
    return [game.split_deal(r.a, r.b, r.deal) for r in rounds] if game.has_deal else []


def brief_stories(game: Game, match: Match, swapped: bool = False, most: int | None = None) -> list[str]:
    """Each round's sentence for a page that draws the deal; nothing in a game without a deal."""
    rounds = (played.swapped() if swapped else played for played in game.unpack(match.moves)[:most])
    return [printable(game.tell_briefly(r.a, r.b, r.deal)) for r in rounds] if game.has_deal else []


def secrets(game: Game, match: Match) -> str:
    """What the game kept from the bots during the match, or nothing."""
    return game.tell_secrets(game.secrets_in(match.moves)) if game.unpack(match.moves) else ""


def _story(game: Game, played: Round) -> str:
    story, made = game.tell(played.a, played.b, played.deal), (played.a, played.b)
    changes = [f"{old} to {new}" for old, new in zip(played.chosen or made, made, strict=True) if old != new]
    return f"{story}, after noise changed {' and '.join(changes)}" if changes else story
