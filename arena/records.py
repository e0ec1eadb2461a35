"""The records that pass between the arena's parts, in the order that a run makes them."""

import dataclasses
import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, Literal

from arena.games import MatchRules

WHILE_STARTING = -1
"""Stands for the round while a bot's file is loaded."""
PYTHON = "python"
PARAMS_FOLDER = "_params"
"""Beside a bot's main file. It has a folder for each param that names a file, which holds that file."""


@dataclass(frozen=True)
class Program:
    """A bot's frozen source, and how to start it."""

    main: str
    files: tuple[tuple[str, bytes], ...]
    """Each file's relative path and content, `main` among them. Python source is UTF-8."""
    convention: str = "native"
    entry: str = ""
    """The function or class to play, where the file holds more than its convention settles."""
    params: str = "{}"
    """Keyword arguments for the entry, as JSON."""
    package: str = ""
    """The installed package that a plugin's bot belongs to."""
    libraries: tuple[str, ...] = ()
    """Large libraries that it imports, to be loaded before its clock starts."""
    shareable: bool = False
    """Whether copies of it can play in one process without affecting one another. The entry check decides."""
    sandbox: str = ""
    """Where the entry check played it: "native", "wasm", "process", "none" if trusted, or "unknown"."""
    players: tuple[str, ...] = ()
    """In a notebook, the names that play. Code that can't affect them is not run."""
    cells: tuple[tuple[int, int], ...] = ()
    """In a notebook, the line of `main` on which each code cell begins, and that cell's number."""
    set_up_only: bool = False
    """In a notebook, whether only the bot's set-up is run, and not code such as a trial that may also change it."""
    refuse_house_imports: bool = False
    """Whether an import of a house bot fails when it runs."""
    erased: bool = False
    """Whether its student was erased. Its matches are kept, but its code is gone and it can't play."""
    twin: str = ""
    """If it was erased, the name of a bot that had the same content, if any had."""
    imported_entrant: str = ""
    """Another entrant that it imports, where the tournament allows that."""
    language: str = PYTHON
    """Or the name of one in `arena.languages`, which is then its convention too."""
    from_a_folder: bool = dataclasses.field(default=False, compare=False)
    """Whether it was read from a results folder, which may be a stranger's. It isn't stored."""

    @property
    def source(self) -> bytes:
        return dict(self.files)[self.main]

    @property
    def is_python(self) -> bool:
        return self.language == PYTHON

    @property
    def modules(self) -> list[tuple[str, bytes]]:
        """The files that are Python source."""
        if self.convention == "object" or not self.is_python:
            return []
        return [(path, content) for path, content in self.files if path == self.main or path.endswith(".py")]

    @property
    def arguments(self) -> dict[str, Any]:
        """The params as the bot gets them, with the frozen copy of each file that they name."""
        arguments: dict[str, Any] = json.loads(self.params)
        for path, _ in self.files:
            match path.split("/")[-3:]:
                case [folder, param, file] if folder == PARAMS_FOLDER and param in arguments:
                    arguments[param] = f"{folder}/{param}/{file}"
        return arguments

    @property
    def is_submitted(self) -> bool:
        """Whether it came as a file, and may be a stranger's: neither installed nor the user's own object."""
        return not self.package and self.convention != "object"

    @property
    def is_house(self) -> bool:
        return self.package.partition(".")[0] == "arena_house"

    @property
    def code(self) -> object:
        """All that decides which code is run."""
        return self.main, self.files, self.convention, self.entry, self.package, self.libraries

    @property
    def content(self) -> object:
        """All that decides how it plays, apart from the name of its main file."""
        others = tuple(file for file in self.files if file[0] != self.main)
        return (
            self.source,
            others,
            self.entry,
            self.params,
            self.players,
            self.set_up_only,
            self.sandbox,
            self.refuse_house_imports,
        )

    @cached_property
    def digest(self) -> str:
        """A hash of all that decides how the bot plays."""
        files = [(path, hashlib.sha256(content).hexdigest()) for path, content in self.files]
        return hashlib.sha256(json.dumps([self.main, files, self.entry, self.params]).encode()).hexdigest()


def in_cell(path: str, line: int, cells: tuple[tuple[int, int], ...]) -> tuple[str, int]:
    """A line of a notebook's joined code as its author sees it, such as line 2 of "bot.ipynb, code cell 3"."""
    for first, number in reversed(cells):
        if line >= first:
            return f"{path}, code cell {number}", line - first + 1
    return path, line


@dataclass(frozen=True)
class Origin:
    """Where a bot came from: a path or a plugin, and the student if a course platform named one."""

    place: str
    student_id: str = ""
    late: bool = False
    plugin: str = ""
    """The plugin that installed it, if one did."""
    partners: tuple[str, ...] = ()
    """The IDs of the other students who submitted it together."""
    on_time: bool = False
    """Whether its platform said that it came in time. Most say neither this nor `late`."""
    received: str = ""
    """When it was handed in, in ISO format, if its platform tells. Some give no time zone."""
    sha256: str = ""
    """Of the main file as it was handed in, which its author can check."""
    partner_names: tuple[tuple[str, str], ...] = ()
    """Each partner's ID and name, where the platform gave one."""


@dataclass(frozen=True)
class Entrant:
    name: str
    program: Program
    origin: Origin

    def with_house_imports(self, allowed: bool) -> "Entrant":
        return dataclasses.replace(self, program=dataclasses.replace(self.program, refuse_house_imports=not allowed))


@dataclass(frozen=True)
class Rejection:
    """A submission that could not be entered, with a reason that its author can act on."""

    name: str
    reason: str
    origin: Origin
    machines_fault: bool = False
    """Whether the bot broke no rule, and another machine could play it. It then gets no mark, rather than 0."""


@dataclass(frozen=True)
class Confinement:
    """How this command was asked to confine bots. No file can set it, and it isn't stored."""

    sandbox: str = "auto"
    accept_no_sandbox: bool = False
    """Whether a stranger's bot may run in a plain process, where nothing else can run it."""
    as_nobody: bool = False
    """Whether the arena is root, and submitted bots are to run as a user who owns no files."""


@dataclass(frozen=True)
class Limits:
    """What each bot may use, and how it is kept apart from the arena and the others."""

    move_time: float = 2.0
    match_time: float = 120.0
    """CPU seconds for each 1,000 rounds of a match, and for a shorter match."""
    memory: int = 512
    """Megabytes, beyond what Python and the bot's libraries take to load."""
    lockstep: int = 100
    libraries: tuple[str, ...] | None = None
    """What submitted bots may import beyond Python's own, by the name in lower case; None for whatever is installed."""
    trusted: bool = False
    languages: tuple[str, ...] | None = None
    """What submitted bots may be written in besides Python; None for whatever is installed."""
    confinement: Confinement = dataclasses.field(default=Confinement(), compare=False)

    @property
    def start_time(self) -> float:
        """The CPU seconds that a bot has to load."""
        return max(5.0, 3 * self.move_time)


@dataclass(frozen=True)
class Ranking:
    win: float = 3
    draw: float = 1
    loss: float = 0
    by: Literal["points", "score"] = "points"


@dataclass(frozen=True)
class Event:
    """One game played by a field under a schedule."""

    name: str
    rules: MatchRules
    repetitions: int
    ranking: Ranking
    field: tuple[str, ...]
    schedule: str = "round-robin"
    challenger: str = ""
    """The bot that runs a gauntlet."""
    absent: tuple[tuple[str, str], ...] = ()
    """Each bot that sits this event out, and why."""
    stages: int | None = None
    """The length of a Swiss, if it is set."""
    seeding: str = ""
    """The earlier event whose standings seed a knockout. Without one, the bots are seeded as `listed`."""
    listed: tuple[str, ...] = ()
    """A knockout's bots in the order given, or the bots that make up a panel."""
    top: int | None = None
    """How many of the seeds a knockout takes, if not all."""
    replays: int | None = None
    """How many of each fixture's matches keep their moves, if not all."""
    beyond_luck: bool = False
    """Whether a knockout's lower seed must be ahead by more than luck to go through."""
    luck_name: str = ""
    """The name that its luck depends on, if not its own. The events of one set of conditions share it."""

    @property
    def replays_kept(self) -> int:
        return self.repetitions if self.replays is None else min(self.replays, self.repetitions)


Pairing = tuple[str, str]
"""Two bots, in the order of their names; in a panel, the candidate first."""
Bout = tuple[str, str | None]
"""Two bots, or one that has a bye."""
Stage = tuple[Bout, ...]
"""Bouts in which no bot appears twice."""


@dataclass(frozen=True)
class StagePairings:
    """How a Swiss or knockout event has been paired so far. `order` is its bots, by seed or by lot."""

    order: tuple[str, ...] = ()
    stages: tuple[Stage, ...] = ()


class NoticeKind(StrEnum):
    """The values are stored in results folders."""

    WARNING = "warning"
    SLOW = "slow"
    """A warning that one bot makes the run much longer."""
    REMARK = "remark"
    """What was done or how a file was read. Nothing is wrong."""


@dataclass(frozen=True)
class Notice:
    """Something that the user should know. Code acts on its kind, and never on its text."""

    text: str
    bot: str = ""
    """The one bot that it is about, if any. A warning's text names that bot too, and a remark's does not."""
    kind: NoticeKind = NoticeKind.WARNING

    @classmethod
    def remark(cls, text: str, bot: str = "") -> "Notice":
        return cls(text, bot, NoticeKind.REMARK)

    @property
    def is_warning(self) -> bool:
        return self.kind is not NoticeKind.REMARK

    def __str__(self) -> str:
        if self.is_warning:
            return f"Warning: {self.text}"
        return f"{self.bot}: {self.text}" if self.bot else self.text


@dataclass(frozen=True)
class Tournament:
    """Everything settled before play begins."""

    name: str
    seed: str
    """Behind the tournament's own matches. It may be shown."""
    limits: Limits
    events: tuple[Event, ...]
    entrants: tuple[Entrant, ...]
    rejections: tuple[Rejection, ...] = ()
    notices: tuple[Notice, ...] = ()
    rubric: str = ""
    """In a proposal, the name or the whole path of the rubric that its file names. It is stored with the request."""
    marking_seed: str = ""
    """Behind the matches that marks come from. It is never shown."""
    deadline: str = ""
    """In ISO format, if there is one. It changes no match."""


@dataclass(frozen=True)
class Fixture:
    """One pairing's repeated matches. All their randomness derives from `key`."""

    event: str
    a: Entrant
    b: Entrant
    rules: MatchRules
    repetitions: range
    key: bytes
    limits: Limits
    replays: int | None = None
    trusts_b: bool = False
    """Whether the second bot is a house bot that may play in the referee's own process."""
    printed_rounds: range | None = None
    """The rounds whose prints are wanted one by one. Otherwise only the first prints are kept."""

    def keeps(self, repetition: int) -> bool:
        """Whether that match's moves are wanted."""
        return self.replays is None or repetition < self.replays


class FaultKind(StrEnum):
    CRASH = "crash"
    EXIT = "exit"
    ILLEGAL_MOVE = "illegal move"
    TIMEOUT = "timeout"
    LIMIT = "limit"


@dataclass(frozen=True)
class Fault:
    """A bot's crash, illegal move or broken limit. `round` counts from 0, as a bot's view does."""

    kind: FaultKind
    message: str
    file: str = ""
    line: int | None = None
    traceback: str = ""
    round: int = 0
    missing_module: str = dataclasses.field(default="", compare=False)
    """The module that the bot needed and its sandbox lacks, if that was the cause. It isn't stored."""
    refused_library: bool = dataclasses.field(default=False, compare=False)
    """Whether the tournament's rule about libraries was the cause. It isn't stored."""
    machines_fault: bool = dataclasses.field(default=False, compare=False)
    """At entry, whether this machine can't confine the bot or lacks an allowed library. No bot can report this."""
    disk_full: bool = dataclasses.field(default=False, compare=False)
    """Whether the bot says that a full disk was the cause. It isn't stored."""
    house_import: bool = dataclasses.field(default=False, compare=False)
    """Whether a refused import of a house bot was the cause. It isn't stored."""

    @property
    def summary(self) -> str:
        """The place and the cause, on one line."""
        place = self.file + (f", line {self.line}" if self.line else "")
        return f"{place}: {self.message}" if place else self.message

    def renamed(self, old: str, new: str) -> "Fault":
        """The same fault in a copy of the file that has another name."""
        file = new + self.file.removeprefix(old) if self.file.startswith(old) else self.file
        traceback = self.traceback.replace(f'File "{old}', f'File "{new}')
        return dataclasses.replace(self, file=file, traceback=traceback)

    def in_cells_of(self, program: Program) -> "Fault":
        """With each line of a notebook counted within its own cell."""

        def frame(found: re.Match[str]) -> str:
            place, number = in_cell(program.main, int(found[1]), program.cells)
            return f'File "{place}", line {number}'

        file, line = self.file, self.line
        if file == program.main and line:
            file, line = in_cell(file, line, program.cells)
        traceback = re.sub(rf'File "{re.escape(program.main)}", line (\d{{1,9}})', frame, self.traceback)
        return dataclasses.replace(self, file=file, line=line, traceback=traceback)


@dataclass(frozen=True)
class FaultExample:
    """One match in which a bot had a fault, and how many had the same one."""

    bot: str
    opponent: str
    event: str
    repetition: int
    fault: Fault
    times: int
    has_details: bool = True
    """Whether the fault has its own text and round, which are withheld where they could show a secret."""


@dataclass(frozen=True)
class BotReport:
    """How one bot behaved in a match."""

    fault: Fault | None = None
    seconds: float = 0.0
    """Its CPU time, and the time for which it slept or waited while it owed a move."""
    prints: str = ""
    prints_by_round: Mapping[int, str] = dataclasses.field(default_factory=dict, hash=False)
    """The same, if the fixture asked for that."""


@dataclass(frozen=True)
class Match:
    """A played match. `score` and `verdict` are the first bot's."""

    repetition: int
    rounds: int
    score: int
    verdict: int
    moves: bytes
    """The rounds, as packed by `Game.pack`; empty if the replay isn't kept."""
    a: BotReport
    b: BotReport


@dataclass(frozen=True)
class FixtureResult:
    event: str
    bot_a: str
    bot_b: str
    matches: tuple[Match, ...]


@dataclass(frozen=True)
class CheckResult:
    """One bot's check against the ladder. In each match it is the first bot."""

    name: str
    limits: Limits
    notices: tuple[Notice, ...] = ()
    rejection: str = ""
    start: BotReport = BotReport()
    matches: tuple[tuple[MatchRules, str, Match], ...] = ()
    """The rules, the opponent and the match."""
    why_alone: str | None = None
    """Why it gets a process for each match, if it does; None if that was not tried."""
    entrant: Entrant | None = None
    """The bot with what the entry check decided, if it started."""

    @property
    def passed(self) -> bool:
        return not self.rejection and not any(match.a.fault for _, _, match in self.matches)
