"""One match, played a move at a time."""

import numpy as np

from arena.errors import InputError
from arena.games import MatchRules
from arena.games.messages import MatchSetup, referee_side
from arena.learning.observations import Layout, Observation, Observer


class Episode:
    """`requests` has something for each side that is to move, and is None once the match is over."""

    def __init__(self, rules: MatchRules, layout: Layout, rng: np.random.Generator, observed: int) -> None:
        """The first `observed` sides, one or both, are agents."""
        opener = int(rng.integers(2))
        self.referee = referee_side(rules, [MatchSetup(rng.bytes(16).hex(), (opener, 1 - opener))])
        self.requests = self.referee.first_requests()
        self._layout = layout
        self.facing: str | None = None
        self.rounds_played = 0
        self.score = 0
        """The first side's."""
        self._own, *self._others = (Observer(layout) for _ in range(observed))
        self._replies = {position: self.referee.reply_with(position) for position in range(len(layout.moves))}

    def reply(self, action: object) -> bytes:
        if type(action) is int and self.facing is None and action in self._replies:
            return self._replies[action]
        try:
            return self._replies[self._layout.legal(action, self.facing)]
        except ValueError as error:
            raise InputError(str(error)) from None

    def advance(self, from_a: bytes, from_b: bytes) -> int:
        """Take the replies that were asked for, and give what the first side gained, if that ended a round."""
        referee = self.referee
        self.requests = referee.next_requests(from_a, from_b)
        self.facing = referee.facing()
        if self.facing or referee.garbled:
            return 0
        a, b, outcome, deal = referee.last_round()
        self.rounds_played += 1
        self.score += outcome
        self._own.add(a, b, outcome, deal)
        for other in self._others:
            other.add(b, a, -outcome, deal)
        return outcome

    def observe(self, side: int) -> Observation:
        to_move = not self.requests or bool(self.requests[side])
        observer = self._others[0] if side else self._own
        return observer.observe(self.facing, to_move)

    def action_mask(self) -> Observation:
        return np.array([move != self.facing for move in self._layout.moves], np.int8)
