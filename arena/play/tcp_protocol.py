"""The words of the TCP server's line protocol, which docs/reference/tcp-protocol.md describes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from arena.errors import InputError
from arena.games import MatchRules
from arena.play.table import Forfeit, Reveal, Table
from arena.play.table_settings import USUAL_GAME, TableSettings, longest_match, public_game, settings_for
from arena.play.typed_input import quoted

WELCOME = "WELCOME arena 1"
"""The first line, with the protocol's version."""
HELP = (
    "INFO Type rock, paper, scissors, lizard or spock to play the next person who does.",
    "INFO Or first: NAME Ada, then PLAY rps best-of=5 players=3. QUIT leaves.",
)
MORE_HELP = (*HELP, "INFO To play a house bot: PLAY rpsls vs=markov rounds=1000. PLAY league is tonight's game.")
SAT_OUT = "-"

_SETTINGS = ("game", "best-of", "rounds", "players", "length", "scoring", "blind", "heads", "hints", "noise", "vs")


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
    rules, game = terms.rules, terms.rules.game
    length = f"best-of={rules.best_of}" if rules.best_of else f"rounds={rules.rounds}"
    given = {key: value for key, value in game.to_record().items() if key in _SETTINGS}
    texts = {key: "-".join(map(str, v)) if isinstance(v, tuple) else str(v).lower() for key, v in given.items()}
    options = "".join(f" {key}={text}" for key, text in texts.items())
    opponent = f" vs={terms.bot}" if terms.bot else ""
    return f"{one_word(game.name)} {length} players={terms.players}{options}{opponent}"


def one_word(name: str) -> str:
    """A game's or a gesture's name as it is written on a line."""
    return re.sub(r"[\s,=]+", "-", name)


def prompt(table: Table) -> str:
    """The line that asks for a move."""
    game = table.rules.game
    if not game.symbols:
        return f"MOVE {' '.join(map(one_word, game.moves))}"
    return f"CALL {game.symbols} {len(game.moves[0])} {table.facing or SAT_OUT}"


def event_lines(event: Reveal | Forfeit, seat: int) -> Iterator[str]:
    """The lines that tell a seat of something that has just happened."""
    if isinstance(event, Forfeit):
        yield f"LEFT {event.seat + 1} {event.reason}"
        return
    yield f"RESULT {event.verdict(seat)} {' '.join(one_word(move or SAT_OUT) for move in event.moves)}"
    if event.deal:
        yield f"DEAL {event.deal}"
    yield from (f"SAY {story}" for story in event.stories)
    yield f"TOP {' '.join(str(leader + 1) for leader in event.leaders)}"


def score(table: Table) -> str:
    return f"SCORE {' '.join(map(str, table.wins))}"
