"""An environment's opponents, each started afresh for an episode."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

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


class Opponents:
    """Those of a proposal's bots that can play its game. One plays at a time."""

    answer: Callable[[bytes], bytes | None]
    """The present opponent's reply to a request, or None after a fault."""

    def __init__(self, proposal: Tournament) -> None:
        (event,) = proposal.events
        self._rules = event.rules
        self._limits = proposal.limits
        self._workers = Workers(1)
        self._episode = ExitStack()
        self._bot: StepwiseBot | None = None
        try:
            self.entrants = self._admit(proposal)
        except BaseException:
            self.close()
            raise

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
        job = SeatJob(self.entrants[name].program, self._rules, (seed,), self._limits, bot_side)
        if self._is_safe_here(job):
            bot = StepwiseBot(job, sandbox=None)
        else:
            bot = StepwiseBot(replace(job, limits=replace(job.limits, trusted=False)), self._workers.sandbox)
        self._bot = self._episode.enter_context(bot)
        self.answer = bot.answer

    def stop(self) -> str:
        """End the episode, and say what the opponent's fault was, supposing that it committed one."""
        self._episode.close()
        fault = self._bot.report.fault if self._bot else None
        return (fault or GARBLED).summary

    def close(self) -> None:
        with self._workers:
            self.stop()

    @staticmethod
    def _is_safe_here(job: SeatJob) -> bool:
        """Even a trusted bot gets its own process if it would share the learner's generators or its folder."""
        program = job.program
        alone = not (program.package or brings_files(program) or set(program.libraries) - {"cloudpickle"})
        return program.is_house or (job.limits.trusted and alone)
