"""The score that earns full marks against each puzzle. It is worked out from the game, and no bot plays for it.

Marks that were given depend on every number here, so never change one.
"""

from dataclasses import dataclass
from statistics import fmean

from arena.games import Game, MatchRules

MARKS_BEGIN = 0.5
"""Marks begin this far along to the score for full marks. A guess that suits any opponent gets about that far."""


@dataclass(frozen=True)
class Puzzle:
    weight: int
    """Its marks in the rubric `puzzles`."""
    slip: float
    """As in its source."""
    within_reach: float
    """The part of a perfect player's gain that one who must keep guessing can have, once it has learned."""
    fixed_rounds: int = 0
    rounds_for_each_move: int = 0
    rounds_for_each_pair: int = 0
    """These three add up to the rounds allowed for learning. The last two are for each of the game's moves."""
    plays_best_replies: bool = False
    """Whether it only ever intends the best reply to some move. The others may intend any move."""

    def scores(self, rules: MatchRules) -> tuple[float, float]:
        """The mean score of a match for a bot that learns nothing, and the one for full marks."""
        game = rules.game
        gains = [self._gains_against(intended, game) for intended in self._intentions(game)]
        knowing_the_draw = fmean(map(max, gains))
        best_fixed_move = max(map(fmean, zip(*gains, strict=True)))

        moves = len(game.moves)
        learning = self.fixed_rounds + self.rounds_for_each_move * moves + self.rounds_for_each_pair * moves**2
        # In a long match this takes off the rounds for learning. In a short one it still leaves something.
        after_learning = rules.rounds / (rules.rounds + learning)
        gain = (knowing_the_draw - best_fixed_move) * self.within_reach * after_learning
        return rules.rounds * best_fixed_move, rules.rounds * (best_fixed_move + gain)

    def _intentions(self, game: Game) -> list[int]:
        """The positions of the moves that it may intend, each about as often as it does."""
        if not self.plays_best_replies:
            return list(range(len(game.moves)))
        replies = []
        for scores in zip(*game.score_table, strict=True):
            replies += [position for position, score in enumerate(scores) if score > max(scores) - 1e-9]
        return replies

    def _gains_against(self, intended: int, game: Game) -> list[float]:
        """What each move gains on average in a round where the puzzle intends this one."""
        return [(1 - self.slip) * row[intended] + self.slip * fmean(row) for row in game.score_table]


PUZZLES = {
    "puzzle-favourite": Puzzle(weight=8, slip=0.7, within_reach=0.95, fixed_rounds=50),
    "puzzle-moody": Puzzle(weight=12, slip=0.4, within_reach=0.75, fixed_rounds=20),
    "puzzle-habit": Puzzle(weight=8, slip=0.2, within_reach=0.95, rounds_for_each_pair=1),
    "puzzle-song": Puzzle(weight=14, slip=0.4, within_reach=0.95, fixed_rounds=120),
    "puzzle-echo": Puzzle(weight=14, slip=0.3, within_reach=0.95, fixed_rounds=20, rounds_for_each_move=5),
    "puzzle-watcher": Puzzle(weight=14, slip=0.1, within_reach=0.95, rounds_for_each_move=5, plays_best_replies=True),
}
"""In the order of their lessons."""


def guessed_in(share_of_rounds: float) -> Puzzle:
    """Any opponent, for a bot that has had time to learn, and then knows its move in this share of the rounds."""
    return Puzzle(weight=0, slip=1 - share_of_rounds, within_reach=1, fixed_rounds=40, rounds_for_each_move=5)
