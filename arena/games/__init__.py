"""The `Game` interface, and the games. Nothing here reads, writes or prints."""

from arena.games.catalogue import GAME_NAMES, built_in, check_option, from_record, to_record, with_options
from arena.games.interface import Game, IllegalMove, Round, RulesError, Rung
from arena.games.match import MatchRules

__all__ = [
    "GAME_NAMES", "Game", "IllegalMove", "MatchRules", "Round", "RulesError", "Rung", "built_in", "check_option",
    "from_record", "to_record", "with_options",
]  # fmt: skip
