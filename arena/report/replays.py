"""A match as static/player.js gets it. The records' fields are the keys of the JSON API, so none may be renamed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from arena.games import Game
from arena.games.interface import DealPart
from arena.records import WHILE_STARTING, FaultKind, Match
from arena.report.narration import MOST_ROUNDS_IN_A_PAGE, Narration, brief_stories, deals, narrate, secrets
from arena.text import printable

_STRETCH = 50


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


@dataclass(frozen=True)
class OwnReplay(Replay):
    """For the first bot's author alone."""

    prints: dict[int, str]
    """By round."""
    opens_at: int
    note: str
    """Why it opens there, and what is not shown."""


def replay_of(game: Game, matches: Sequence[Match], repetition: int, bots: list[str], swapped: bool = False) -> Replay:
    """One of a pairing's `matches`. `swapped` says that `bots` are in the other order from the stored matches."""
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


def own_replay(game: Game, match: Match, opponent: str) -> OwnReplay:
    replay = replay_of(game, [match], 0, ["Your bot", opponent])
    shown = len(replay.rounds)
    prints = {
        at: printable(text.rstrip("\n"), keep="\n") for at, text in match.a.prints_by_round.items() if at <= shown
    }
    if at_the_start := prints.pop(WHILE_STARTING, ""):
        prints[0] = f"{at_the_start}\n{prints.get(0, '')}".rstrip()
    stretch, lost = worst_stretch([outcome for _, _, outcome, _ in replay.rounds])
    if match.a.fault and match.a.fault.round <= shown:
        opens_at, note = match.a.fault.round, "It opens at the fault."
    elif lost:
        opens_at, note = (
            stretch.start,
            f"It opens where your bot lost most: {lost} in rounds {stretch[0]} to {stretch[-1]}.",
        )
    else:
        opens_at, note = 0, ""
    if replay.cut:
        note += f" Only the first {shown:,} rounds are shown."
    return OwnReplay(**vars(replay), prints=prints, opens_at=opens_at, note=note.strip())


def worst_stretch(outcomes: Sequence[int]) -> tuple[range, int]:
    """The run of up to 50 rounds in which the score fell furthest, and how far that is."""
    scores = [0, *accumulate(outcomes)]
    worst = range(0), 0
    for end in range(1, len(scores)):
        start = max(reversed(range(max(0, end - _STRETCH), end)), key=scores.__getitem__)
        if scores[start] - scores[end] > worst[1]:
            worst = range(start, end), scores[start] - scores[end]
    return worst
