"""The workbench's Python, which runs in Pyodide. It and all that it imports need only Python's own library.

It takes over its interpreter. It tells the page what happens in JSON messages, each with a `kind`.
"""

import io
import json
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import FrameType
from typing import Any

from arena.assignments.workbench.checks import Checks, GradedFixture
from arena.assignments.workbench.watched_player import SECONDS_BETWEEN_TICKS, WatchedPlayer
from arena.entrants import imported_bots
from arena.entrants.file_sets import FileSet
from arena.entrants.file_trees import File
from arena.entrants.sitting_out import why_it_sits_out
from arena.entrants.sources import line_of_a_syntax_error, of_text
from arena.games.messages import RefereeSide
from arena.grading import mark_lines
from arena.grading.advice import easiest_marks
from arena.grading.assessment import Assessment, margin_of, parts_of, rejected
from arena.grading.scores import Scores
from arena.grading.targets import Total
from arena.records import BotReport, CheckResult, Entrant, FaultExample, Fixture, Match, Origin, Program
from arena.referee.match_loop import play_matches
from arena.referee.start_and_end import job_of, scored, setups_of
from arena.referee.trusted_player import TrustedPlayer
from arena.report.replays import own_replay
from arena.seat.allowed_libraries import allow_only
from arena.seat.answering import no_debugger
from arena.seat.float_sums import add_floats_as
from arena.seat.house_imports import refuse_house_imports
from arena.seat.prints import rounds_for_prints
from arena.seat.protocol import SeatJob

FILE, BOT = "bot.py", "bot"


class _Rejected(Exception):
    def __init__(self, reason: str, line: int | None = None, start: BotReport | None = None) -> None:
        self.reason = reason
        self.start = start or BotReport()
        self.line = self.start.fault.line if self.start.fault else line


class Workbench:
    def __init__(self, checks: Checks, send: Callable[[str], object]) -> None:
        self._checks = checks
        self._send = send
        self._player: WatchedPlayer | None = None
        self._opponent = ""
        sys.stdin = io.StringIO()
        sys.breakpointhook = no_debugger
        sys.argv = [FILE]
        time.sleep = self._sleep  # type: ignore[assignment]
        add_floats_as(checks.python_version)
        for game in checks.games_with_tables:
            game.for_bot(house=True)  # The game remembers these, in place of working them out.
        if not checks.allow_house_imports:
            refuse_house_imports()
        if checks.limits.libraries is not None:
            allow_only(checks.limits.libraries, own_modules=set())

    def check(self, source: str, is_full: bool) -> None:
        """Sends a "line" for each opponent as it is played, and then "marks"."""
        checks = self._checks
        fixtures = checks.full if is_full else checks.estimate
        try:
            self._play_all(self._take_in(source), fixtures)
        except _Rejected as rejection:
            checkup = CheckResult(BOT, checks.limits, rejection=rejection.reason, start=rejection.start)
            most = checks.for_taking_part + sum(each.target.marks for each in fixtures)
            self._tell_marks(rejected(checkup, checks.for_a_rejected_bot, most), rejection.line)

    def tick(self, number: int, frame: FrameType | None) -> None:
        """A signal's handler. The page ends this Python when it is told that the bot was "stopped"."""
        self._note_time(SECONDS_BETWEEN_TICKS, frame)

    def _sleep(self, seconds: float) -> None:
        """It counts against the bot's time, but nobody waits. No tick could come during a real sleep."""
        self._note_time(seconds, sys._getframe())

    def _note_time(self, seconds: float, frame: FrameType | None) -> None:
        fault = self._player.note_time(seconds, frame) if self._player else None
        if fault is None:
            self._tell("alive")
            return
        when = f"Against {self._opponent}, in round {fault.round}: " if self._opponent else ""
        self._tell("stopped", text=when + fault.summary, line=fault.line)

    def _tell(self, kind: str, **values: Any) -> None:
        self._send(json.dumps({"kind": kind, **values}, default=vars))

    def _take_in(self, source: str) -> Program:
        content = source.encode(errors="replace")
        file = File(FILE, len(content), lambda: content)
        found = FileSet({FILE: file}).freeze(of_text(FILE, FILE, source), (BOT,), Origin(FILE), own=True)
        if found.program is None:
            raise _Rejected(found.reason, line_of_a_syntax_error(content))
        if not self._checks.allow_house_imports and (why := imported_bots.why_refused(found.program)):
            raise _Rejected(why)
        return found.program

    def _functions_of(self, program: Program) -> tuple[str, ...]:
        self._opponent = ""
        self._player = WatchedPlayer(SeatJob(program, rules=None, seeds=(0,), limits=self._checks.limits))
        started = self._player.start()
        report = self._player.leave()
        if started is None:
            assert report.fault
            raise _Rejected(report.fault.summary, start=report)
        return started.functions

    def _play_all(self, program: Program, fixtures: Sequence[GradedFixture]) -> None:
        functions = self._functions_of(program)
        events = {each.target.event.name: each.target.event for each in fixtures}
        absences = {name: why_it_sits_out(program, functions, event.rules.game) for name, event in events.items()}
        if all(absences.values()):
            name, why = next(iter(absences.items()))
            raise _Rejected(f"it can't play any of these games (sits out {name}: {why})")
        totals = {}
        faults: list[FaultExample] = []
        for position, graded in enumerate(fixtures):
            target = graded.target
            if absences[target.event.name]:
                continue
            self._opponent = target.opponent.name
            fixture = replace(graded.fixture, a=Entrant(BOT, program, Origin(FILE)))
            matches = [self._play(fixture, repetition) for repetition in fixture.repetitions]
            total = Total()
            for match in matches:
                total = total.plus(match.rounds, match.score, bool(match.a.fault))
                if match.a.fault:
                    faults.append(FaultExample(BOT, self._opponent, fixture.event, match.repetition, match.a.fault, 1))
            totals[target.event.name, BOT, target.opponent.name] = total
            self._tell_line(position, graded, total, matches)
        faults = _commonest_first(faults)
        scores = Scores([each.target for each in fixtures], totals, {BOT: faults} if faults else {})
        self._tell_marks(self._assessment(scores, absences), faults[0].fault.line if faults else None)

    def _play(self, fixture: Fixture, repetition: int) -> Match:
        """With the general messages, since the faster ones need numpy."""
        fixture = replace(fixture, printed_rounds=rounds_for_prints(fixture.rules))
        referee = RefereeSide(fixture.rules, setups_of([fixture], [repetition]))
        (_, for_the_bot), (_, for_the_opponent) = (
            job_of(side, [fixture], [repetition], referee.bot_side) for side in "ab"
        )
        bot = self._player = WatchedPlayer(for_the_bot)
        opponent = TrustedPlayer(for_the_opponent)
        if all([bot.start(), opponent.start()]):
            play_matches(referee, bot, opponent)
        # They leave in reverse order, since each undoes what it changed.
        on_the_opponent = opponent.leave()
        on_the_bot = bot.leave()
        if on_the_opponent.fault:
            raise RuntimeError(f"the opponent {self._opponent} had a fault: {on_the_opponent.fault.summary}")
        if on_the_bot.fault and on_the_bot.fault.refused_library:
            raise _Rejected(on_the_bot.fault.summary, start=on_the_bot)
        (completed,) = referee.completed()
        return scored(fixture.rules, repetition, completed, on_the_bot, on_the_opponent)

    def _assessment(self, scores: Scores, absences: dict[str, str]) -> Assessment:
        checks = self._checks
        return Assessment(
            checkup=CheckResult(BOT, checks.limits),
            parts=parts_of(scores, BOT, checks.for_taking_part, absences),
            scores=list(scores.totals.values()),
            remark=checks.remark,
            easiest=easiest_marks(scores, BOT),
            margin=margin_of(scores, BOT, checks.for_taking_part),
        )

    def _tell_line(self, position: int, graded: GradedFixture, total: Total, matches: Sequence[Match]) -> None:
        """With the replay of its worst match."""
        line = mark_lines.for_opponent(graded.target, total)
        worst = min(matches, key=lambda match: (not match.a.fault, match.score))
        replay = own_replay(graded.fixture.rules.game, worst, self._opponent)
        self._tell("line", position=position, marks=line.marks, detail=line.detail, replay=replay)

    def _tell_marks(self, assessment: Assessment, line: int | None) -> None:
        lesson = assessment.easiest.lesson if assessment.easiest and assessment.passed else None
        self._tell(
            "marks",
            score=assessment.score,
            first=assessment.parts[0],
            passed=assessment.passed,
            line=line,
            verdict=assessment.verdict(for_all_the_matches="press Check fully"),
            advice=assessment.advice(lessons_are_in="")[:1],
            lesson=lesson and {"title": lesson.title, "anchor": lesson.anchor},
        )


def _commonest_first(faults: Sequence[FaultExample]) -> list[FaultExample]:
    """The earliest of each kind and line, as a results folder gives them."""
    alike: dict[object, list[FaultExample]] = {}
    for example in faults:
        alike.setdefault((example.fault.kind, example.fault.file, example.fault.line), []).append(example)
    earliest = [replace(min(own, key=_when), times=len(own)) for own in alike.values()]
    return sorted(earliest, key=lambda each: (-each.times, each.fault.kind, each.fault.file, each.fault.line or 0))


def _when(example: FaultExample) -> tuple[int, str, str, int]:
    return example.fault.round, example.opponent, example.event, example.repetition
