"""What a bot is shown. Each match has its own view, updated in place; changing it changes nothing else."""

from random import Random


class View:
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
