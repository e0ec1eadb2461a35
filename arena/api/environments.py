"""`arena.env` and `arena.parallel_env`."""

from collections.abc import Sequence
from importlib.util import find_spec
from numbers import Integral
from typing import TYPE_CHECKING, Any

from arena.errors import InputError, missing_extra
from arena.sandbox.backends import confinement_of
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
    accept_no_sandbox: bool = False,
    render_mode: str | None = None,
    **settings: Any,
) -> "ArenaEnv":
    """A Gymnasium environment, whose opponent is drawn for each episode from `against`: by default, the house bots.

    An action is an index into `env.moves`, and an observation holds the last `window` rounds. `env.as_bot(policy)`
    makes a bot. `settings` are a tournament file's keys for the game, the match, the limits and the seed.
    `render_mode` is "ansi" for `render()` to return a line of text, or "human" to print one at each step.
    """
    _check("gymnasium", window)
    text_mode = _text_mode(render_mode)
    refuse_other_keys(settings, (*RULES_AND_LIMITS, "seed", "without"), "env")
    from arena.learning.gymnasium_env import ArenaEnv

    flags = validated(Settings, settings | {"game": game, "bots": against})
    proposal = propose_field("env", flags, trusted, confinement_of(sandbox, accept_no_sandbox))
    return ArenaEnv(proposal, int(window), text_mode)


def parallel_env(
    game: GameLike = "rpsls", *, window: int = 1, render_mode: str | None = None, **settings: Any
) -> "ArenaParallelEnv":
    """A PettingZoo environment for two agents, with the actions and observations of `env`."""
    _check("pettingzoo", window)
    text_mode = _text_mode(render_mode)
    refuse_other_keys(settings, ("rounds", "best_of", "max_replays", *GAME_OPTIONS, "seed"), "parallel_env")
    from arena.learning.pettingzoo_env import ArenaParallelEnv

    flags = validated(Settings, settings | {"game": game, "bots": []})
    proposal = propose_field("env", flags, trusted=False, confinement=confinement_of())
    return ArenaParallelEnv(proposal.events[0].rules, int(window), proposal.seed, text_mode)


def _check(library: str, window: object) -> None:
    if not find_spec(library):
        raise InputError(f"environments need {missing_extra('rl')}")
    if not (isinstance(window, Integral) and 1 <= int(window) <= WIDEST_WINDOW):
        raise InputError(f"window should be from 1 to {WIDEST_WINDOW:,} rounds, not {window!r}")


def _text_mode(render_mode: str | None) -> str | None:
    """Stable-Baselines3 asks every environment for "rgb_array". There are no pictures, so that means no rendering."""
    from arena.learning.agent_rules import RENDER_MODES

    if render_mode in (None, "rgb_array"):
        return None
    if render_mode not in RENDER_MODES:
        raise InputError(f'render_mode should be "ansi", "human" or None, not {render_mode!r}')
    return render_mode
