"""Sparring partners for `champion`: fast-switching ensembles of history matchers, as win the rpscontest site.

The idea is that of Dan Egnor's Iocaine Powder. They play `rps` only. Those in `HELD_BACK` were never used for tuning.
"""

from typing import Any

from arena import HandView

TUNED_ON: dict[str, dict[str, Any]] = {
    "decay": {"limits": [30], "rules": ["0.9"]},
    "drop": {"limits": [5, 15, 30], "rules": ["drop"]},
    "two-level": {"limits": [6, 20, 50], "rules": ["0.96", "0.8", "drop"], "top": "0.9", "again": True},
    "short": {"limits": [1, 2, 3, 10], "rules": ["0.8", "cut"], "top": "0.85", "again": True},
    "vote": {"limits": [4, 20], "rules": ["0.93"], "vote": True, "counts": [0.9]},
    "wary": {"limits": [3, 20], "rules": ["0.88", "1"], "top": "0.95", "again": True, "counts": [1], "wary": True},
}
HELD_BACK: dict[str, dict[str, Any]] = {
    "oldest": {"limits": [7, 25], "rules": ["0.85", "drop"], "top": "0.92", "again": True, "oldest": True},
    "quick": {"limits": [2, 12], "rules": ["0.7"], "counts": [0.6]},
    "committee": {"limits": [1, 5, 40], "rules": ["0.98", "0.9", "cut"], "top": "0.8", "again": True, "vote": True},
    "patient": {"limits": [10], "rules": ["0.97", "0.75"], "top": "drop", "again": True, "wary": True},
}


class Selector:
    """Scores each guess at each of three depths of second-guessing, and follows the best.

    A `rule` is a decay such as "0.9"; or "drop", where a loss wipes a score out; or "cut", where it halves it.
    """

    def __init__(self, rule: str, vote: bool) -> None:
        self.decay, self.after_a_loss = {"drop": (1, 0), "cut": (0.97, 0.5)}.get(rule) or (float(rule),) * 2
        self.vote = vote
        self.scores: list[float] = []
        self.throws: list[int] = []

    def choose(self, guesses: list[int]) -> int:
        self.throws = [(guess + depth) % 3 for guess in guesses for depth in (1, 2, 3)]
        self.scores = self.scores or [0.0] * len(self.throws)
        if not self.vote:
            return self.throws[self.scores.index(max(self.scores))]
        votes = [0.0] * 3
        for throw, score in zip(self.throws, self.scores, strict=True):
            votes[throw] += max(score, 0) ** 3
        return max(range(3), key=lambda throw: votes[throw] - votes[throw - 1])

    def learn(self, theirs: int) -> None:
        changes = [(self.decay, 0), (self.decay, 1), (self.after_a_loss, -1)]
        pairs = zip(self.scores, (changes[throw - theirs] for throw in self.throws), strict=True)
        self.scores = [kept * score + gain for score, (kept, gain) in pairs]


class Switcher:
    """`again` also models an opponent who selects in the same way, and a `wary` one plays at random when behind."""

    def __init__(
        self,
        limits: list[int],
        rules: list[str],
        top: str = "",
        counts: list[float] | None = None,
        again: bool = False,
        vote: bool = False,
        wary: bool = False,
        oldest: bool = False,
    ) -> None:
        self.limits, self.wary, self.oldest = limits, wary, oldest
        self.counts = {decay: ([0.0] * 3, [0.0] * 3) for decay in counts or []}
        self.own = [Selector(rule, vote) for rule in rules]
        self.mirrored = [Selector(rule, vote) for rule in rules if again]
        self.top = Selector(top, False) if top else None
        self.histories, self.lengths = ["", "", ""], [0, 0, 0]
        self.rounds: list[tuple[int, int]] = []

    def move(self, view: HandView) -> str:
        if view.round:
            self.learn(view.gestures.index(view.theirs[-1]), view.gestures.index(view.mine[-1]))
        guesses: list[int] = []
        for history, length in zip(self.histories, self.lengths, strict=True):
            find = history.find if self.oldest else history.rfind
            for matched in (min(length, limit) for limit in self.limits):
                at = find(history[-matched:], 0, -1) + matched
                guesses += self.rounds[at] if matched else (view.rng.randrange(3), view.rng.randrange(3))
        guesses += [tally.index(max(tally)) for pair in self.counts.values() for tally in pair]
        choices = [selector.choose(guesses) for selector in self.own + self.mirrored]
        throw = self.top.choose(choices) if self.top else choices[0]
        return view.gestures[view.rng.randrange(3) if self.wary and view.score < -25 and view.round % 2 else throw]

    def learn(self, theirs: int, mine: int) -> None:
        for selector in (*self.own, *([self.top] if self.top else [])):
            selector.learn(theirs)
        for selector in self.mirrored:
            selector.learn(mine)
        for decay, pair in self.counts.items():
            for tally, thrown in zip(pair, (theirs, mine), strict=True):
                tally[:] = [decay * count + (throw == thrown) for throw, count in enumerate(tally)]
        self.rounds.append((theirs, mine))
        for at, symbol in enumerate((theirs, mine, 3 * theirs + mine)):
            history = self.histories[at] = self.histories[at] + str(symbol)
            length = min(self.lengths[at] + 1, self.limits[-1])
            while length and history.rfind(history[-length:], 0, -1) < 0:
                length -= 1
            self.lengths[at] = length


def entries(partners: dict[str, dict[str, Any]]) -> list[object]:
    """As `arena.run` takes them."""
    return [{"bot": f"{__file__}:Switcher", "name": name, "params": params} for name, params in partners.items()]
