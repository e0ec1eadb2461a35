"""Finding where a bot returned something that is no move, by asking it again. Its match is lost by then."""

import io
import linecache
import re
import sys
from collections import deque
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from traceback import FrameSummary
from types import FrameType
from typing import Any

from arena.games import Game, IllegalMove
from arena.records import Fault, Program
from arena.seat.fault_messages import own_file, shown_frame
from arena.text import shorten

_RETRACES = 5
"""How often the bot is asked again, since one that uses chance may not return None every time."""
_MOST_LINES_TRACED = 20_000


def returned_nothing(
    fault: Fault, advice: str, program: Program, main_path: str, function: Callable[[Any], object], view: Any
) -> Fault:
    """Add the last moves, and the path to the missing `return`."""
    moves = f"view.mine[-3:] was {view.mine[-3:]}, and view.theirs[-3:] was {view.theirs[-3:]}"
    for _ in range(_RETRACES):
        if path := _path_to_nothing(program, main_path, function, view):
            frames = map(shown_frame, path)
            message = shorten(f"returned None after this line, when {moves}; {advice}", 500)
            account = "\n".join(["The last lines that it ran:", *frames, message])
            return replace(fault, message=message, file=path[-1].filename, line=path[-1].lineno, traceback=account)
    return replace(fault, message=shorten(f"{fault.message} ({moves})", 500))


def at_its_return(
    fault: Fault, game: Game, program: Program, main_path: str, function: Callable[[Any], object], view: Any
) -> Fault:
    """The fault at the `return` that gives an illegal move, if the bot gives one again."""
    last_return = ""
    line = None

    def follow(frame: FrameType, event: str, value: object) -> None:
        nonlocal last_return, line
        next(budget)  # Once the budget is spent, this raises StopIteration, which ends the call.
        if event == "return" and (name := own_file(program, frame.f_code.co_filename, main_path)):
            last_return, line = name, frame.f_lineno

    budget = iter(range(_MOST_LINES_TRACED))
    before = sys.getprofile()
    with suppress(Exception), redirect_stdout(io.StringIO()):
        sys.setprofile(follow)
        try:
            returned = function(view)
        finally:
            sys.setprofile(before)
        try:
            game.read_move(returned)
        except IllegalMove:
            return replace(fault, file=last_return, line=line) if line else fault
    return fault


def _path_to_nothing(
    program: Program, main_path: str, function: Callable[[Any], object], view: Any
) -> list[FrameSummary]:
    """The last lines of one more call, if that returns None too. If a helper gave the None, they are its lines."""
    last_lines: dict[FrameType, deque[int]] = {}
    source_of_none: FrameType | None = None
    budget = iter(range(_MOST_LINES_TRACED))

    def follow(frame: FrameType, event: str, value: object) -> Any:
        nonlocal source_of_none
        if not own_file(program, frame.f_code.co_filename, main_path):
            return None
        next(budget)  # Once the budget is spent, this raises StopIteration, which ends the call.
        if event == "line":
            last_lines.setdefault(frame, deque(maxlen=5)).append(frame.f_lineno)
        elif event == "return":
            if value is not None:
                source_of_none = None
            elif source_of_none is None or not _is_returning_a_call(frame):
                source_of_none = frame
        return follow

    before = sys.gettrace()
    with suppress(Exception), redirect_stdout(io.StringIO()):
        sys.settrace(follow)
        try:
            returned = function(view)
        finally:
            sys.settrace(before)
        if returned is None and source_of_none is not None:
            code = source_of_none.f_code
            name = own_file(program, code.co_filename, main_path) or program.main
            return [
                FrameSummary(name, line, code.co_name, line=linecache.getline(code.co_filename, line).strip())
                for line in last_lines[source_of_none]
            ]
    return []


def _is_returning_a_call(frame: FrameType) -> bool:
    return bool(re.search(r"\breturn\b.*\(", linecache.getline(frame.f_code.co_filename, frame.f_lineno)))
