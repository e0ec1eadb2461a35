"""Why a bot that has started can't play a game."""

from collections.abc import Sequence

from arena.formats import CONVENTIONS
from arena.formats.outline import Outline
from arena.games import Game
from arena.records import Program


def why_it_sits_out(program: Program, functions: Sequence[str], game: Game) -> str:
    """Nothing if it plays. `functions` are those that it was found to have."""
    if not program.is_python:
        return "" if game.function in functions else f"it did not answer a {'CALL' if game.symbols else 'MOVE'} line"
    if game.function not in functions:
        return f"no {game.function}(view) function"
    sits_out = CONVENTIONS[program.convention].sits_out
    return sits_out(Outline(program.source.decode()), game) if sits_out else ""
