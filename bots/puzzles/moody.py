"""Has a favourite move, and picks a new one about every 25 rounds."""

from arena import CallingView, HandView

ONLY_WITH = {"choose": "blind"}
SLIP = 0.4  # the chance that it plays at random in place of its rule
CHANGE = 1 / 25


class Moody:
    def move(self, view: HandView) -> str:
        return self.play(view, view.gestures)

    def choose(self, view: CallingView) -> str:
        return self.play(view, view.rules.calls)

    def play(self, view: HandView | CallingView, moves: tuple[str, ...]) -> str:
        if view.round == 0 or view.rng.random() < CHANGE:
            self.favourite = view.rng.choice(moves)
        if view.rng.random() < SLIP:
            return view.rng.choice(moves)
        return self.favourite
