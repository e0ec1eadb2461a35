"""A stored match as rows to show. The terminal, the report and the league's pages all replay these."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.games import Game, MatchRules, Round
from arena.games.interface import DealPart
from arena.records import Match
from arena.text import count, printable

MOST_ROUNDS_IN_A_PAGE = 2000

Row = tuple[str, str, int, str]
"""A round's two moves, its outcome and a sentence."""


@dataclass(frozen=True)
class PayoffTable:
    """`rows[i][j]` is what `moves[i]` gains against `moves[j]`."""

    moves: list[str]
    rows: list[list[int]]


@dataclass(frozen=True)
class Narration:
    """A match's rounds, for static/player.js. The fields are keys of the league's JSON API, so none may be renamed."""

    rounds: list[Row]
    first_callers: list[int]
    chosen: list[tuple[str, str]]
    """The moves that the bots chose in each round, before noise; nothing if noise changed none."""
    payoffs: PayoffTable | None
    """Only in a game where some wins are worth more than others."""
    fault_round: int | None
    """The round in which a fault ended the match. It has no moves, so it is not among `rounds`."""


def narrate(game: Game, match: Match, swapped: bool = False, most: int | None = None) -> Narration:
    """Up to `most` rounds of a match; `swapped` puts the second bot first."""
    rounds = rounds_of(game, match, swapped, most)
    has_noise = any(played.chosen for played in rounds)
    fault = match.a.fault or match.b.fault
    return Narration(
        rounds=[row(game, played) for played in rounds],
        first_callers=first_callers(game, match, swapped, len(rounds)),
        chosen=[_chosen(played) for played in rounds] if has_noise else [],
        payoffs=_payoff_table(game),
        fault_round=fault.round if fault else None,
    )


def deals(game: Game, match: Match, swapped: bool = False, most: int | None = None) -> list[list[DealPart]]:
    """Each round's flips or cards, marked with who took them; nothing in a game without a deal."""
    if not game.has_deal:
        return []
    return [game.split_deal(r.a, r.b, r.deal) for r in rounds_of(game, match, swapped, most)]


def brief_stories(game: Game, match: Match, swapped: bool = False, most: int | None = None) -> list[str]:
    """Each round's sentence for a page that shows the deal or the noise itself; nothing in a game with neither."""
    if not game.has_luck:
        return []
    return [printable(game.tell_briefly(r.a, r.b, r.deal)) for r in rounds_of(game, match, swapped, most)]


def rounds_of(game: Game, match: Match, swapped: bool, most: int | None = None) -> list[Round]:
    rounds = game.unpack(match.moves)[:most]
    return [played.swapped() for played in rounds] if swapped else rounds


def row(game: Game, played: Round, names: Sequence[str] = ()) -> Row:
    """With the two bots' `names`, the sentence says whose move noise changed."""
    story = game.tell(played.a, played.b, played.deal)
    if changes := _changes_by_noise(played, names):
        story += f", after noise changed {' and '.join(changes)}"
    return printable(played.a), printable(played.b), played.outcome, printable(story)


def first_callers(game: Game, match: Match, swapped: bool, rounds: int) -> list[int]:
    """Which bot, 0 or 1, called first in each round; nothing in a game where both move at once."""
    if game.simultaneous:
        return []
    opener = game.opener(match.moves, match.repetition)
    callers = [(opener + number) % 2 for number in range(rounds)]
    return [1 - caller for caller in callers] if swapped else callers


def secrets(game: Game, match: Match) -> str:
    """What the game kept from the bots during the match, or nothing."""
    return game.tell_secrets(game.secrets_in(match.moves)) if game.unpack(match.moves) else ""


def _changes_by_noise(played: Round, names: Sequence[str]) -> list[str]:
    if played.chosen is None:
        return []
    changes = []
    for seat, made in enumerate((played.a, played.b)):
        chosen = played.chosen[seat]
        if chosen != made:
            owner = f"{names[seat]}'s " if names else ""
            changes.append(f"{owner}{chosen} to {made}")
    return changes


def _chosen(played: Round) -> tuple[str, str]:
    a, b = played.chosen or (played.a, played.b)
    return printable(a), printable(b)


def _payoff_table(game: Game) -> PayoffTable | None:
    if game.highest_payoff == 1:
        return None
    rows = [[game.outcome(a, b, "") for b in game.moves] for a in game.moves]
    return PayoffTable([printable(move) for move in game.moves], rows)


def verdict_in_words(rules: MatchRules, match: Match, names: Sequence[str]) -> str:
    """`names` are the match's first and second bots."""
    ahead = match.verdict or match.score
    leader, other = names if ahead >= 0 else names[::-1]
    if match.a.fault and match.b.fault and not match.verdict:
        return "Both lost, since both forfeited."
    if match.verdict and (match.a.fault or match.b.fault):
        return f"{leader} won, since {other} forfeited."
    if rules.best_of:
        outcomes = [played.outcome * ahead for played in rules.game.unpack(match.moves)]
        won, lost = sum(outcome > 0 for outcome in outcomes), sum(outcome < 0 for outcome in outcomes)
        return f"{leader} won, by {count(won, 'round')} to {lost}." if match.verdict else "It was a draw."
    if match.verdict:
        return f"{leader} won, by {abs(match.score):,}."
    if match.score:
        return f"It was a draw: {leader} was {abs(match.score):,} ahead, which is too little to count as a win."
    return "It was a draw, with a score of 0."
