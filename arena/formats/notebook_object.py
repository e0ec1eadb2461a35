"""A function, class or object handed to `arena.run`, frozen with cloudpickle.

The pickle only ever travels to the bot's process, from the session of the person who wrote the bot.
"""

import pickle

from arena.formats import native
from arena.formats.convention import Bot, Convention, Copy


def start(copy: Copy) -> Bot:
    """Each unpickling builds new globals and new classes, so every match starts afresh."""
    return native.adopt(pickle.loads(copy.source), copy.entry, copy.params)


CONVENTION = Convention("object", lambda outline, entry: None, start)
