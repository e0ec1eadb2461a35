"""The two ways a command fails. A bot's misbehaviour is neither: it is a `Fault` in the results."""


class InputError(Exception):
    """The user asked for something that can't be done; the message says what, where and what to do."""


class ArenaError(Exception):
    """The arena itself failed, through no fault of a bot or the user."""
