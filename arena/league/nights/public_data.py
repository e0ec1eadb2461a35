"""The public data about a night. It holds no source, fault or ID, and no seed until the night has ended.

The records' fields are the keys of the JSON API, so none may be renamed.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace

from arena.league.nights.live_results import Board, Progress
from arena.league.nights.store import Night, State
from arena.records import Bout, Event
from arena.schedules import schedule_of
from arena.schedules.interface import Decision, pairing
from arena.schedules.knockout import stage_name
from arena.schedules.tally import Record, Tally
from arena.text import printable


@dataclass(frozen=True)
class PublicLine:
    """One bot's line in an event's table."""

    rank: int
    bot: str
    student: bool
    points: float
    played: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    mean_score: float
    ranks: tuple[int, int] | None
    """The 95% interval of its rank, once the night has ended."""


@dataclass(frozen=True)
class PublicBout:
    """A knockout bout that has been decided. A bye has only one bot."""

    bots: list[str]
    seeds: list[int]
    winner: int
    """A position in `bots`."""
    wins: list[int]
    decided_by: str | None
    repetition: int | None
    """The match for the room to watch."""


@dataclass(frozen=True)
class PublicStage:
    name: str
    bouts: list[PublicBout]


@dataclass(frozen=True)
class PublicEvent:
    name: str
    rules: str
    title: str
    schedule: str
    ranking: str
    """How its table is ordered, in a sentence."""
    rank_by: str
    repetitions: int
    beyond_luck: bool
    stages: int
    """How many are complete."""
    finished: bool
    standings: list[PublicLine]
    bracket: list[PublicStage]


@dataclass(frozen=True)
class PublicPlay:
    """What a night has from its freeze on. In the JSON, these keys stand beside the night's own."""

    seed: str | None
    seed_sha256: str | None
    played: int
    fixtures: int
    seconds_left: float | None


@dataclass(frozen=True)
class PublicNight:
    number: int
    name: str
    state: State
    deadline: float | None
    accepting: bool
    entered: int
    events: tuple[PublicEvent, ...] = ()
    play: PublicPlay | None = None
    """None before the freeze, and if the results can't be read."""

    def for_the_api(self) -> dict[str, object]:
        own = {key: value for key, value in vars(self).items() if key != "play"}
        return own | (vars(self.play) if self.play else {})


def night_before_play(night: Night, entered: int) -> PublicNight:
    return PublicNight(night.number, night.name, night.state, night.deadline, night.accepting, entered)


def with_play(
    described: PublicNight, night: Night, seed: str, progress: Progress, names: Mapping[str, str]
) -> PublicNight:
    """Add the results so far. `names` are what students' bots are called in public."""
    # A seed in the settings is the secret behind the marks.
    may_be_shown = seed != night.settings.values.seed
    play = PublicPlay(
        seed=seed if may_be_shown and night.state == State.FINISHED else None,
        seed_sha256=hashlib.sha256(seed.encode()).hexdigest() if may_be_shown else None,
        played=progress.played,
        fixtures=progress.fixtures,
        seconds_left=_seconds_left(night, progress),
    )
    return replace(described, play=play, events=tuple(_event(board, names) for board in progress.boards))


def _seconds_left(night: Night, progress: Progress) -> float | None:
    """From the pace of play where that is known, and otherwise from the estimate made at the freeze."""
    if night.state == State.RUNNING and progress.seconds_left is not None:
        return progress.seconds_left
    if night.estimate is None:
        return None
    return night.estimate * (1 - progress.played / progress.fixtures)


def _event(board: Board, names: Mapping[str, str]) -> PublicEvent:
    event = board.event
    waiting_for_qualifiers = event.seeding and not board.chart.order
    lines = [] if waiting_for_qualifiers else [_line(board, line, names) for line in board.lines]
    return PublicEvent(
        name=event.name,
        rules=printable(event.rules.title),
        title=printable(event.rules.plain_title),
        schedule=event.schedule,
        ranking=schedule_of(event).explain(event),
        rank_by=event.ranking.by,
        repetitions=event.repetitions,
        beyond_luck=event.beyond_luck,
        stages=board.stages,
        finished=board.finished,
        # Ties are sorted by public name, or the order of real names would show through the pseudonyms.
        standings=sorted(lines, key=lambda line: (line.rank, line.bot)),
        bracket=_bracket(board, names),
    )


def _line(board: Board, line: Tally, names: Mapping[str, str]) -> PublicLine:
    return PublicLine(
        rank=line.rank,
        bot=names.get(line.bot, line.bot),
        student=line.bot in names,
        points=line.points,
        played=line.played,
        wins=line.wins,
        draws=line.draws,
        losses=line.losses,
        forfeits=line.forfeits,
        mean_score=line.mean_score,
        ranks=board.ranks.get(line.bot),
    )


def _bracket(board: Board, names: Mapping[str, str]) -> list[PublicStage]:
    """The stages in which someone has gone through. Only a knockout has any."""
    stages = []
    for stage in board.chart.stages:
        bouts = [decided for bout in stage if (decided := _bout(board, bout, names))]
        if bouts:
            stages.append(PublicStage(stage_name(len(stage)), bouts))
    return stages


def _bout(board: Board, bout: Bout, names: Mapping[str, str]) -> PublicBout | None:
    """None if it sent nobody through."""
    decision = schedule_of(board.event).decide(board.event, bout, board.outcomes)
    if not decision.through:
        return None
    bots = [bot for bot in bout if bot]
    records = board.outcomes[pairing(*bots)] if len(bots) == 2 else {}
    return PublicBout(
        bots=[names.get(bot, bot) for bot in bots],
        seeds=[board.chart.order.index(bot) + 1 for bot in bots],
        winner=bots.index(decision.through),
        wins=[records[bot].wins for bot in bots if bot in records],
        decided_by=decision.by,
        repetition=_match_to_watch(board.event, records[decision.through], decision) if records else None,
    )


def _match_to_watch(event: Event, winner: Record, decision: Decision) -> int:
    """The most typical of the winner's wins; or of the draws, if the seeding decided the bout."""
    wanted_verdict = 0 if decision.by == "seed" else 1

    def how_misleading(repetition: int) -> tuple[int, bool, float]:
        score = winner.scores[repetition]
        distance_from_verdict = abs(event.rules.verdict(score) - wanted_verdict)
        was_behind = score < 0
        distance_from_mean = abs(score - winner.mean_score)
        return distance_from_verdict, was_behind, distance_from_mean

    return min(range(max(event.replays_kept, 1)), key=how_misleading)
