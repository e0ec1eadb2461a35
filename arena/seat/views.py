"""What a bot is shown. Each match has its own view, updated in place; changing it changes nothing else."""

from random import Random

from arena.games import CallingGame, HandGame


class _View:
    def __init__(self, game: str, rounds: int, rng: Random) -> None:
        self.game = game
        self.round = 0
        self.rounds = rounds
        self.score = 0
        self.mine: list[str] = []
        self.theirs: list[str] = []
        self.rng = rng

    def __repr__(self) -> str:
        past = f"mine={self.mine[-3:]}, theirs={self.theirs[-3:]}"
        return f"<view of {self.game}: round={self.round}, score={self.score}, ending {past}>"


class HandView(_View):
    """The argument of `move`."""

    def __init__(self, game: HandGame, rounds: int, rng: Random) -> None:
        super().__init__(game.name, rounds, rng)
        self.gestures = game.gestures
        self._counters = game.counters
        self._payoffs = game.payoffs

    def counters(self, gesture: str) -> tuple[str, ...]:
        """The gestures that beat this one."""
        try:
            return self._counters[gesture]
        except (KeyError, TypeError):
            raise self._unknown(gesture) from None

    def payoff(self, a: str, b: str) -> int:
        """+1 if `a` beats `b`, -1 if it loses, and 0 for a tie."""
        try:
            return self._payoffs[a][b]
        except (KeyError, TypeError):
            raise self._unknown(b if a in self.gestures else a) from None

    def _unknown(self, gesture: object) -> ValueError:
        return ValueError(f"{gesture!r} is not one of view.gestures")


class CallingView(_View):
    """The argument of `choose`."""

    def __init__(self, game: CallingGame, rounds: int, rng: Random) -> None:
        super().__init__(game.name, rounds, rng)
        self.symbols = game.symbols
        self.length = game.length
        self.scoring = game.scoring
        self.rules = game
        self.opponent: str | None = None
