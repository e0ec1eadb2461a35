"""The bytes between the referee and a seat.

The referee sends a pickled `SeatJob`, then a request for each turn, as `arena.games.messages` describes. A seat
answers with its moves, or with a report: a marker, a length and JSON. Nothing that comes back is ever unpickled.
"""

import json
import os
import struct
from dataclasses import dataclass, replace

from arena.games import MatchRules
from arena.games.messages import BotSide
from arena.records import Fault, FaultKind, Limits, Program
from arena.text import shorten

REPORT = b"\xff"
"""Begins a report. No move begins with it."""
LENGTH = struct.Struct(">I")
LONGEST_REPORT = 65_000
FINISH = b"\xff"
"""Sent in place of a request: play is over, so report on it. No request begins with this byte."""
LEAVE = b"\xfe"
"""Sent in place of a request: the referee has no more to ask. No request begins with this byte."""
LAST_REQUESTS = (FINISH, LEAVE, b"")

TRACED_LINE = ".arena-line"
"""The file in which a traced bot in WebAssembly notes where it is."""
COMMAND_STARTED = struct.Struct("qd")
"""All that a seat says before it runs a command: the id of the process to watch, and the CPU seconds used so far."""


@dataclass(frozen=True)
class Command:
    """Another program for a seat to run, in a folder with these files."""

    words: tuple[str, ...]
    files: tuple[tuple[str, bytes], ...]
    environment: tuple[tuple[str, str], ...]
    readable: tuple[str, ...]
    """The installed files and folders that it needs."""
    megabytes: int
    address_space: int
    """In megabytes too."""
    build_seconds: int = 0
    """If it is a compiler, the CPU time for each of its processes. Only a compiler may start any."""


@dataclass(frozen=True)
class SeatJob:
    """One bot's side of some matches. Without rules, the bot is only started: that is the entry check."""

    program: Program
    rules: MatchRules | None
    seeds: tuple[int, ...]
    limits: Limits
    bot_side: type[BotSide] = BotSide
    code: bytes = b""
    """The main file, compiled and marshalled, where the referee has that ready."""
    printed_rounds: range | None = None
    """As in `Fixture`."""
    command: Command | None = None
    """What the seat runs, if its bot is not Python."""

    @property
    def runs_as_nobody(self) -> bool:
        return self.limits.confinement.as_nobody and self.program.is_submitted

    def ready(self, code: bytes) -> "SeatJob":
        """The job as the bot gets it: with that code, and with the rules that it may see."""
        rules = self.rules
        if rules:
            rules = replace(rules, game=rules.game.for_bot(self.program.is_house))
        return replace(self, code=code, rules=rules)


@dataclass(frozen=True)
class Started:
    """What starting a bot showed: the functions it has, and the entry point they came from."""

    functions: tuple[str, ...]
    entry: str


def read_job(requests: int) -> bytes:
    """The pickled job."""
    (size,) = LENGTH.unpack(read_exactly(requests, LENGTH.size))
    return read_exactly(requests, size)


def read_exactly(descriptor: int, size: int) -> bytes:
    """Raises `SystemExit` if the referee has hung up."""
    data = bytearray()
    while len(data) < size:
        if not (more := os.read(descriptor, size - len(data))):
            raise SystemExit
        data += more
    return bytes(data)


def is_report(data: bytes) -> bool:
    """Whether these bytes are one whole report and no more, whatever it says."""
    size = len(data) - len(REPORT) - LENGTH.size
    return 0 < size <= LONGEST_REPORT and data.startswith(REPORT + LENGTH.pack(size))


def report(news: Started | Fault | None) -> bytes:
    """None says only that the seat is ready."""
    content = {}
    if isinstance(news, Fault):
        content["fault"] = vars(news)
    elif news is not None:
        content["started"] = vars(news)
    body = json.dumps(content, ensure_ascii=False).encode(errors="replace")
    return REPORT + LENGTH.pack(len(body)) + body


def read_report(body: bytes) -> Started | Fault | None:
    """What a report says, or None if it isn't one. The bot may have written it, so no field is trusted."""
    try:
        content = json.loads(body)
    except (ValueError, RecursionError):
        return None
    match content:
        case {"started": {"functions": list(functions), "entry": str(entry)}}:
            known_functions = tuple(name for name in ("move", "choose") if name in functions)
            return Started(known_functions, _text(entry, 100))
        case {"fault": dict(fields)}:
            return _fault_in(fields)
    return None


def _fault_in(fields: dict[str, object]) -> Fault | None:
    match fields:
        case {"kind": str(kind), "message": str(message), "file": str(file), "traceback": str(traceback)}:
            if kind not in tuple(FaultKind):
                return None
            line = fields.get("line")
            module = fields.get("missing_module")
            return Fault(
                kind=FaultKind(kind),
                message=_text(message, 600),
                file=_text(file, 200),
                line=line if type(line) is int and 0 < line < 10**7 else None,
                traceback=_text(traceback, 6000),
                missing_module=_text(module, 200) if isinstance(module, str) else "",
                refused_library=fields.get("refused_library") is True,
                disk_full=fields.get("disk_full") is True,
                house_import=fields.get("house_import") is True,
            )
    return None


def _text(text: str, limit: int) -> str:
    return shorten(text, limit).encode(errors="replace").decode()
