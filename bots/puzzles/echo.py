"""Echoes its own move from 8 to 15 rounds ago, changed by a fixed rule."""

from arena import CallingView, HandView

ONLY_WITH = {"choose": "blind"}
SLIP = 0.3  # the chance that it plays at random in place of its rule


class Echo:
    def move(self, view: HandView) -> str:
        return self.play(view, view.gestures)

    def choose(self, view: CallingView) -> str:
        return self.play(view, view.rules.calls)

    def play(self, view: HandView | CallingView, moves: tuple[str, ...]) -> str:
        if view.round == 0:
            self.delay = view.rng.randint(8, 15)
            circle = view.rng.sample(moves, len(moves))
            self.changed = {move: circle[at - 1] for at, move in enumerate(circle)}
        if view.round < self.delay or view.rng.random() < SLIP:
            return view.rng.choice(moves)
        return self.changed[view.mine[-self.delay]]
