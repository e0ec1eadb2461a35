"""The rubric of a new assignment, with the challenges that are drawn for it."""

from dataclasses import dataclass
from random import Random

from arena.challenges.drawing import draw_challenges
from arena.games import Game
from arena.report.templating import environment

RUBRIC = "rubric.toml"
ROUNDS = 1000
"""The lessons and the challenges are made for matches of this length."""
_TEMPLATES = environment("arena.assignments")
_MARKS_FOR_THE_CHALLENGES = (6, 7, 8)
_MOST_MOVES_FOR_STATED_SHARES = 9
"""With more, the bots that learn are slower to, and so are harder to guess."""


@dataclass(frozen=True)
class _Learner:
    bot: str
    marks: int
    matches: int
    full: str = ""
    """Without it, the game's reference bots play for the score that earns full marks."""


def new_rubric(game: Game, rng: Random | None = None) -> dict[str, bytes]:
    """Its files, by their paths. Puzzles and challenges need a game in which both bots move at once."""
    challenges = draw_challenges(rng) if game.simultaneous else []
    text = _TEMPLATES.get_template(RUBRIC).render(
        challenges=list(zip(challenges, _MARKS_FOR_THE_CHALLENGES, strict=False)),
        learners=_learners(game),
        # Coins and cards add their own luck to each round.
        more=2 if game.has_luck else 1,
    )
    return {RUBRIC: f"{text}\n".encode(), **{each.path: each.source.encode() for each in challenges}}


def _learners(game: Game) -> list[_Learner]:
    if not game.simultaneous:
        return []
    is_even = game.highest_payoff == 1 and not game.has_luck and not any(map(sum, game.score_table))
    if is_even and game.function == "move" and len(game.moves) <= _MOST_MOVES_FOR_STATED_SHARES:
        return [
            _Learner("markov", marks=6, matches=6, full="35%"),
            _Learner("historian", marks=5, matches=5, full="45%"),
            _Learner("ensemble", marks=3, matches=8, full="10%"),
        ]
    return [_Learner("markov", marks=14, matches=12)]
