"""An environment's opponents, each started afresh for an episode."""

import weakref
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

from arena.errors import InputError
from arena.games.messages import BotSide
from arena.records import Entrant, Notice, Tournament
from arena.referee.player import GARBLED
from arena.referee.stepwise_bot import StepwiseBot
from arena.seat.loading import brings_files
from arena.seat.protocol import SeatJob
from arena.tournament.entry_check import sandbox_notices, warn_of_notices, why_absent
from arena.tournament.placing import check_entries
from arena.tournament.workers import Workers


@dataclass(frozen=True)
class _Transcript:
    """All that the present opponent has been given, and what it replied."""

    name: str
    job: SeatJob
    exchanges: list[tuple[bytes, bytes | None]]


class Opponents:
    """Those of a proposal's bots that can play its game. One plays at a time.

    A running bot can't be copied, so a copy or a pickle starts its own, and takes it through the same requests.
    """

    def __init__(self, proposal: Tournament) -> None:
        (event,) = proposal.events
        self._rules = event.rules
        self._limits = proposal.limits
        self._open()
        try:
            self.entrants = self._admit(proposal)
        except BaseException:
            self.close()
            raise

    def __getstate__(self) -> dict[str, Any]:
        transcript = self._transcript
        if transcript and not self._is_safe_here(transcript.job):
            raise InputError(
                f"this environment can't be copied or pickled during an episode against {transcript.name}, which "
                "plays in a sandbox; copy it between episodes, or use a house bot or a one-file bot with trusted=True"
            )
        return {"rules": self._rules, "limits": self._limits, "entrants": self.entrants, "transcript": transcript}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._rules = state["rules"]
        self._limits = state["limits"]
        self.entrants = state["entrants"]
        self._open()
        if transcript := state["transcript"]:
            self._replay(transcript)

    def _open(self) -> None:
        """Make the parts that no copy shares."""
        self._workers = Workers(1)
        self._episode = ExitStack()
        self._bot: StepwiseBot | None = None
        self._transcript: _Transcript | None = None
        weakref.finalize(self, _close, self._episode, self._workers)

    def _replay(self, transcript: _Transcript) -> None:
        self._start(transcript.name, transcript.job)
        for request, reply in transcript.exchanges:
            if self.answer(request) != reply:
                raise InputError(
                    f"this environment can't be copied, because {transcript.name} played differently when its "
                    "episode was replayed; its only source of chance should be view.rng or the random module"
                )

    def _admit(self, proposal: Tournament) -> dict[str, Entrant]:
        # With no event, the check only starts each bot: one match at a time needs no trial of lockstep.
        checks = check_entries(replace(proposal, events=()), self._workers)
        game = self._rules.game
        reasons = {rejection.name: rejection.reason for rejection in proposal.rejections}
        for name, check in sorted(checks.items()):
            if check.started:
                reasons[name] = why_absent(check.entrant, check.started, game)
            elif check.report.fault:
                reasons[name] = check.report.fault.summary
        able = {name: checks[name].entrant for name, why in reasons.items() if not why}
        if not able:
            causes = "".join(f"; {name}: {why}" for name, why in list(reasons.items())[:3])
            raise InputError(f"none of the opponents can play {game.name}{causes}")
        house = {bot.name for bot in proposal.entrants if bot.program.is_house}
        unable = [Notice(f"{name} can't play: {why}") for name, why in reasons.items() if why and name not in house]
        notices = (*proposal.notices, *unable, *sandbox_notices(list(able.values())))
        warn_of_notices(replace(proposal, notices=notices, rejections=()))
        return able

    def start(self, name: str, seed: int, bot_side: type[BotSide]) -> None:
        self.stop()
        self._start(name, SeatJob(self.entrants[name].program, self._rules, (seed,), self._limits, bot_side))

    def _start(self, name: str, job: SeatJob) -> None:
        if self._is_safe_here(job):
            bot = StepwiseBot(job, sandbox=None)
        else:
            bot = StepwiseBot(replace(job, limits=replace(job.limits, trusted=False)), self._workers.sandbox)
        self._bot = self._episode.enter_context(bot)
        self._transcript = _Transcript(name, job, [])

    def answer(self, request: bytes) -> bytes | None:
        """The present opponent's reply to a request, or None after a fault."""
        assert self._bot
        assert self._transcript
        reply = self._bot.answer(request)
        self._transcript.exchanges.append((request, reply))
        return reply

    def stop(self) -> str:
        """End the episode, and say what the opponent's fault was, supposing that it committed one."""
        self._transcript = None
        self._episode.close()
        fault = self._bot.report.fault if self._bot else None
        return (fault or GARBLED).summary

    def close(self) -> None:
        self._transcript = None
        _close(self._episode, self._workers)

    @staticmethod
    def _is_safe_here(job: SeatJob) -> bool:
        """Even a trusted bot gets its own process if it would share the learner's generators or its folder."""
        program = job.program
        alone = not (program.package or brings_files(program) or set(program.libraries) - {"cloudpickle"})
        return program.is_house or (job.limits.trusted and alone and program.is_python)


def _close(episode: ExitStack, workers: Workers) -> None:
    with workers:
        episode.close()
