"""The reasons for which a league refuses a request that is well formed. `web/responses.py` gives each its status."""

from arena.errors import InputError


class Refusal(InputError):
    """It can't be done with the league as it is now, such as after the deadline."""


class NotFound(Refusal):
    """There is no such night, student, version or replay."""


class Forbidden(Refusal):
    """This caller may not do it."""


class TooLarge(Refusal):
    """What was sent is over a limit."""


class TooMany(Refusal):
    """The caller should wait, and try again."""


class NoSandbox(Refusal):
    """This server runs no bots."""
