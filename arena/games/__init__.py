"""Rules, dealing and exact odds. Nothing here reads, writes or prints."""

from arena.games.calling import CallingGame, HumbleNishiyama, Penney
from arena.games.catalogue import GAME_NAMES, Game, built_in, from_record, to_record
from arena.games.hand import HandGame, RulesError
from arena.games.match import MatchRules, Round

__all__ = [
    "GAME_NAMES",
    "CallingGame",
    "Game",
    "HandGame",
    "HumbleNishiyama",
    "MatchRules",
    "Penney",
    "Round",
    "RulesError",
    "built_in",
    "from_record",
    "to_record",
]
