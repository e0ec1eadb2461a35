"""`arena new`."""

import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from arena.cli import options
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.languages import Language


def new(
    name: Annotated[str, Argument(help="The bot's name, which is also its file's.")] = "my_bot",
    game: options.Game = None,
    language: Annotated[
        str | None, Option(metavar="L", help="python by default; or c, c++, java or javascript.")
    ] = None,
) -> None:
    """Write a starter bot and its tests, for a game or for the assignment.toml beside them."""
    from arena.assignments.starting_files import starting_files
    from arena.entrants import starter
    from arena.languages import language_called, language_of
    from arena.report.terminal import say
    from arena.tournament.settings import Settings
    from arena.tournament.settings_files import TournamentFile, assignment_beside, read_tournament

    if other_language := language_called(language) if language else language_of(name):
        _new_program(name, other_language, game)
        return
    bot = Path(name.removesuffix(".py") + ".py")
    if not bot.stem.replace("-", "_").isidentifier() or bot.stem.startswith("test_"):
        raise InputError(f'"{bot.stem}" won\'t do as a name; use letters, digits and _, as in my_bot')
    if bot.stem in (*sys.stdlib_module_names, "arena", "numpy", "pandas", "pytest"):
        raise InputError(f'a file called {bot.name} would hide Python\'s own "{bot.stem}"; try my_{bot.stem}')
    test = bot.with_name(f"test_{bot.stem.replace('-', '_')}.py")
    for path in (bot, test):
        if os.path.lexists(path):
            raise InputError(f"{path} exists already; choose another name")

    check = f"arena check {bot}"
    if game is not None:
        option = f" --game {shlex.quote(game)}"
        bot_text, test_text = starting_files(TournamentFile(Path("new"), Settings(game=game)), bot, option)
        check += option
    elif assignment := assignment_beside(str(bot)):
        say(f"Using {assignment}, for its game.")
        bot_text, test_text = starting_files(read_tournament(assignment), bot)
    else:
        bot_text = starter.text("bot", bot.name)
        test_text = starter.text("test", bot.name)
    try:
        bot.parent.mkdir(parents=True, exist_ok=True)
        bot.write_text(bot_text, encoding="utf-8")
        test.write_text(test_text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"can't write {bot}: {error.strerror}") from None
    say(f"Wrote {bot} and {test}. Next:")
    say(f"  {check}")
    say(f"  pytest {test}")


def _new_program(name: str, language: "Language", game: str | None) -> None:
    from arena.entrants import starter
    from arena.files import write_atomically
    from arena.report.terminal import say

    bot = Path(name if name.endswith(language.endings) else name + language.endings[0])
    if not bot.stem.replace("-", "_").isidentifier():
        raise InputError(f'"{bot.stem}" won\'t do as a name; use letters, digits and _, as in my_bot')
    if os.path.lexists(bot):
        raise InputError(f"{bot} exists already; choose another name")
    option = f" --game {shlex.quote(game)}" if game else ""
    try:
        write_atomically(bot, starter.program_in(language, bot.name + option).encode())
    except OSError as error:
        raise InputError(f"can't write {bot}: {error.strerror}") from None
    say(f"Wrote {bot}. Next:")
    say(f"  arena check {bot}{option}")
