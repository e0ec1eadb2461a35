"""`arena new`."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from arena.entrants import starter
from arena.errors import InputError


def new(name: Annotated[str, Argument(help="The bot's name, which is also its file's.")] = "my_bot") -> None:
    """Write a starter bot and its tests."""
    from arena.report.terminal import say

    bot = Path(name.removesuffix(".py") + ".py")
    if not bot.stem.replace("-", "_").isidentifier() or bot.stem.startswith("test_"):
        raise InputError(f'"{bot.stem}" won\'t do as a name; use letters, digits and _, as in my_bot')
    if bot.stem in (*sys.stdlib_module_names, "arena", "numpy", "pandas", "pytest"):
        raise InputError(f'a file called {bot.name} would hide Python\'s own "{bot.stem}"; try my_{bot.stem}')
    test = bot.with_name(f"test_{bot.stem.replace('-', '_')}.py")
    for path in (bot, test):
        if os.path.lexists(path):
            raise InputError(f"{path} exists already; choose another name")
    try:
        bot.parent.mkdir(parents=True, exist_ok=True)
        for path, part in ((bot, "bot"), (test, "test")):
            path.write_text(starter.text(part, bot.name), encoding="utf-8")
    except OSError as error:
        raise InputError(f"can't write {bot}: {error.strerror}") from None
    say(f"Wrote {bot} and {test}. Next:")
    say(f"  arena check {bot}")
    say(f"  pytest {test}")
