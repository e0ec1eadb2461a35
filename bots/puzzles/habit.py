"""Has a fixed reply to each pair of moves that the last round could hold."""

from arena import CallingView, HandView

ONLY_WITH = {"choose": "blind"}
SLIP = 0.2  # the chance that it plays at random in place of its rule


class Habit:
    def move(self, view: HandView) -> str:
        return self.play(view, view.gestures)

    def choose(self, view: CallingView) -> str:
        return self.play(view, view.rules.calls)

    def play(self, view: HandView | CallingView, moves: tuple[str, ...]) -> str:
        if view.round == 0:
            self.reply = {}
            for mine in moves:
                others = [move for move in moves if move != mine]
                for theirs in moves:
                    self.reply[mine, theirs] = view.rng.choice(others)
        if view.round == 0 or view.rng.random() < SLIP:
            return view.rng.choice(moves)
        return self.reply[view.mine[-1], view.theirs[-1]]
