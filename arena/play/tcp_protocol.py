"""The words of the TCP server's line protocol, which docs/reference/tcp-protocol.md describes."""

import re
from collections.abc import Mapping
from typing import Any

from arena.errors import InputError
from arena.games import MatchRules
from arena.games.typed_input import quoted
from arena.play.table import Forfeit, Reveal
from arena.play.table_settings import USUAL_GAME, TableSettings, longest_match, public_game, settings_for
from arena.referee import protocol_lines

WELCOME = "WELCOME arena 1"
"""The first line, with the protocol's version."""
HELP = (
    "INFO Type rock, paper, scissors, lizard or spock to play the next person who does.",
    "INFO Or first: NAME Ada, then PLAY rps best-of=5 players=3. QUIT leaves.",
)
MORE_HELP = (*HELP, "INFO To play a house bot: PLAY rpsls vs=markov rounds=1000. PLAY league is tonight's game.")

_SETTINGS = ("game", "best-of", "rounds", "players", *protocol_lines.GAME_SETTINGS, "vs")


def split(line: str) -> tuple[str, str]:
    """A line's first word in capitals, and the rest."""
    parts = line.split(maxsplit=1)
    word = parts[0] if parts else ""
    rest = parts[1] if len(parts) > 1 else ""
    return word.upper(), rest


def read_terms(text: str, own_games: Mapping[str, MatchRules] | None = None) -> TableSettings:
    """The terms in what follows PLAY or START, such as "rps best-of=5 players=3".

    `own_games` are the server's, by name. One of them keeps its length unless another is asked for.
    """
    words = re.sub(r"best[ _]?of", "best-of", text.lower()).replace("=", " ").replace(",", " ").split()
    if words and words[0] not in _SETTINGS:
        words.insert(0, "game")
    given: dict[str, Any] = {}
    for key, value in zip(words[::2], [*words[1::2], ""], strict=False):
        if key not in _SETTINGS:
            raise InputError(f"unknown setting {quoted(key)}; write it like PLAY rps best-of=5 players=3")
        if key not in ("best-of", "rounds", "players", "length"):
            given[key] = value
        elif re.fullmatch("[0-9]{1,9}", value):
            given[key.replace("-", "_")] = int(value)
        else:
            raise InputError(f"{key} should be a number, such as {key}=3, not {quoted(value)}")
    name = given.pop("game", USUAL_GAME)
    bot = given.pop("vs", None)
    if bot == "":
        raise InputError("a house bot's name should follow vs, as in vs=markov")
    own = own_games.get(name) if own_games else None
    if own and "best_of" not in given and "rounds" not in given:
        if own.best_of:
            given["best_of"] = own.best_of
        else:
            given["rounds"] = min(own.rounds, longest_match(against_a_bot=bool(bot)))
    return settings_for(own.game if own else public_game(name), bot=bot or "", **given)


def write_terms(terms: TableSettings) -> str:
    """The terms in full, as `read_terms` reads them."""
    opponent = f" vs={terms.bot}" if terms.bot else ""
    return protocol_lines.terms(terms.rules, terms.players) + opponent


def event_lines(event: Reveal | Forfeit, seat: int) -> list[str]:
    """The lines that tell a seat of something that has just happened."""
    if isinstance(event, Forfeit):
        return [f"LEFT {event.seat + 1} {event.reason}"]
    return protocol_lines.result(event.verdict(seat), event.moves, event.deal, event.stories, event.leaders)
