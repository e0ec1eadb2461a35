"""The public data about a night. It holds no source, fault or ID, and no seed until the night has ended."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from arena.games import Game
from arena.league.database import Refusal
from arena.league.live_results import Board, LiveResults, Progress
from arena.league.nights import Night, State
from arena.records import Event, Match
from arena.report.narration import MOST_ROUNDS_IN_A_PAGE, brief_stories, deals, narrate, secrets
from arena.schedules import schedule_of
from arena.schedules.interface import Decision, pairing
from arena.schedules.knockout import stage_name
from arena.schedules.tally import Record
from arena.store import Reader
from arena.text import printable


def night_of(
    night: Night, live: LiveResults | None, progress: Progress | None, names: Mapping[str, str]
) -> dict[str, Any]:
    """`names` are what students' bots are called in public."""
    told: dict[str, Any] = {key: getattr(night, key) for key in ("number", "name", "state", "deadline", "accepting")}
    if live is None or progress is None:
        return told | {"events": []}
    seed, finished = live.tournament.seed, night.state == State.FINISHED
    # The hash of a seed that someone chose could be guessed.
    sealed = hashlib.sha256(seed.encode()).hexdigest() if "seed" not in night.settings else None
    return told | {
        "seed": seed if finished else None,
        "seed_sha256": sealed,
        "played": progress.played,
        "fixtures": progress.fixtures,
        "seconds_left": _seconds_left(night, progress),
        "events": [_event(board, names) for board in progress.boards],
    }


def _seconds_left(night: Night, progress: Progress) -> float | None:
    if night.state == State.RUNNING and progress.seconds_left is not None:
        return progress.seconds_left
    return night.estimate and night.estimate * (1 - progress.played / progress.fixtures)


def _event(board: Board, names: Mapping[str, str]) -> dict[str, Any]:
    event, schedule = board.event, schedule_of(board.event)
    lines = [
        {"rank": line.rank, "bot": names.get(line.bot, line.bot), "student": line.bot in names}
        | {key: getattr(line, key) for key in ("points", "played", "wins", "draws", "losses", "forfeits", "mean_score")}
        | {"ranks": board.ranks.get(line.bot)}
        for line in board.lines
        if board.chart.order or not event.seeding
    ]
    return {
        "name": event.name,
        "rules": printable(event.rules.title),
        "title": printable(event.rules.plain_title),
        "schedule": event.schedule,
        "ranking": schedule.explain(event),
        "rank_by": event.ranking.by,
        "repetitions": event.repetitions,
        "beyond_luck": event.beyond_luck,
        "stages": board.stages,
        "finished": board.finished,
        # The order of real names would otherwise show through the pseudonyms.
        "standings": sorted(lines, key=lambda line: (line["rank"], line["bot"])),
        "bracket": _bracket(board, names),
    }


def _bracket(board: Board, names: Mapping[str, str]) -> list[dict[str, Any]]:
    event, outcomes = board.event, board.outcomes
    seeds = {bot: seed for seed, bot in enumerate(board.chart.order, 1)}
    stages = []
    for stage in board.chart.stages:
        bouts = [
            {
                "bots": [names.get(bot, bot) for bot in bout if bot],
                "seeds": [seeds[bot] for bot in bout if bot],
                "winner": bout.index(decision.through),
                "wins": [outcomes[pairing(bout[0], bout[1])][bot].wins for bot in bout if bot] if bout[1] else [],
                "decided_by": decision.by,
                "repetition": _shown(event, outcomes[pairing(bout[0], bout[1])], decision) if bout[1] else None,
            }
            for bout in stage
            if (decision := schedule_of(event).decide(event, bout, outcomes)).through
        ]
        stages += [{"name": stage_name(len(stage)), "bouts": bouts}] if bouts else []
    return stages


def _shown(event: Event, records: Mapping[str, Record], decision: Decision) -> int:
    """The match for the room to watch: the most typical of the winner's wins, or of the draws if the seed decided."""
    record, wanted = records[decision.through or ""], int(decision.by != "seed")

    def unfit(at: int) -> tuple[int, bool, float]:
        score = record.scores[at]
        return abs(event.rules.verdict(score) - wanted), score < 0, abs(score - record.mean_score)

    return min(range(max(event.replays_kept, 1)), key=unfit)


def replay(
    night: Night, live: LiveResults, names: Mapping[str, str], event: str, bots: list[str], at: int
) -> dict[str, Any]:
    """One match, told from the side of the first of `bots`, which are public names."""
    real = {names.get(entrant.name, entrant.name): entrant.name for entrant in live.tournament.entrants}
    rules = next((each.rules for each in live.tournament.events if each.name == event), None)
    first, second = (real.get(bot, "") for bot in bots)
    kept = range(max((each.replays_kept for each in live.tournament.events if each.name == event), default=0))
    if rules is None:
        raise Refusal("There is no such replay.", 404)
    matches = Reader(night.folder).matches(event, *pairing(first, second), kept)
    return replay_of(rules.game, matches, at, bots, swapped=first > second)


def replay_of(game: Game, matches: Sequence[Match], at: int, bots: list[str], swapped: bool) -> dict[str, Any]:
    """One of a pairing's matches, and the results of all. `swapped` says that `bots` are in the other order."""
    if at >= len(matches) or not (match := matches[at]).moves:
        raise Refusal("There is no such replay.", 404)
    side, rounds = -1 if swapped else 1, narrate(game, match, swapped, MOST_ROUNDS_IN_A_PAGE)
    return {
        "repetition": at,
        "matches": [
            {"score": side * each.score, "verdict": side * each.verdict, "forfeit": bool(each.a.fault or each.b.fault)}
            for each in matches
        ],
        "deals": deals(game, match, swapped, MOST_ROUNDS_IN_A_PAGE),
        "brief_stories": brief_stories(game, match, swapped, MOST_ROUNDS_IN_A_PAGE),
        "bots": bots,
        "hand": not game.symbols,
        "rounds": rounds,
        "secrets": secrets(game, match),
        "cut": len(rounds) == MOST_ROUNDS_IN_A_PAGE < match.rounds,
        "score": side * match.score,
        "verdict": side * match.verdict,
        "forfeits": [report.fault and report.fault.kind for report in (match.a, match.b)[::side]],
    }
