"""Watches your last 10 to 19 moves, and beats the one that you made most often."""

from collections.abc import Callable

from arena import CallingView, HandView

ONLY_WITH = {"choose": "blind"}
SLIP = 0.1  # the chance that it plays at random in place of its rule
Payoff = Callable[[str, str], float]


class Watcher:
    def move(self, view: HandView) -> str:
        return self.play(view, view.gestures, view.payoff)

    def choose(self, view: CallingView) -> str:
        return self.play(view, view.rules.calls, view.rules.expected_score)

    def play(self, view: HandView | CallingView, moves: tuple[str, ...], payoff: Payoff) -> str:
        if view.round == 0:
            self.window = view.rng.randint(10, 19)
            self.reply = {theirs: view.rng.choice(best_replies(theirs, moves, payoff)) for theirs in moves}
        if view.round == 0 or view.rng.random() < SLIP:
            return view.rng.choice(moves)
        recent = view.theirs[-self.window :]
        return self.reply[max(moves, key=recent.count)]  # of equals, max gives the first in `moves`


def best_replies(theirs: str, moves: tuple[str, ...], payoff: Payoff) -> list[str]:
    most = max(payoff(mine, theirs) for mine in moves)
    return [mine for mine in moves if payoff(mine, theirs) > most - 1e-9]
