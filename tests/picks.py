"""A third kind of game, which the arena knows nothing about."""

from dataclasses import dataclass

from arena.games import Game


@dataclass(frozen=True)
class Picks(Game):
    """The bots take turns to pick a number that nobody has picked yet, and the higher pick wins the round."""

    name: str = "picks"
    size: int = 12
    kind = "picks"
    family = "the picking games"
    verb = "pick"
    default_rounds = 5
    simultaneous = False

    @property
    def moves(self):
        return tuple(str(number) for number in range(1, self.size + 1))

    def objection(self, move, facing, past):
        return "that number is gone" if move == facing or any(move in (r.a, r.b) for r in past) else ""

    def outcome(self, a, b, deal):
        return 1 if int(a) > int(b) else -1

    def tell(self, a, b, deal):
        return f"{max(a, b, key=int)} tops {min(a, b, key=int)}"

    def update_view(self, view, last, facing):
        super().update_view(view, last, facing)
        view.left = [move for move in self.moves if move not in (*view.mine, *view.theirs, facing)]

    def to_record(self):
        return {"size": self.size}

    @classmethod
    def from_record(cls, record):
        return cls(size=record["size"])
