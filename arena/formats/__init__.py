"""The conventions that bots are written in: how to recognise each, and how to play it as a native bot."""

from arena.formats import freecodecamp, kaggle, native, notebook_object, pltw, rpscontest, udacity
from arena.formats.convention import Bot, BotError, Convention, Copy

# In order of precedence, for a file that could be read more than one way.
CONVENTIONS: dict[str, Convention] = {
    convention.name: convention
    for convention in (
        native.CONVENTION,
        pltw.CONVENTION,
        udacity.CONVENTION,
        rpscontest.CONVENTION,
        kaggle.CONVENTION,
        freecodecamp.CONVENTION,
        notebook_object.CONVENTION,
    )
}

__all__ = ["CONVENTIONS", "Bot", "BotError", "Convention", "Copy"]
