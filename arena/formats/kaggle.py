"""Kaggle's competition: the file's last callable takes `(observation, configuration)` and returns a number."""

import math
import numbers
import sys
from types import ModuleType
from typing import Any

from arena.formats.convention import Bot, BotError, Confidence, Convention, Copy, IllegalMove, Recognition
from arena.formats.outline import Outline, Signature
from arena.games import Game, HandGame

PACKAGE = "kaggle_environments"
_FIELDS = {"lastOpponentAction", "signs", "episodeSteps", "remainingOverageTime"}


def _fits(function: Signature) -> bool:
    named = [name.strip("_").lower() for name in function.names[:2]]
    by_name = any(name in ("obs", "observation", "conf", "config", "configuration", "cfg") for name in named)
    return function.required <= 2 and (by_name or bool(function.fields_read(0) & {"step", *_FIELDS}))


def recognise(outline: Outline, entry: str) -> Recognition | None:
    """The entry is left to `start`, because only running the file shows which callable is last."""
    if entry:
        function = outline.functions.get(entry)
        return Recognition((entry,)) if function and (_fits(function) or function.required == 2) else None
    functions = list(outline.functions.values())
    if any(map(_fits, functions)) or (outline.words & _FIELDS and (functions or outline.classes)):
        return Recognition(("",))
    last = list(outline.functions)[-1:]
    return Recognition(("",), Confidence.POSSIBLE) if last and "agent" in last[0].lower() else None


def numbering(game: HandGame) -> list[str]:
    """The gestures in Kaggle's order, where each beats those an odd number behind it; empty if none fits."""
    order = [game.gestures[0]]
    while len(order) < len(game.gestures):
        fitting = (
            gesture
            for gesture, pay in game.payoffs.items()
            if all(pay[earlier] == (-1) ** (len(order) - i + 1) for i, earlier in enumerate(order))
            and all(pay[g] == -game.payoffs[order[-1]][g] for g in game.gestures if g not in (gesture, order[-1]))
        )
        if (following := next(fitting, None)) is None:
            return []
        order.append(following)
    return order


def sits_out(outline: Outline, game: Game) -> str:
    return "" if isinstance(game, HandGame) and numbering(game) else "Kaggle's numbers can't express these rules"


class Struct(dict[str, Any]):
    """A dict whose keys are attributes too."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__ = self


def get_score(left_move: int, right_move: int) -> float:
    """1, 0 or -1 for the left move, as the helper in Kaggle's package gives it."""
    gap = left_move - right_move
    return math.copysign(1, gap if gap % 2 else -gap) if gap else 0


def _stand_in_for_package() -> None:
    """Bots import `get_score` from Kaggle's package, which is too large to require for one function."""
    parent = None
    for part in (PACKAGE, "envs", "rps", "utils"):
        name = f"{parent.__name__}.{part}" if parent else part
        module = sys.modules.setdefault(name, ModuleType(name))
        if parent:
            setattr(parent, part, module)
        parent = module
    vars(parent).setdefault("get_score", get_score)


def start(copy: Copy) -> Bot:
    _stand_in_for_package()
    entry = copy.entry
    if entry:
        agent = copy.entry_point()
    elif callables := [(name, value) for name, value in copy.run().items() if callable(value)]:
        entry, agent = callables[-1]
    else:
        raise BotError("running the file defines no function")
    taken = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    order = numbering(copy.game) if isinstance(copy.game, HandGame) else []
    number = {gesture: position for position, gesture in enumerate(order)}
    configuration = Struct(
        signs=len(order),
        episodeSteps=copy.rounds + 1,
        actTimeout=copy.move_time,
        agentTimeout=60,
        runTimeout=1200,
        tieRewardThreshold=20,
    )

    def move(view: Any) -> object:
        observation = Struct(remainingOverageTime=60, step=view.round, reward=view.score)
        if view.theirs:
            observation["lastOpponentAction"] = number[view.theirs[-1]]
        return _gesture(agent(*(observation, configuration)[:taken]), order)

    return Bot({"move": move}, entry)


def _gesture(action: Any, order: list[str]) -> object:
    if isinstance(action, str):
        return action
    plain = action.item() if getattr(action, "size", None) == 1 else action
    if isinstance(plain, numbers.Real) and float(plain) in range(len(order)):
        return order[int(float(plain))]
    raise IllegalMove(action, f"a Kaggle bot returns a whole number from 0 to {len(order) - 1}")


CONVENTION = Convention("Kaggle", recognise, start, sits_out)
