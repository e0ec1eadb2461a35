"""Reading what a person typed: a move or a name."""

from arena.errors import InputError
from arena.games import Game, IllegalMove
from arena.text import listed, printable, shorten

LONGEST_NAME = 24


def read_move(text: str, game: Game) -> str:
    """A gesture by its name, its number or a start that only it has; or a call, in any case."""
    return _call(text, game) if game.symbols else _gesture(text, game)


def read_name(text: str) -> str:
    """A name that fits on part of one line and can't act on a terminal. It may be empty."""
    return shorten(printable(" ".join(text.split())), LONGEST_NAME)


def quoted(text: str) -> str:
    """A person's words, as an error message repeats them."""
    return f'"{read_name(text)}"'


def _gesture(text: str, game: Game) -> str:
    word = " ".join(text.lower().split())
    if word in game.moves:
        return word
    numbered = [gesture for number, gesture in enumerate(game.moves, 1) if word == str(number)]
    meant = numbered or [gesture for gesture in game.moves if word and gesture.startswith(word)]
    if len(meant) == 1:
        return meant[0]
    if meant:
        raise InputError(f"{quoted(text)} could be {' or '.join(meant[:3])}; type more of it")
    advice = f"type {listed(game.moves, 9)}, or a number from 1 to {len(game.moves)}"
    raise InputError(f"{quoted(text)} is not a gesture; {advice}")


def _call(text: str, game: Game) -> str:
    try:
        return game.read_move(text)
    except IllegalMove:
        advice = f"type {len(game.moves[0])} of the letters {' and '.join(game.symbols)}, such as {game.moves[1]}"
        raise InputError(f"{quoted(text)} is not a call; {advice}") from None
