"""A bot that is a program in another language, seen from the referee's end of its standard streams."""

import os
import re
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial

from arena.errors import ArenaError, InputError
from arena.games import IllegalMove
from arena.games.messages import ToldRound
from arena.languages import COMMAND, LANGUAGES
from arena.languages.error_messages import exception
from arena.records import WHILE_STARTING, BotReport, Fault, FaultKind
from arena.referee.clock import OWED
from arena.referee.player import GARBLED
from arena.referee.program_clock import ProgramClock
from arena.referee.program_lines import ProgramLines
from arena.referee.protocol_lines import LONGEST_LINE
from arena.referee.sandboxed_player import MeasuredPlayer, SandboxedPlayer, ending
from arena.sandbox.builds import command_to_run
from arena.sandbox.interface import Sandbox, SeatProcess
from arena.seat import prints, protocol
from arena.text import count, printable, shorten

_NO_ANSWER = re.compile(rb"\s*$|(?i:NAME|PLAY) ")
"""A blank line, or one with which a TCP client begins."""
_USUAL_CAUSES = {
    "SIGSEGV": "; look for a bad index or pointer, an endless recursion, or more memory than the limit",
    "SIGFPE": "; look for a / or a % by zero",
}
_MOST_LINES_SKIPPED = 20
_TURNS_REMEMBERED = 256
_MOST_READ_AT_THE_END = 1 << 16


class ProgramPlayer(SandboxedPlayer):
    """It plays one match. Each prompt takes the next line of its output, so no result depends on timing."""

    clock: ProgramClock
    _clock_kind = ProgramClock

    def __init__(self, job: protocol.SeatJob, sandbox: Sandbox) -> None:
        assert job.rules
        command = command_to_run(job, sandbox)
        if isinstance(command, Fault):
            raise ArenaError(f"a bot that was entered can't be built now: {command.summary}")
        self._language = LANGUAGES.get(job.program.language, COMMAND)
        self._game = job.rules.game
        self.lines = ProgramLines(job.rules, job.seeds[0])
        self._turn_in = lru_cache(_TURNS_REMEMBERED)(partial(job.bot_side.turn_in, self._game))
        self._reply_with = cache(job.bot_side.reply_with)
        self._positions = self._game.positions
        self._prints_by_round = job.printed_rounds is not None
        self._move: str | None = None
        self._unread = b""
        self._log_sizes: list[int] = []
        """After each answer, if prints are wanted by round."""
        super().__init__(replace(job, command=command), sandbox)
        self._whole_inbox = memoryview(self._inbox)

    def _as_sent(self, job: protocol.SeatJob, child: SeatProcess) -> protocol.SeatJob:
        return replace(job, rules=None, seeds=(0,), program=replace(job.program, files=()))

    def start(self) -> protocol.Started:
        pid, setup_seconds = self._child.await_command()
        self._inbox[0] = 0  # It owes nothing until it is asked.
        self.clock.start_from(pid, setup_seconds, self._language.runtime_megabytes)
        return protocol.Started(("move", "choose"), self._job.program.entry)

    def send(self, request: bytes) -> None:
        if sys.platform == "win32" and self._unread.strip():
            self.clock.verdict = GARBLED  # There, a write would wait for ever for a program that doesn't read.
            return
        last, facing = self._turn_in(request, self._move)
        SandboxedPlayer.send(self, self.lines.before_a_move(last, facing))

    def receive(self) -> bytes | None:
        """This runs for every move, so the usual case takes few steps."""
        skipped = 0
        while True:
            unread = self._unread or self._whole_inbox[: self._from_seat.readinto(self._inbox)].tobytes()
            line, is_whole, self._unread = unread.partition(b"\n")
            if not is_whole:
                line = self._rest_of(line)
            self._inbox[0] = 0
            if self._hung_up or self.clock.verdict:
                return None
            try:
                move = self.lines.move_in(line)
                break
            except IllegalMove as error:
                self.accuse(Fault(FaultKind.ILLEGAL_MOVE, f"answered {error.returned}; {error.advice}"))
                return None
            except InputError:
                self._inbox[0] = OWED
                skipped += 1
                if skipped == _MOST_LINES_SKIPPED or not _NO_ANSWER.match(line):
                    shown = shorten(printable(line.decode(errors="replace").strip()), 60)
                    self.accuse(self._stray_output(f'printed "{shown}", which is not a move'))
                    return None
        if self._move is None:
            self.clock.loaded()
        if self._prints_by_round:
            self._log_sizes.append(os.fstat(self._log.fileno()).st_size)
        self._move = move
        return self._reply_with(self._positions[move])

    def answers_to(self, last_lines: bytes) -> list[bytes]:
        """End its input with these lines, and give the rest of its output."""
        SandboxedPlayer.send(self, last_lines)
        self._child.pipes.requests.close()
        is_first_answer = self._move is None
        while len(self._unread) < _MOST_READ_AT_THE_END and (more := self._read()):
            self._unread += more
            if is_first_answer and b"\n" in more:
                # Some programs never end by themselves.
                self.clock.allow_it_to_leave()
                is_first_answer = False
        return [line for line in self._unread.splitlines() if not _NO_ANSWER.match(line)]

    def tell_the_end(self, last: ToldRound) -> None:
        """A move that is still unread means that every answer after some stray line was taken a round late."""
        self.clock.allow_it_to_leave()
        extra = [line for line in self.answers_to(self.lines.at_the_end(last)) if self._is_a_move(line)]
        is_a_final_score = len(extra) == 1 and extra[0].strip().isdigit()
        if extra and not is_a_final_score:
            self.accuse(self._stray_output(f"printed {count(len(extra), 'line')} too many that could be a move"))

    def _rest_of(self, start: bytes) -> bytes:
        """The line that begins so. One that is too long is given before its end has come."""
        line = start
        while line and len(line) <= LONGEST_LINE and (more := self._read()):
            end, is_whole, self._unread = more.partition(b"\n")
            line += end
            if is_whole:
                return line
        self._hung_up = not line.strip() and len(line) <= LONGEST_LINE
        return line

    def _is_a_move(self, line: bytes) -> bool:
        with suppress(InputError, IllegalMove):
            return bool(self.lines.move_in(line))
        return False

    def _stray_output(self, deed: str) -> Fault:
        advice = f"standard output is only for answers, so print anything else with {self._language.debug_print}"
        return Fault(FaultKind.ILLEGAL_MOVE, f"{deed}; {advice}")

    def _was_killed_from_outside(self, code: int, log: str) -> bool:
        return sys.platform == "linux" and code == -9

    def _report(self, verdict: Fault | None, code: int, log: str) -> BotReport:
        program = self._job.program
        fault = self._fault
        log = self._child.without_its_folder(log) if verdict or self._hung_up else ""
        if verdict is GARBLED:
            fault = self._stray_output("answers without reading its input")
        elif verdict and verdict.kind is FaultKind.TIMEOUT and self.clock.has_been_waiting:
            advice = f"answer each MOVE or CALL as soon as you read it, end the line, and {self._language.flush}"
            # Other threads may keep a program alive after the one that answers has died.
            fault = exception(program, self._language, log) or replace(verdict, message=f"{verdict.message}; {advice}")
        elif verdict:
            fault = verdict
        elif self._hung_up and not fault:
            fault = exception(program, self._language, log) or _ending(code, log)
        if fault and not fault.file:
            fault = replace(fault, file=program.main)
        return prints.in_a_report(BotReport(fault), self._prints(), self._job.printed_rounds)

    def _prints(self) -> str:
        """Its standard error, cut as a Python bot's prints are."""
        kept = bytearray()
        number = WHILE_STARTING
        stream = prints.stream(kept.extend, self._job.printed_rounds, lambda: number)
        ends = [*self._log_sizes, os.fstat(self._log.fileno()).st_size]
        self._log.seek(0)
        begin = 0
        for answers, end in enumerate(ends):
            # What it prints after its last answer belongs to the last round, unless it then had a fault.
            is_after_the_match = answers == len(self._log_sizes) and not (self._fault or self._hung_up)
            number = max(answers - 1, 0) if is_after_the_match else answers
            if end > begin:
                self._log.seek(begin)
                stream.buffer.write(self._log.read(min(end - begin, prints.MOST_PRINTED + 1)))
                begin = end
        return self._child.without_its_folder(kept.decode(errors="replace").replace("\r\n", "\n"))


def _ending(code: int, log: str) -> Fault:
    if code == 0:
        return Fault(FaultKind.EXIT, "ended before the match did; it must read and answer until its input ends")
    fault = ending(code)
    if -code in tuple(signal.Signals):
        name = signal.Signals(-code).name
        return replace(fault, message=f"{fault.message} ({name}){_USUAL_CAUSES.get(name, '')}")
    last_words = shorten(log.strip().rpartition("\n")[2].strip(), 200)
    return replace(fault, message=f"{fault.message}, after printing: {last_words}") if last_words else fault


class MeasuredProgram(MeasuredPlayer, ProgramPlayer):
    """A program whose files, output and threads are measured after every move."""
