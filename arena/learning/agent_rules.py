"""What both environments have: the rules, the layout of an observation, and the way from a policy to a bot."""

import zlib

from gymnasium import spaces

from arena.errors import InputError
from arena.games import MatchRules
from arena.learning.observations import Layout, Policy, PolicyBot


class AgentRules:
    def __init__(self, rules: MatchRules, window: int, seed: str) -> None:
        self.moves = rules.game.moves
        """The gesture or call that each action stands for."""
        self._rules = rules
        self._layout = Layout.of(rules.game, window)
        self._first_seed = int(seed) if seed.isdecimal() else zlib.crc32(seed.encode(errors="replace"))

    def as_bot(self, policy: Policy, name: str = "agent") -> PolicyBot:
        """A bot for `arena.run`, whose move is `policy(observation)`."""
        if not callable(policy):
            raise InputError("a policy is a function from an observation to an action")
        return PolicyBot(policy, self._rules.game, self._layout, name)

    def _new_spaces(self) -> tuple[spaces.MultiDiscrete, spaces.Discrete]:
        return spaces.MultiDiscrete(self._layout.sizes), spaces.Discrete(len(self.moves))
