"""The lines that tell a player of a match. The TCP server and a program's seat both send these."""

import re
from collections.abc import Iterable, Sequence

from arena.games import Game, MatchRules
from arena.games.typed_input import read_move

SAT_OUT = "-"
LONGEST_LINE = 200
"""Bytes, in a line that a player sends."""
GAME_SETTINGS = ("length", "scoring", "blind", "heads", "hints", "noise")


def one_word(name: str) -> str:
    """A game's or a gesture's name as it is written on a line."""
    return re.sub(r"[\s,=]+", "-", name)


def terms(rules: MatchRules, players: int) -> str:
    """Such as "rps best-of=5 players=3"."""
    length = f"best-of={rules.best_of}" if rules.best_of else f"rounds={rules.rounds}"
    given = {key: value for key, value in rules.game.to_record().items() if key in GAME_SETTINGS}
    texts = {key: "-".join(map(str, v)) if isinstance(v, tuple) else str(v).lower() for key, v in given.items()}
    options = "".join(f" {key}={text}" for key, text in texts.items())
    return f"{one_word(rules.game.name)} {length} players={players}{options}"


def start(written_terms: str, names: Sequence[str], seat: int) -> list[str]:
    """Seats count from 0 in this module's arguments, and from 1 on its lines."""
    players = [f"PLAYER {number} {name or f'player {number}'}" for number, name in enumerate(names, 1)]
    return [f"START {written_terms}", *players, f"SEAT {seat + 1}"]


def prompt(game: Game, facing: str | None) -> str:
    """The line that asks for a move."""
    if not game.symbols:
        return f"MOVE {' '.join(map(one_word, game.moves))}"
    return f"CALL {game.symbols} {len(game.moves[0])} {facing or SAT_OUT}"


def move_in(line: str, game: Game) -> str:
    """Raises `InputError` unless the line is a move. A gesture of several words is offered as one."""
    long_names = (move for move in game.moves if " " in move and one_word(move) == line.lower())
    return next(long_names, None) or read_move(line, game)


def taken(move: str) -> str:
    return f"OK {one_word(move)}"


def result(
    verdict: str, moves: Iterable[str | None], deal: str, stories: Iterable[str], leaders: Iterable[int]
) -> list[str]:
    lines = [f"RESULT {verdict} {' '.join(one_word(move or SAT_OUT) for move in moves)}"]
    if deal:
        lines.append(f"DEAL {deal}")
    lines += [f"SAY {story}" for story in stories]
    return [*lines, f"TOP {' '.join(str(leader + 1) for leader in leaders)}"]


def score(wins: Iterable[object]) -> str:
    return f"SCORE {' '.join(map(str, wins))}"


def end(verdict: str) -> str:
    return f"END {verdict}"


def as_bytes(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")
