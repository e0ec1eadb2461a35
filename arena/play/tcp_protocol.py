"""The words of the TCP server's line protocol, which docs/reference/tcp-protocol.md describes."""

import re
from collections.abc import Iterator
from typing import Any

from arena.errors import InputError
from arena.play.table import Forfeit, Reveal, Table
from arena.play.table_settings import USUAL_GAME, TableSettings, public_game, settings_for
from arena.play.typed_input import quoted

WELCOME = "WELCOME arena 1"
"""The first line, with the protocol's version."""
HELP = (
    "INFO Type rock, paper, scissors, lizard or spock to play the next person who does.",
    "INFO Or first: NAME Ada, then PLAY rps best-of=5 players=3. QUIT leaves.",
)
SAT_OUT = "-"

_SETTINGS = ("game", "best-of", "rounds", "players", "length", "scoring", "blind", "heads", "hints", "noise")


def split(line: str) -> tuple[str, str]:
    """A line's first word in capitals, and the rest."""
    word, rest = [*line.split(maxsplit=1), "", ""][:2]
    return word.upper(), rest


def read_terms(text: str) -> TableSettings:
    """The terms in what follows PLAY or START, such as "rps best-of=5 players=3"."""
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
    return settings_for(public_game(given.pop("game", USUAL_GAME)), **given)


def write_terms(terms: TableSettings) -> str:
    """The terms in full, as `read_terms` reads them."""
    rules, game = terms.rules, terms.rules.game
    length = f"best-of={rules.best_of}" if rules.best_of else f"rounds={rules.rounds}"
    given = {key: value for key, value in game.to_record().items() if key in _SETTINGS}
    texts = {key: "-".join(map(str, v)) if isinstance(v, tuple) else str(v).lower() for key, v in given.items()}
    options = "".join(f" {key}={text}" for key, text in texts.items())
    return f"{game.name} {length} players={terms.players}{options}"


def prompt(table: Table) -> str:
    """The line that asks for a move."""
    game = table.rules.game
    if not game.symbols:
        return f"MOVE {' '.join(game.moves)}"
    return f"CALL {game.symbols} {len(game.moves[0])} {table.facing or SAT_OUT}"


def event_lines(event: Reveal | Forfeit, seat: int) -> Iterator[str]:
    """The lines that tell a seat of something that has just happened."""
    if isinstance(event, Forfeit):
        yield f"LEFT {event.seat + 1} {event.reason}"
        return
    yield f"RESULT {event.verdict(seat)} {' '.join(move or SAT_OUT for move in event.moves)}"
    if event.deal:
        yield f"DEAL {event.deal}"
    yield from (f"SAY {story}" for story in event.stories)
    yield f"TOP {' '.join(str(leader + 1) for leader in event.leaders)}"


def score(table: Table) -> str:
    return f"SCORE {' '.join(map(str, table.wins))}"
