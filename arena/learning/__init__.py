"""Environments for training an agent, which play a match a move at a time on the referee's own messages.

Importing this package registers `arena/Match-v0` with Gymnasium.
"""

import sys
from importlib.util import find_spec


def _register() -> None:
    # A trained agent's process imports this package for `observations`, and must not pay for loading Gymnasium.
    is_bots_process = "arena.seat.serve" in sys.modules
    if "gymnasium" in sys.modules or (not is_bots_process and find_spec("gymnasium")):
        import gymnasium

        gymnasium.register("arena/Match-v0", entry_point="arena:env")


_register()
