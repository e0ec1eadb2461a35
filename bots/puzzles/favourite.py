"""Picks a favourite move for the match, and plays it more often than any other."""

from arena import CallingView, HandView

ONLY_WITH = {"choose": "blind"}
SLIP = 0.7  # the chance that it plays at random in place of its rule


class Favourite:
    def move(self, view: HandView) -> str:
        return self.play(view, view.gestures)

    def choose(self, view: CallingView) -> str:
        return self.play(view, view.rules.calls)

    def play(self, view: HandView | CallingView, moves: tuple[str, ...]) -> str:
        if view.round == 0:
            self.favourite = view.rng.choice(moves)
        if view.rng.random() < SLIP:
            return view.rng.choice(moves)
        return self.favourite
