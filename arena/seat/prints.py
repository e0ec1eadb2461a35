"""Keeping some of what a bot prints, so that printing in every round is harmless. Whatever is cut says so."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from arena.games import MatchRules
from arena.records import WHILE_STARTING, BotReport

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

MOST_PRINTED = 8_000
"""Bytes that are kept from the start of a match, unless prints are wanted by round."""
MOST_ROUNDS = 2_500
"""The most rounds whose prints can be asked for."""
LARGEST_LOG = 500_000
_FOR_ALL_ROUNDS, _FOR_ONE_ROUND = 375_000, 2_000
_MARK = b"\x1e"
"""A round's number stands between two of these, before its prints."""
_REST_WAS_CUT = b" [the rest was cut]\n"


class _Log(io.RawIOBase):
    name = "<stdout>"

    def __init__(self, keep: Callable[[bytes], object], rounds: range | None, round_now: Callable[[], int]) -> None:
        self._keep = keep
        self._rounds = rounds
        self._round_now = round_now
        self._round = WHILE_STARTING
        self._room = MOST_PRINTED

    def write(self, data: "ReadableBuffer", /) -> int:
        view = memoryview(data)
        if self._rounds is not None and (number := self._round_now()) > self._round:
            self._begin_round(number, self._rounds)
        if self._room >= 0:
            self._keep(bytes(view[: self._room]).replace(_MARK, b" "))
            self._room -= view.nbytes
            if self._room < 0:
                self._keep(_REST_WAS_CUT)
        return view.nbytes

    def _begin_round(self, number: int, wanted: range) -> None:
        self._round = number
        self._room = -1
        if number in wanted:
            self._room = min(_FOR_ONE_ROUND, _FOR_ALL_ROUNDS // len(wanted))
            self._keep(_MARK + str(number).encode() + _MARK)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1


def stream(keep: Callable[[bytes], object], rounds: range | None, round_now: Callable[[], int]) -> io.TextIOWrapper:
    """What stands in for a bot's standard output. With `rounds`, each of those has its own share of the room."""
    return io.TextIOWrapper(_Log(keep, rounds, round_now), encoding="utf-8", errors="replace", write_through=True)


def rounds_for_prints(rules: MatchRules, first: int = 0) -> range:
    """From the first, as many as can be asked for."""
    return range(first, min(rules.rounds, first + MOST_ROUNDS))


def in_a_report(report: BotReport, log: str, rounds: range | None) -> BotReport:
    """`log` is all that was kept. A bot can write to it directly too, so it may be longer than a stream allows."""
    if rounds is None:
        return replace(report, prints=log[: MOST_PRINTED + len(_REST_WAS_CUT)])
    at_the_start, *rest = re.split("\x1e([0-9]{1,9})\x1e", log[:LARGEST_LOG])
    by_round = {WHILE_STARTING: at_the_start} | dict(zip(map(int, rest[::2]), rest[1::2], strict=True))
    by_round = {number: text for number, text in by_round.items() if text}
    return replace(report, prints="".join(by_round.values()), prints_by_round=by_round)
