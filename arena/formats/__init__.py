"""The conventions that bots are written in: how to recognise each, and how to play it as a native bot."""

from arena.formats import freecodecamp, kaggle, native, notebook_object, pltw, rpscontest, udacity
from arena.formats.convention import Bot, BotError, Convention, Copy

# In order of precedence, for a file that could be read more than one way.
_FORMATS = native, pltw, udacity, rpscontest, kaggle, freecodecamp, notebook_object
CONVENTIONS: dict[str, Convention] = {module.CONVENTION.name: module.CONVENTION for module in _FORMATS}

__all__ = ["CONVENTIONS", "Bot", "BotError", "Convention", "Copy"]
