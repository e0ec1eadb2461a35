"""A bot's habits in a Penney game: how it opens and replies, and what that is worth."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import cast

import numpy as np
import pandas as pd

from arena.games.habits import Habits, Side
from arena.games.penney.game import CallingGame

_VARIES = "the best call for each coin"


class CallingHabits(Habits):
    """A call that has been made is no secret, so what matters is how good it is, with that match's own coin."""

    def __init__(self, game: CallingGame) -> None:
        super().__init__(game)
        self._secret = "secret-bias" in game.traits
        # For each match's rules, how often it made each call when facing each, or facing None when it opened.
        self._calls: defaultdict[CallingGame, Counter[tuple[str, str | None]]] = defaultdict(Counter)

    def add(self, side: Side) -> None:
        super().add(side)
        calls = self._moves
        faced = np.where(side.opened, -1, side.theirs).tolist()
        for (mine, theirs), times in Counter(zip(side.mine.tolist(), faced, strict=True)).items():
            self._calls[cast(CallingGame, side.game)][calls[mine], None if theirs < 0 else calls[theirs]] += times

    def moves(self) -> pd.DataFrame:
        """Its openings, commonest first."""
        return super().moves().query("share > 0").nlargest(16, "share").reset_index(drop=True)

    def reactions(self) -> pd.DataFrame:
        """For the calls that it faced most: its usual reply, and the best."""
        faced: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for made in self._calls.values():
            for (mine, theirs), times in made.items():
                if theirs:
                    faced[theirs][mine] += times
        common = sorted(sorted(faced, key=lambda call: -faced[call].total())[:16], key=self._moves.index)
        worth = self._worth(lambda mine, theirs: theirs if theirs in common else None)
        rows = []
        for call in common:
            usual, times = faced[call].most_common(1)[0]
            rounds = faced[call].total()
            own, best, best_worth = worth[call]
            rows.append((call, usual, times / rounds, own, best, best_worth, rounds))
        return pd.DataFrame(rows, columns=["facing", "reply", "share", "worth", "best_reply", "best_worth", "rounds"])

    def predictability(self) -> pd.DataFrame:
        """How often its commonest opening is its opening."""
        rounds = int(self._openings.sum())
        rows = [("nothing", row["share"], row["chance"], rounds) for row in self.moves().head(1).to_dict("records")]
        return pd.DataFrame(rows, columns=["knowing", "guessed", "chance", "rounds"])

    def advice(self) -> list[str]:
        # Nobody knows a secret coin at once, so a small shortfall is no fault there.
        slack = 0.08 if self._secret else 0.01
        found = []
        replies = self.reactions().to_dict("records")
        worst = max(replies, key=lambda r: (r["best_worth"] - r["worth"]) * r["rounds"], default=None)
        if worst and worst["best_worth"] - worst["worth"] > slack:
            fix = "Estimate the coin from view.deals." if self._secret else "Build the reply from view.opponent."
            found.append(
                f"Facing {worst['facing']}, its replies are worth {worst['worth']:+.2f} a round, and "
                f"{worst['best_reply']} is worth {worst['best_worth']:+.2f}. {fix}"
            )
        shares = dict(zip(self.moves()["move"], self.moves()["share"], strict=True))
        worth = self._worth(lambda mine, theirs: mine if theirs is None and mine in shares else None)
        weak = max(shares, key=lambda call: (worth[call][2] - worth[call][0]) * shares[call], default=None)
        if weak and worth[weak][2] - worth[weak][0] > slack:
            own, best, best_worth = worth[weak]
            found.append(
                f"It opens with {weak} {shares[weak]:.0%} of the time, which is worth {own:+.2f} against the best "
                f"reply; {best} is worth {best_worth:+.2f}."
            )
        return found

    def _worth(self, group_of: Callable[[str, str | None], str | None]) -> dict[str, tuple[float, str, float]]:
        """For each group of its calls: their mean worth, the best call in their place, and that call's worth.

        An opening is valued against the best reply to it. A call whose group is None is left out.
        """
        totals: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
        best_calls: defaultdict[str, set[str]] = defaultdict(set)
        for game, made in self._calls.items():
            cases = [(group, *pair) for pair in made if (group := group_of(*pair))]
            bests = [game.best_reply(theirs) if theirs else game.best_opening() for _, _, theirs in cases]
            calls = [(call, case[2]) for case, best in zip(cases, bests, strict=True) for call in (case[1], best)]
            scores = game.expected_scores([(call, theirs or game.best_reply(call)) for call, theirs in calls])
            for at, (group, mine, theirs) in enumerate(cases):
                for column, value in enumerate((1, scores[2 * at], scores[2 * at + 1])):
                    totals[group][column] += value * made[mine, theirs]
                best_calls[group].add(bests[at])
        names = {group: min(found) if len(found) == 1 else _VARIES for group, found in best_calls.items()}
        return {group: (own / rounds, names[group], best / rounds) for group, (rounds, own, best) in totals.items()}
