"""A match as the replay page gets it. The records' fields are the keys of the JSON API, so none may be renamed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.games import Game
from arena.games.interface import DealPart
from arena.league.refusals import NotFound
from arena.records import FaultKind, Match, Tournament
from arena.report.narration import MOST_ROUNDS_IN_A_PAGE, Narration, brief_stories, deals, narrate, secrets
from arena.schedules.interface import pairing
from arena.store import Reader

NO_REPLAY = "There is no such replay."


@dataclass(frozen=True)
class MatchResult:
    score: int
    verdict: int
    forfeit: bool


@dataclass(frozen=True)
class Replay(Narration):
    """One match, seen from the side of the first of `bots`."""

    repetition: int
    matches: list[MatchResult]
    """Every match of the pairing whose replay is kept, for the page's menu."""
    deals: list[list[DealPart]]
    brief_stories: list[str]
    bots: list[str]
    hand: bool
    """Whether the moves are gestures, and not calls."""
    secrets: str
    cut: bool
    """Whether the match had more rounds than these."""
    score: int
    verdict: int
    forfeits: list[FaultKind | None]


def night_replay(
    folder: Path, tournament: Tournament, names: Mapping[str, str], event_name: str, bots: list[str], repetition: int
) -> Replay:
    """One of a night's matches. `bots` are public names, and `names` gives the public name of each student's bot."""
    event = next((event for event in tournament.events if event.name == event_name), None)
    if event is None:
        raise NotFound(NO_REPLAY)
    real_names = {names.get(entrant.name, entrant.name): entrant.name for entrant in tournament.entrants}
    first, second = (real_names.get(bot, "") for bot in bots)
    matches = Reader(folder).matches(event.name, *pairing(first, second), range(event.replays_kept))
    return replay_of(event.rules.game, matches, repetition, bots, swapped=first > second)


def replay_of(game: Game, matches: Sequence[Match], repetition: int, bots: list[str], swapped: bool) -> Replay:
    """One of a pairing's `matches`. `swapped` says that `bots` are in the other order from the stored matches."""
    if repetition >= len(matches) or not matches[repetition].moves:
        raise NotFound(NO_REPLAY)
    match = matches[repetition]
    sign = -1 if swapped else 1
    reports = (match.b, match.a) if swapped else (match.a, match.b)
    narration = narrate(game, match, swapped, MOST_ROUNDS_IN_A_PAGE)
    shown = len(narration.rounds)
    return Replay(
        **vars(narration),
        repetition=repetition,
        matches=[MatchResult(sign * m.score, sign * m.verdict, bool(m.a.fault or m.b.fault)) for m in matches],
        deals=deals(game, match, swapped, MOST_ROUNDS_IN_A_PAGE),
        brief_stories=brief_stories(game, match, swapped, MOST_ROUNDS_IN_A_PAGE),
        bots=bots,
        hand=not game.symbols,
        secrets=secrets(game, match),
        cut=shown == MOST_ROUNDS_IN_A_PAGE and match.rounds > shown,
        score=sign * match.score,
        verdict=sign * match.verdict,
        forfeits=[report.fault.kind if report.fault else None for report in reports],
    )
