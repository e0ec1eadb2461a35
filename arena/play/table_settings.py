"""What a person may ask to play: a game, the length of the match and the size of the table."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from arena.errors import InputError
from arena.games import GAME_NAMES, Game, MatchRules, built_in
from arena.games.catalogue import VARIANTS
from arena.games.typed_input import quoted
from arena.play.table import check_players
from arena.text import count, suggestion
from arena.tournament.settings import configured

USUAL_GAME = "rpsls"
USUAL_BEST_OF = 3


@dataclass(frozen=True)
class TableSettings:
    """People who ask for equal terms can share a table."""

    rules: MatchRules
    players: int = 2
    bot: str = ""
    """The house bot that takes the other seat, if one does."""

    @property
    def title(self) -> str:
        return f"{self.rules.game.title}, {self._length}"

    @property
    def plain_title(self) -> str:
        return f"{self.rules.game.plain_title}; {self._length}"

    @property
    def _length(self) -> str:
        rules = self.rules
        length = f"best of {rules.best_of}" if rules.best_of else count(rules.rounds, "round")
        return length + (f", {self.players} players" if self.players > 2 else "")


def longest_match(against_a_bot: bool) -> int:
    return 10_000 if against_a_bot else 999


def settings_for(
    game: Game,
    best_of: int | None = None,
    rounds: int | None = None,
    players: int | None = None,
    bot: str = "",
    **options: Any,
) -> TableSettings:
    """The terms asked for, or an `InputError` about the first mistake. Between people, any lead wins."""
    if best_of is not None and rounds is not None:
        raise InputError("a match has either best-of or rounds; leave one out")
    if bot and players not in (None, 2):
        raise InputError("a match against a bot is for two; leave players out")
    longest = longest_match(bool(bot))
    for name, number in (("best-of", best_of), ("rounds", rounds)):
        if number is not None and not 1 <= number <= longest:
            raise InputError(f"{name} should be from 1 to {longest}, not {number}")
    if best_of and best_of % 2 == 0:
        raise InputError(f"best-of should be an odd number, so that someone wins a majority, not {best_of}")
    game = configured(game, options)
    rules = MatchRules(game, rounds, 0) if rounds else MatchRules.best(game, best_of or USUAL_BEST_OF)
    if players is None:
        players = 2
    check_players(rules, players)
    return TableSettings(rules, players, bot)


@lru_cache(maxsize=128)
def public_game(name: str) -> Game:
    """A game that a stranger may ask for: a built-in one, and never a file."""
    keys = VARIANTS.get(name, {"game": name})
    if game := built_in(keys["game"]):
        return configured(game, {key: keys.get(key) for key in ("blind", "heads")})
    advice = suggestion(name, GAME_NAMES, f"the games are {', '.join(GAME_NAMES)}")
    raise InputError(f"unknown game {quoted(name)}{advice}")
