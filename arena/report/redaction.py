"""Removing student IDs, paths and the seed from the names and messages in a page that a class will see."""

import re
from collections.abc import Iterable

from arena.records import Entrant, Rejection, Tournament
from arena.text import printable

SHORTEST_SECRET_SEED = 8
"""A seed such as 2026 or "spring" is no secret worth hiding."""
SHORTEST_SECRET = 4
"""In a sentence, anything shorter is more likely to be a score or a line number."""

_ROOT = r"(?:~?/(?=\.?\w)|[A-Za-z]:[\\/]|\\\\+(?=[\w.$-]+\\))"
_PATH = re.compile(rf"""(?<=['"]){_ROOT}[^'"\n]*(?=['"])|(?:file://|(?<![\w<./\\)\]])){_ROOT}[^\s'",;)]*""")


class Redactor:
    """Bots that intake named after a student ID get a serial number in its place."""

    def __init__(self, tournament: Tournament) -> None:
        submissions: list[Entrant | Rejection] = [*tournament.entrants, *tournament.rejections]
        self._aliases: dict[str, str] = {}
        for bot in submissions:
            if bot.origin.student_id and (own := whole_words([bot.origin.student_id])).search(bot.name):
                self._aliases[bot.name] = own.sub(f"no. {len(self._aliases) + 1}", bot.name)
        self._aliased = whole_words(self._aliases)
        seeds = (tournament.seed, tournament.marking_seed)
        secrets = [seed for seed in seeds if len(seed) >= SHORTEST_SECRET_SEED]
        secrets += [each for bot in submissions for each in (bot.origin.student_id, *bot.origin.partners)]
        self._secrets = whole_words(secret for secret in secrets if len(secret) >= SHORTEST_SECRET)
        places = {bot.origin.place for bot in submissions if re.search(r"[/\\]", bot.origin.place)}
        self._places = whole_words(places - {entrant.program.main for entrant in tournament.entrants})

    def name(self, bot: str) -> str:
        return printable(self._secrets.sub("[hidden]", self._aliases.get(bot, bot)))

    def text(self, message: str) -> str:
        """A fault's message, a rejection's reason, or advice that may quote one."""
        message = _PATH.sub("[path]", self._places.sub("[path]", message))
        message = self._aliased.sub(lambda found: self._aliases[found[0]], message)
        return printable(self._secrets.sub("[hidden]", message))


def whole_words(texts: Iterable[str]) -> re.Pattern[str]:
    """Matches any of the texts, where it isn't part of a longer word or number."""
    choices = "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_])")
