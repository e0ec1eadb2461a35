"""Naming the files of a folder or an archive that became no part of any bot."""

import os
from collections.abc import Sequence

from arena.accounting import Reason, left_out
from arena.entrants import file_trees, sources
from arena.entrants.file_sets import FoundBot
from arena.entrants.file_trees import Listing
from arena.records import Notice

_PASSED_OVER = Reason("hidden, a link, a repeat, or a folder of libraries or results", harmless=True)
_OTHER_CODE = Reason("code that its author's bot doesn't import, such as an earlier version or a test", harmless=True)
_NOT_NEEDED = Reason("not needed by its author's bot", harmless=True)
_SUPERSEDED = Reason("an earlier version, which its author's later one replaces", harmless=True)
_NOBODYS = Reason("not a bot, and no part of any student's")


def notices(place: str, listing: Listing, found: Sequence[FoundBot]) -> list[Notice]:
    """`found` are the bots and the rejections that came from the folder or archive at `place`."""
    used = {each for bot in found for each in bot.used | bot.platform_files}
    superseded = {each for bot in found for each in bot.superseded}
    submitted = {each for bot in found for each in bot.submitted}
    passed_over = {*listing.passed_over, *(each for bot in found for each in bot.passed_over)}
    in_archives = {each for bot in found for each in bot.opened}
    given = file_trees.places(listing.tree) | in_archives | passed_over
    # An archive that was opened is accounted for by the files in it.
    opened = {each[:at] for each in given for at, character in enumerate(each) if character == "/"}

    def why(file: str) -> Reason:
        if file in passed_over:
            return _PASSED_OVER
        if file in superseded:
            return _SUPERSEDED
        if file in submitted:
            return _OTHER_CODE if sources.is_source(file) else _NOT_NEEDED
        return _NOBODYS

    names = {file: _within(place, file) for file in sorted(given)}
    return left_out(place, "file", names, used | opened, why)


def _within(place: str, file: str) -> str:
    return file[len(place) + 1 :] if file.startswith((f"{place}/", f"{place}{os.sep}")) else file
