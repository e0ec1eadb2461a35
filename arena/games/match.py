"""How rounds add up to a match."""

from dataclasses import dataclass, replace
from math import sqrt

from arena.games.interface import Game

REPLAYS_PER_ROUND = 20


@dataclass(frozen=True)
class MatchRules:
    """A game and the length of its matches. In a best-of match, `rounds` is the most that it can last."""

    game: Game
    rounds: int
    draw_margin: int
    best_of: int | None = None

    @classmethod
    def fixed(cls, game: Game, rounds: int | None = None, draw_margin: int | None = None) -> "MatchRules":
        """A set number of rounds, by default drawn within two standard deviations of random play."""
        rules = cls(game, rounds or game.default_rounds, 0)
        return replace(rules, draw_margin=round(rules.luck) if draw_margin is None else draw_margin)

    @classmethod
    def best(cls, game: Game, of: int, max_replays: int | None = None) -> "MatchRules":
        """First to a majority of `of` rounds, with tied rounds replayed up to a cap."""
        replays = REPLAYS_PER_ROUND * of if max_replays is None else max_replays
        return cls(game, of + replays, 0, of)

    def is_over(self, wins: int, losses: int, ties: int) -> bool:
        """A best-of match ends when one bot has its majority, or when a tie comes with no replay left."""
        if self.best_of is None:
            return wins + losses + ties >= self.rounds
        return max(wins, losses) > self.best_of // 2 or ties > self.rounds - self.best_of

    def rounds_forfeited(self, played: int, rival_wins: int) -> int:
        """The rounds that a bot loses by a fault: all that are left, or those its rival still needed."""
        return self.rounds - played if self.best_of is None else self.best_of // 2 + 1 - rival_wins

    def verdict(self, score: float) -> int:
        """+1, 0 or -1 for the bot with this net score."""
        if score > self.draw_margin:
            return 1
        if score < -self.draw_margin:
            return -1
        return 0

    @property
    def luck(self) -> float:
        """Two standard deviations of one match's net score, between random moves."""
        return 2 * sqrt((self.best_of or self.rounds) * self.game.variance)

    @property
    def widest_score(self) -> int:
        """The furthest from zero that a net score can be."""
        return self.game.highest_payoff * (self.rounds if self.best_of is None else self.best_of // 2 + 1)

    @property
    def score_step(self) -> int:
        """How far a match's score moves if one round, or a whole best-of match, goes the other way."""
        return self.widest_score + 1 if self.best_of else 2 * self.game.highest_payoff

    @property
    def title(self) -> str:
        """The rules in a phrase. The league's JSON API gives this and `plain_title`, so their words are fixed."""
        return f"{self.game.title}, {self._length_and_margin}"

    @property
    def plain_title(self) -> str:
        return f"{self.game.plain_title}; {self._length_and_margin}"

    @property
    def heading(self) -> str:
        """The game and the length of a match, to stand above `scoring_in_words`."""
        return f"{self.game.title}, {self._length}"

    @property
    def in_words(self) -> str:
        """The game, the length of a match and its scoring, in sentences."""
        return f"{self.game.plain_title}; {self._length}. {self.scoring_in_words}"

    @property
    def scoring_in_words(self) -> str:
        """What a match's score is, and when it is a draw."""
        score = "the total of a bot's payoffs" if self.game.highest_payoff > 1 else "rounds won minus rounds lost"
        if not self.draw_margin:
            return f"A match's score is {score}."
        return f"A match's score is {score}. A score from -{self.draw_margin} to +{self.draw_margin} is a draw."

    @property
    def _length(self) -> str:
        if self.best_of:
            return f"best of {self.best_of}"
        return f"{self.rounds:,} rounds a match"

    @property
    def _length_and_margin(self) -> str:
        return self._length if self.best_of else f"{self._length}, drawn within {self.draw_margin}"
