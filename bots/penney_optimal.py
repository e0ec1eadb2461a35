"""Makes the exact best reply, and the best opening, under the rules in force."""

from arena import CallingView


def choose(view: CallingView) -> str:
    if view.opponent is None:
        return view.rules.best_opening()
    return view.rules.best_reply(view.opponent)
