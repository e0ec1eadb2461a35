"""`arena.env` and `arena.parallel_env`."""

from collections.abc import Sequence
from importlib.util import find_spec
from numbers import Integral
from typing import TYPE_CHECKING, Any

from arena.errors import InputError, missing_extra
from arena.tournament.planning import propose_field
from arena.tournament.settings import GAME_OPTIONS, RULES_AND_LIMITS, Settings, refuse_other_keys, validated
from arena.tournament.settings_files import GameLike

if TYPE_CHECKING:
    from arena.learning.gymnasium_env import ArenaEnv
    from arena.learning.pettingzoo_env import ArenaParallelEnv

WIDEST_WINDOW = 1000


def env(
    game: GameLike = "rpsls",
    against: Sequence[object] | None = None,
    *,
    window: int = 1,
    trusted: bool = False,
    sandbox: str = "auto",
    **settings: Any,
) -> "ArenaEnv":
    """A Gymnasium environment, whose opponent is drawn for each episode from `against`: by default, the house bots.

    An action is an index into `env.moves`, and an observation holds the last `window` rounds. `env.as_bot(policy)`
    makes a bot. `settings` are a tournament file's keys for the game, the match, the limits and the seed.
    """
    _check("gymnasium", window, settings.pop("render_mode", None))
    refuse_other_keys(settings, (*RULES_AND_LIMITS, "seed", "without"), "env")
    from arena.learning.gymnasium_env import ArenaEnv

    flags = validated(Settings, settings | {"game": game, "bots": against})
    return ArenaEnv(propose_field("env", flags, trusted, sandbox), int(window))


def parallel_env(game: GameLike = "rpsls", *, window: int = 1, **settings: Any) -> "ArenaParallelEnv":
    """A PettingZoo environment for two agents, with the actions and observations of `env`."""
    _check("pettingzoo", window, settings.pop("render_mode", None))
    refuse_other_keys(settings, ("rounds", "best_of", "max_replays", *GAME_OPTIONS, "seed"), "parallel_env")
    from arena.learning.pettingzoo_env import ArenaParallelEnv

    flags = validated(Settings, settings | {"game": game, "bots": []})
    proposal = propose_field("env", flags, trusted=False, sandbox="auto")
    return ArenaParallelEnv(proposal.events[0].rules, int(window), proposal.seed)


def _check(library: str, window: object, render_mode: object) -> None:
    if not find_spec(library):
        raise InputError(f"environments need {missing_extra('rl')}")
    if render_mode is not None:
        raise InputError("an environment draws nothing, so render_mode should be None")
    if not (isinstance(window, Integral) and 1 <= int(window) <= WIDEST_WINDOW):
        raise InputError(f"window should be from 1 to {WIDEST_WINDOW:,} rounds, not {window!r}")
