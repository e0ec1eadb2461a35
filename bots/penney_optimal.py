"""Makes the exact best reply, and the best opening, for a fair or a known coin or for cards.

When calls are blind, it plays the equilibrium: the mixture of calls that nothing beats in the long run.
"""

from arena import CallingView


def choose(view: CallingView) -> str:
    if view.rules.blind:
        return view.rng.choices(view.rules.calls, view.rules.equilibrium)[0]
    if view.opponent is None:
        return view.rules.best_opening()
    return view.rules.best_reply(view.opponent)
