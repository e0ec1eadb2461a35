"""What both environments have: the rules, observations, masks and rendering, and the way from a policy to a bot."""

import zlib
from typing import Any

import numpy as np
from gymnasium import logger, spaces
from numpy.typing import NDArray

from arena.errors import InputError
from arena.games import MatchRules
from arena.learning.episode import Episode
from arena.learning.observations import Layout, Policy, PolicyBot
from arena.learning.rendering import describe

RENDER_MODES = ("ansi", "human")


class AgentRules:
    def __init__(self, rules: MatchRules, window: int, seed: str, render_mode: str | None) -> None:
        self.render_mode = render_mode
        self.moves = rules.game.moves
        """The gesture or call that each action stands for."""
        self._rules = rules
        self._layout = Layout.of(rules.game, window)
        self._first_seed = int(seed) if seed.isdecimal() else zlib.crc32(seed.encode(errors="replace"))
        self._episode: Episode | None = None
        """The latest, which stays after its end so that it can be rendered."""
        self._names = ("", "")

    def as_bot(self, policy: Policy, name: str = "agent") -> PolicyBot:
        """A bot for `arena.run`, whose move is `policy(observation)`."""
        if not callable(policy):
            raise InputError("a policy is a function from an observation to an action")
        return PolicyBot(policy, self._rules.game, self._layout, name)

    def render(self) -> Any:
        """A line about the latest round: returned if `render_mode` is "ansi", and printed if it is "human"."""
        if self.render_mode is None:
            logger.warn('there is nothing to render; make the environment with render_mode="ansi" or "human"')
            return None
        if self._episode is None:
            raise InputError("call reset() to begin an episode")
        line = describe(self._rules.game, self._episode, self._names)
        if self.render_mode == "ansi":
            return line
        print(line)
        return None

    def _render_for_human(self) -> None:
        if self.render_mode == "human":
            self.render()

    def _legal_actions(self) -> NDArray[np.bool_]:
        return self._episode.action_mask().astype(bool) if self._episode else np.ones(len(self.moves), bool)

    def _new_spaces(self) -> tuple[spaces.MultiDiscrete, spaces.Discrete]:
        return spaces.MultiDiscrete(self._layout.sizes), spaces.Discrete(len(self.moves))
