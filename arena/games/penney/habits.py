"""A bot's habits in a Penney game: how it opens and replies, and what that is worth."""

from collections import Counter

import pandas as pd

from arena.games.habits import Habits, Side
from arena.games.penney.game import CallingGame


class CallingHabits(Habits):
    """A call that has been made is no secret, so what matters is how good it is."""

    def __init__(self, game: CallingGame) -> None:
        super().__init__(game)
        self._game = game
        self._replies: Counter[tuple[int, int]] = Counter()

    def add(self, side: Side) -> None:
        super().add(side)
        self._replies.update(zip(side.mine[~side.opened].tolist(), side.theirs[~side.opened].tolist(), strict=True))

    def moves(self) -> pd.DataFrame:
        """Its openings, commonest first."""
        return super().moves().query("share > 0").nlargest(16, "share").reset_index(drop=True)

    def reactions(self) -> pd.DataFrame:
        """For the calls that it faced most: its usual reply, and the best."""
        calls, faced = self._game.calls, dict[str, Counter[str]]()
        for (mine, theirs), times in self._replies.items():
            faced.setdefault(calls[theirs], Counter())[calls[mine]] = times
        common = sorted(sorted(faced, key=lambda call: -faced[call].total())[:16], key=calls.index)
        best = {call: self._game.best_reply(call) for call in common}
        pairs = [(reply, call) for call in common for reply in {*faced[call], best[call]}]
        worth = dict(zip(pairs, self._game.expected_scores(pairs), strict=True))
        rows = []
        for call in common:
            replies, rounds = faced[call], faced[call].total()
            mean = sum(worth[reply, call] * times for reply, times in replies.items()) / rounds
            usual, times = replies.most_common(1)[0]
            rows.append((call, usual, times / rounds, mean, best[call], worth[best[call], call], rounds))
        return pd.DataFrame(rows, columns=["facing", "reply", "share", "worth", "best_reply", "best_worth", "rounds"])

    def predictability(self) -> pd.DataFrame:
        """How often its commonest opening is its opening."""
        rounds = int(self._openings.sum())
        rows = [("nothing", row["share"], row["chance"], rounds) for row in self.moves().head(1).to_dict("records")]
        return pd.DataFrame(rows, columns=["knowing", "guessed", "chance", "rounds"])

    def advice(self) -> list[str]:
        found, game = [], self._game
        replies = self.reactions().to_dict("records")
        worst = max(replies, key=lambda r: (r["best_worth"] - r["worth"]) * r["rounds"], default=None)
        if worst and worst["best_worth"] - worst["worth"] > 0.01:
            found.append(
                f"Facing {worst['facing']}, its replies are worth {worst['worth']:+.2f} a round, and "
                f"{worst['best_reply']} is worth {worst['best_worth']:+.2f}. Build the reply from view.opponent."
            )
        shares = dict(zip(self.moves()["move"], self.moves()["share"], strict=True))
        calls = [*shares, game.best_opening()]
        worth = dict(zip(calls, game.expected_scores([(call, game.best_reply(call)) for call in calls]), strict=True))
        best = worth[game.best_opening()]
        weak = max(shares, key=lambda call: (best - worth[call]) * shares[call], default=None)
        if weak and best - worth[weak] > 0.01:
            found.append(
                f"It opens with {weak} {shares[weak]:.0%} of the time, which is worth {worth[weak]:+.2f} "
                f"against the best reply; {game.best_opening()} is worth {best:+.2f}."
            )
        return found
