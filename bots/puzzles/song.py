"""Makes up a song of 21 to 30 moves, and plays it again and again."""

from arena import CallingView, HandView

ONLY_WITH = {"choose": "blind"}
SLIP = 0.4  # the chance that it plays at random in place of its rule


class Song:
    def move(self, view: HandView) -> str:
        return self.play(view, view.gestures)

    def choose(self, view: CallingView) -> str:
        return self.play(view, view.rules.calls)

    def play(self, view: HandView | CallingView, moves: tuple[str, ...]) -> str:
        if view.round == 0:
            self.song = view.rng.choices(moves, k=view.rng.randint(21, 30))
        if view.rng.random() < SLIP:
            return view.rng.choice(moves)
        return self.song[view.round % len(self.song)]
