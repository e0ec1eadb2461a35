"""Two agents against each other, for PettingZoo."""

from typing import Any

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from arena.errors import InputError
from arena.games import MatchRules
from arena.learning.agent_rules import RENDER_MODES, AgentRules
from arena.learning.episode import Episode
from arena.learning.observations import Observation

AGENTS = ("player_0", "player_1")
Observations = dict[str, Observation]
Infos = dict[str, dict[str, Any]]


class ArenaParallelEnv(AgentRules, ParallelEnv):  # type: ignore[misc]
    """Where calls are made in turn, a round is two steps, and the action of the agent that is waiting is ignored."""

    def __init__(self, rules: MatchRules, window: int, seed: str, render_mode: str | None) -> None:
        super().__init__(rules, window, seed, render_mode)
        self.metadata = {"name": "arena_v0", "render_modes": list(RENDER_MODES), "is_parallelizable": True}
        self._names = AGENTS
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self._spaces = {agent: self._new_spaces() for agent in AGENTS}
        self._rng = np.random.default_rng(self._first_seed)

    def observation_space(self, agent: str) -> Space[Any]:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Space[Any]:
        return self._spaces[agent][1]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        episode = Episode(self._rules, self._layout, self._rng, observed=2)
        self._episode = episode
        self.agents = list(AGENTS)
        self._render_for_human()
        return self._observations(episode), self._infos(episode)

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        episode = self._episode
        if episode is None or not self.agents:
            raise InputError("call reset() to begin an episode")
        asked = zip(AGENTS, episode.requests or (), strict=True)
        from_a, from_b = [episode.reply(actions.get(agent)) if request else b"" for agent, request in asked]
        outcome = episode.advance(from_a, from_b)
        if not episode.requests:
            self.agents = []
        rewards = dict(zip(AGENTS, (float(outcome), float(-outcome)), strict=True))
        terminated = dict.fromkeys(AGENTS, not self.agents)
        truncated = dict.fromkeys(AGENTS, False)
        self._render_for_human()
        return self._observations(episode), rewards, terminated, truncated, self._infos(episode)

    def action_masks(self) -> dict[str, NDArray[np.bool_]]:
        """For each agent, whether each action is legal now."""
        return {agent: self._legal_actions() for agent in AGENTS}

    def _observations(self, episode: Episode) -> Observations:
        return {agent: episode.observe(side) for side, agent in enumerate(AGENTS)}

    def _infos(self, episode: Episode) -> Infos:
        if not self._layout.takes_turns:
            return {agent: {} for agent in AGENTS}
        asked = zip(AGENTS, episode.requests or (b"", b""), strict=True)
        return {agent: {"to_move": bool(request), "action_mask": episode.action_mask()} for agent, request in asked}
