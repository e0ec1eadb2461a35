"""Kaggle's competition: the file's last callable takes `(observation, configuration)` and returns a number."""

import ast
import numbers
from dataclasses import replace
from typing import Any

from arena.formats import kaggle_package
from arena.formats.convention import Bot, BotError, Confidence, Convention, Copy, Recognition, check_call
from arena.formats.outline import Outline, Signature, all_nodes, last_name, words_in
from arena.formats.statements import names_read
from arena.games import Game, IllegalMove

_FIELDS = {"lastOpponentAction", "signs", "episodeSteps", "remainingOverageTime"}
_RUNS_AGENTS = ("run", "evaluate")
_OBSERVATION = ("obs", "observation", "observations")
_CONFIGURATION = ("conf", "config", "configuration", "cfg")
_ABOUT_AN_AGENT = {
    "benchmark", "build", "check", "compare", "create", "eval", "evaluate", "load", "make", "plot", "print", "save",
    "score", "show", "simulate", "test", "train", "try",
}  # fmt: skip
"""Words in the name of a function that does something with an agent, such as `train_agent`."""


def _named(function: Signature, position: int, names: tuple[str, ...]) -> bool:
    return any(name.strip("_").lower() in names for name in function.names[position : position + 1])


def observes(function: Signature) -> bool:
    """Whether a function's first parameter is Kaggle's observation, by its name or by its use."""
    return function.required <= 2 and (
        _named(function, 0, _OBSERVATION) or bool(function.fields_read(0) & {"step", *_FIELDS})
    )


def _ignores_its_arguments(function: Signature) -> bool:
    """Nothing but an agent takes two arguments, reads neither and returns a value."""
    nodes = all_nodes(function.node)
    reads = any(isinstance(node, ast.Name) and node.id in function.names for node in nodes)
    return function.required == 2 and not reads and any(isinstance(n, ast.Return) and n.value for n in nodes)


def _handed_to_kaggle(outline: Outline) -> list[str]:
    """The file's own functions that it puts first in a list of agents, as in `env.run([mine, "statistical"])`."""
    if not any(name.partition(".")[0] == "kaggle_environments" for name in outline.imports):
        return []
    calls = [node for node in outline.every(ast.Call) if last_name(node.func) in _RUNS_AGENTS]
    lists = [argument for call in calls for argument in call.args if isinstance(argument, ast.List)]
    own = [[last_name(item) for item in each.elts if last_name(item) in outline.functions] for each in lists]
    return [names[0] for names in own if names]


def _could_play(name: str, outline: Outline) -> bool:
    """Whether a function could be an agent. Any other would play too, since Kaggle takes `None` for rock."""
    function = outline.functions[name]
    if observes(function) or name in _handed_to_kaggle(outline):
        return True
    words = words_in(name)
    if not function.returns_a_value or ("agent" in words and words & _ABOUT_AN_AGENT):
        return False
    if not function.names:
        plays_rounds = any(
            isinstance(node, ast.For | ast.While | ast.comprehension) for node in all_nodes(function.node)
        )
        return "agent" in name.lower() and not plays_rounds
    agents = [other for other in outline.functions.values() if observes(other)]
    return not any(name in names_read(agent.node) for agent in agents)


def _last_that_cannot_play(outline: Outline) -> str:
    """The function that the file ends with, if it is surely the last callable and is no agent."""
    last = ""
    seen = set()
    for node in outline.top_level:
        match node:
            case ast.FunctionDef(name) if name not in seen:
                last = "" if node.decorator_list else name
                seen.add(name)
            case ast.Assign(_, ast.Constant() | ast.List() | ast.Dict() | ast.Tuple()):
                pass
            case ast.Assign() | ast.AnnAssign() | ast.ImportFrom() | ast.ClassDef():
                last = ""
    return last if last and not _could_play(last, outline) else ""


def _refusal(outline: Outline) -> str:
    if last := _last_that_cannot_play(outline):
        return f"Kaggle plays the last function in the file, which is {last}; that is no agent, so put the agent last"
    return ""


def recognise(outline: Outline, entry: str) -> Recognition | None:
    """The entry is left to `start`, because only running the file shows which callable is last."""
    functions = outline.functions
    speaks_kaggle = bool(outline.words & _FIELDS)
    if entry in functions:
        fits = observes(functions[entry]) or functions[entry].required == 2 or entry in _handed_to_kaggle(outline)
        return Recognition((entry,)) if fits else None
    if entry:
        return Recognition((entry,)) if speaks_kaggle and entry not in outline.classes else None
    if any(map(observes, functions.values())) or ("lastOpponentAction" in outline.words and functions):
        return Recognition(("",))
    possible = (speaks_kaggle and bool(functions or outline.classes)) or _binds_an_agent(outline)
    possible |= bool(_handed_to_kaggle(outline))
    if functions:
        name, last = list(functions.items())[-1]
        looks_like_one = "agent" in name.lower() or _named(last, 1, _CONFIGURATION)
        looks_like_one |= name not in ("player", "move", "choose") and _ignores_its_arguments(last)
        possible |= looks_like_one and _could_play(name, outline)
    return Recognition(("",), Confidence.POSSIBLE) if possible else None


def _binds_an_agent(outline: Outline) -> bool:
    """Whether `agent` names something that could be called for a move."""
    if "agent" in outline.functions:
        return _could_play("agent", outline)
    for node in outline.top_level:
        match node:
            case ast.Assign([ast.Name("agent")], ast.Call(ast.Name(maker))) if maker in outline.classes:
                # One with `__call__` in this file is among the functions, but a parent from elsewhere may have it.
                return bool(outline.classes[maker].bases)
    return "agent" in outline.bound


def numbering(game: Game) -> list[str]:
    """The gestures in Kaggle's order, where each beats those an odd number behind it; empty if none fits."""
    gestures = game.moves
    payoffs = {a: {b: max(-1, min(game.outcome(a, b, ""), 1)) for b in gestures} for a in gestures}
    order = ["rock" if "rock" in gestures else gestures[0]]
    while len(order) < len(gestures):
        fitting = (
            gesture
            for gesture, pay in payoffs.items()
            if all(pay[earlier] == (-1) ** (len(order) - i + 1) for i, earlier in enumerate(order))
            and all(pay[g] == -payoffs[order[-1]][g] for g in gestures if g not in (gesture, order[-1]))
        )
        if (following := next(fitting, None)) is None:
            return []
        order.append(following)
    return order


def sits_out(outline: Outline, game: Game) -> str:
    return "" if game.simultaneous and numbering(game) else "Kaggle's numbers can't express these rules"


class Struct(dict[str, Any]):
    """A dict whose keys are attributes too."""

    def __init__(self, **fields: Any) -> None:
        self.update(fields)
        self.__dict__ = self


def start(copy: Copy) -> Bot:
    kaggle_package.install_stand_in()
    entry = copy.entry
    if entry:
        agent = copy.entry_point()
    elif copy.players:
        entry = copy.players[0]
        agent = replace(copy, entry=entry).entry_point()
    elif callables := [(name, value) for name, value in copy.run().items() if callable(value)]:
        entry, agent = callables[-1]
    else:
        raise BotError("running the file defines no function")
    taken = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    _check_agent(agent, entry, min(taken, 2), chosen=bool(copy.entry))
    order = numbering(copy.game) if copy.game else []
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
        # Calling `Struct` with keywords would take most of this function's time.
        observation = dict.__new__(Struct)
        observation.__dict__ = observation
        observation["remainingOverageTime"] = 60
        observation["step"] = view.round
        observation["reward"] = view.score
        if view.theirs:
            observation["lastOpponentAction"] = number[view.theirs[-1]]
        action = agent(*(observation, configuration)[:taken])
        return order[action] if type(action) is int and 0 <= action < len(order) else _gesture(action, order)

    return Bot({"move": move}, entry)


def _check_agent(agent: Any, entry: str, taken: int, chosen: bool) -> None:
    try:
        if isinstance(agent, type):
            raise BotError(f"{entry} is a class, and a Kaggle bot is a function or an object that can be called")
        check_call(agent, f"{entry}(observation, configuration)", (None,) * taken, {})
    except BotError as error:
        advice = "" if chosen else "; Kaggle plays the last callable in the file, so put the agent last"
        raise BotError(f"{error}{advice}") from None


def _gesture(action: Any, order: list[str]) -> object:
    if action is None:
        # Kaggle's runner fills in the action's default, and some published bots rely on that.
        return order[0]
    if isinstance(action, str):
        return action
    plain = action.item() if getattr(action, "size", None) == 1 else action
    if isinstance(plain, numbers.Real) and not isinstance(plain, bool) and float(plain) in range(len(order)):
        return order[int(float(plain))]
    raise IllegalMove(action, f"a Kaggle bot returns a whole number from 0 to {len(order) - 1}")


def _agent(outline: Outline) -> tuple[str, ...]:
    """The last thing that looks like an agent and is no other agent's helper."""
    functions = outline.functions
    agents = [name for name, f in functions.items() if observes(f) or _ignores_its_arguments(f)]
    used = {last_name(n) for name in agents for n in all_nodes(functions[name].node) if last_name(n) != name}
    found = [name for name in agents if name not in used][-1:]
    for node in outline.tree.body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(maker)) if name == "agent" or last_name(maker) == "partial":
                found = [name]
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(maker))) if maker in functions:
                nodes = all_nodes(functions[maker].node)
                _outer, *inner = (n for n in nodes if isinstance(n, ast.FunctionDef | ast.Lambda))
                if any(observes(Signature.of(function)) for function in inner):
                    found = [name]
    if found:
        return tuple(found)
    # An agent that takes no arguments is known only by its use or its name.
    named = [name for name in functions if "agent" in name.lower() and functions[name].required == 0]
    return tuple((_handed_to_kaggle(outline) or named)[-1:])


def _hint(outline: Outline, entry: str) -> str:
    agents = _agent(outline)
    played = outline.functions.get(entry)
    if not agents or entry in agents or played is None or (observes(played) and played.required == 2):
        return ""
    return (
        f"Kaggle plays the last function in the file, which is {entry}; if {agents[0]} should play, move it to the end"
    )


CONVENTION = Convention("Kaggle", recognise, start, sits_out, _agent, _hint, _refusal)
