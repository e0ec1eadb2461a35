"""The bot that every student begins from, and its tests.

bot.txt and test.txt are for when no game is known. The default rubric measures bot.txt, so its play must never change.
"""

import ast
import json
import re
from collections.abc import Sequence
from functools import cache
from importlib import resources

from arena.formats.outline import UNPARSED, Outline
from arena.games import Game
from arena.languages import LANGUAGES, Language
from arena.languages.source_text import tokens
from arena.text import listed, printable

_MOST_GESTURES_SHOWN = 9
_LONGEST_UNTOUCHED = 5000
"""Characters, with room for a student's own comments."""
_BOT_PARTS = ("bot", "move", "move_by_payoff", "choose", "choose_blind")


def text(part: str, filename: str = "my_bot.py") -> str:
    """`part` is the name of one of the text files here, such as "bot" or "test"."""
    return resources.files(__name__).joinpath(f"{part}.txt").read_text().replace("FILE", filename)


def bot_for(games: Sequence[Game], to_check: str) -> str:
    """A starter with only the functions that these games need. `to_check` is its file's name, and any options."""
    if not games:
        return text("bot", to_check)
    functions = []
    for function in dict.fromkeys(game.function for game in games):
        alike = [game for game in games if game.function == function]
        functions.append(_move(alike) if function == "move" else _choose(alike))
    return "\n\n".join([f"# My bot. Try it with: arena check {printable(to_check)}\n", *functions])


def program_in(language: Language, to_check: str) -> str:
    """A starter in another language. It plays every game."""
    return language.starter.replace("FILE", printable(to_check))


def every_bot() -> list[str]:
    """All the code that any starter can have."""
    return list(map(text, _BOT_PARTS))


def is_untouched(source: str) -> bool:
    """Whether a file's code is all a starter's, whatever its comments and docstrings say."""
    if len(source) > _LONGEST_UNTOUCHED:
        return False
    if any(tokens(source) == tokens(language.starter) for language in LANGUAGES.values()):
        return True
    try:
        statements = _statements(source)
    except UNPARSED:
        return False
    return bool(statements) and statements <= _starters_statements()


@cache
def _starters_statements() -> set[str]:
    return {statement for source in every_bot() for statement in _statements(source)}


def _statements(source: str) -> set[str]:
    """The top-level statements without their docstrings, as text that can be compared."""
    tree = Outline(source).tree
    for node in (tree, *tree.body):
        if isinstance(node, ast.Module | ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return {ast.dump(node) for node in tree.body}


def _move(games: Sequence[Game]) -> str:
    each_can_be_beaten = all(winners_against(gesture, game) for game in games for gesture in game.moves)
    gestures = listed([quoted(gesture) for gesture in games[0].moves], _MOST_GESTURES_SHOWN)
    return text("move" if each_can_be_beaten else "move_by_payoff").replace("GESTURES", gestures)


def _choose(games: Sequence[Game]) -> str:
    game = games[0]
    part = "choose_blind" if all(each.simultaneous for each in games) else "choose"
    return text(part).replace("CALL", quoted(game.moves[1]))


def tests_for(game: Game, filename: str, arguments: str) -> str:
    """`arguments` is the source of the keywords that make `arena.testing.play` play this game."""
    theirs = next(
        (move for move in game.moves if game.function != "move" or winners_against(move, game)), game.moves[0]
    )
    if game.function == "move":
        part = "test_move"
        answers = winners_against(theirs, game) or game.moves
    else:
        part = "test_choose_blind" if game.simultaneous else "test_choose"
        answers = [move for move in game.moves if move != theirs and move[1:] == theirs[:-1]]
    values = {"ARGUMENTS": arguments, "THEIRS": quoted(theirs), "ANSWERS": f"[{', '.join(map(quoted, answers))}]"}
    # In one pass, so that a gesture's name is never taken for one of these words.
    return re.sub("|".join(values), lambda word: values[word[0]], text(part, filename))


def winners_against(gesture: str, game: Game) -> list[str]:
    return [other for other in game.moves if game.outcome(other, gesture, "") > 0]


def quoted(text: str) -> str:
    """As a Python string, on one line."""
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else repr(text)
