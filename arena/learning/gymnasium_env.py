"""One agent against bots, for Gymnasium."""

import warnings
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from arena.errors import InputError
from arena.learning.agent_rules import RENDER_MODES, AgentRules
from arena.learning.episode import Episode
from arena.learning.observations import Observation
from arena.learning.opponents import Opponents
from arena.records import Tournament
from arena.text import printable, suggestion

Info = dict[str, Any]


class ArenaEnv(AgentRules, gymnasium.Env[Observation, Any]):
    """An episode is a match, a step is a round, and the reward is the round's score."""

    def __init__(self, proposal: Tournament, window: int, render_mode: str | None) -> None:
        super().__init__(proposal.events[0].rules, window, proposal.seed, render_mode)
        # Gymnasium's checks ask for a frame rate even of text.
        self.metadata = {"render_modes": list(RENDER_MODES), "render_fps": 4}
        self.observation_space, self.action_space = self._new_spaces()
        self._opponents = Opponents(proposal)
        self.opponents = tuple(self._opponents.entrants)
        """The names from which each episode's opponent is drawn."""
        self._playing = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """`options={"opponent": name}` chooses this episode's."""
        super().reset(seed=self._first_seed if seed is None and self._np_random is None else seed)
        rng = self.np_random
        self._playing = False
        drawn = self.opponents[rng.integers(len(self.opponents))]
        name = options.get("opponent", drawn) if options else drawn
        if name not in self.opponents:
            raise InputError(f'"{name}" is not one of the opponents' + suggestion(name, self.opponents))
        episode = Episode(self._rules, self._layout, rng, observed=1)
        self._opponents.start(name, int.from_bytes(rng.bytes(16)), episode.referee.bot_side)
        _, self._faulted = self._play(episode, b"")
        self._episode = episode
        self._names = ("agent", name)
        self._playing = True
        self._render_for_human()
        return episode.observe(0), self._info(episode) | {"opponent": name}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """An opponent's fault truncates the episode, with no reward for the rounds that are left."""
        episode = self._episode
        if episode is None or not self._playing:
            raise gymnasium.error.ResetNeeded("call reset() to begin an episode")
        if self._faulted:
            reward, faulted = 0, True
        else:
            reward, faulted = self._play(episode, episode.reply(action))
        info = self._info(episode)
        if faulted or not episode.requests:
            fault = self._opponents.stop()
            self._playing = False
            if faulted:
                _, opponent = self._names
                info["fault"] = fault
                warnings.warn(printable(f"{opponent} forfeited an episode: {fault}"), stacklevel=2)
        terminated = not faulted and not episode.requests
        self._render_for_human()
        return episode.observe(0), float(reward), terminated, faulted, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal now, under the name that sb3-contrib's MaskablePPO looks for."""
        return self._legal_actions()

    def close(self) -> None:
        self._playing = False
        self._opponents.close()

    def _play(self, episode: Episode, reply: bytes) -> tuple[int, bool]:
        """Play until the agent is to move again, and give the reward and whether the opponent committed a fault."""
        reward = 0
        while (requests := episode.requests) and (reply or not requests[0]):
            answer = self._opponents.answer(requests[1]) if requests[1] else b""
            if answer is None:
                return reward, True
            reward += episode.advance(reply, answer)
            reply = b""
        return reward, bool(episode.referee.garbled)

    def _info(self, episode: Episode) -> Info:
        return {"action_mask": episode.action_mask()} if self._layout.takes_turns else {}
