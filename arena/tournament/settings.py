"""What a tournament file, the flags and `arena.run` can set, and how a mistake in them is explained."""

import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from numbers import Integral
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from arena.entrants.commands import BotCommand
from arena.errors import InputError
from arena.games import Game, with_options
from arena.languages import LANGUAGES, language_called
from arena.seat.allowed_libraries import PACKAGES
from arena.text import shorten, suggestion

GAME_OPTIONS = ("length", "scoring", "blind", "heads", "hints", "noise", "payoffs")
RULES_AND_LIMITS = (
    "game",
    "rounds",
    "best_of",
    "max_replays",
    *GAME_OPTIONS,
    "move_time",
    "match_time",
    "memory",
    "libraries",
    "languages",
)
"""The keys that decide how one match is played."""
MOST_ROUNDS = 1_000_000
MOST_REPETITIONS = 100_000
YEARS = range(2000, 2200)
WIDEST_LOCKSTEP = 250
"""A round of this many matches still fits the one write that every system's pipes deliver whole."""


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _odd(number: int) -> int:
    if number % 2 == 0:
        raise ValueError("should be an odd number, so that someone wins a majority")
    return number


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _hyphenated(value: object) -> object:
    return "-".join(value.lower().replace("_", " ").split()) if isinstance(value, str) else value


def _chance_or_range(value: Any) -> float | tuple[float, ...] | None:
    """One number, or two. As text, they may be fractions, with a dash, a comma or "to" between."""
    if value is None:
        return None
    parts = re.split(r"\s*(?:,|:|\.\.|to|(?<=\d) ?-)\s*", value.strip("[] ")) if isinstance(value, str) else value
    with suppress(ValueError, TypeError, ZeroDivisionError, OverflowError):
        listed = parts if isinstance(parts, list | tuple) else [parts]
        chances = tuple(float(Fraction(part) if "/" in str(part) else part) for part in listed if part is not None)
        if len(chances) in (1, 2) and all(0 < chance < 1 for chance in chances):
            return chances if len(chances) == 2 else chances[0]
    raise ValueError("should be a chance between 0 and 1, such as 0.6, or a range, such as [0.2, 0.8] or 0.2-0.8")


def _game_or_name(value: object) -> object:
    if not isinstance(value, str | os.PathLike | Game | None):
        raise ValueError("should be a game's name, a rules file or a HandGame")
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _one_or_more(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


def _entries(value: object) -> object:
    """Bots come as a list, as one on its own, or from Python as a dict of names."""
    if isinstance(value, dict) and "bot" not in value and not isinstance(value.get("command"), list):
        return [_entry(bot) | {"name": name} for name, bot in value.items()]
    listed = value if isinstance(value, list | tuple) else [value]
    return [_entry(bot) for bot in listed]


def _entry(bot: object) -> dict[str, object]:
    return bot if isinstance(bot, dict) else {"bot": bot}


def _import_names(libraries: list[str]) -> list[str]:
    """In lower case, and without Python's own modules, which need no listing."""
    by_package = {package.lower(): module for module, package in PACKAGES.items()}
    names = {library.strip().lower() for library in libraries}
    names = {by_package.get(name, name).replace("-", "_") for name in names}
    if not all(name.isidentifier() and name.isascii() for name in names):
        raise ValueError('should list the names that bots import, with no version, as in ["numpy", "sklearn"]')
    return sorted(names - sys.stdlib_module_names)


def _language_names(typed: list[str]) -> list[str]:
    """Without Python, which is always allowed."""
    try:
        return sorted({language.name for name in typed if (language := language_called(name))})
    except InputError:
        raise ValueError(f"should list some of python, {', '.join(LANGUAGES)}") from None


def _date_and_time(value: object) -> datetime:
    """A date alone could mean the start of that day or its end."""
    with suppress(ValueError):
        if isinstance(value, str) and ":" in value:
            value = datetime.fromisoformat(value.strip())
    if not isinstance(value, datetime) or value.year not in YEARS:
        raise ValueError("should be a date and a time, such as 2030-01-31T18:00:00")
    return value


def _integer_as_text(value: object) -> object:
    return str(value) if isinstance(value, Integral) else value


Whole = Annotated[int, BeforeValidator(_not_a_flag)]
Number = Annotated[float, BeforeValidator(_not_a_flag), Field(allow_inf_nan=False)]
Name = Annotated[str, Field(min_length=1, max_length=80)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class BotEntry(_Strict):
    bot: Any
    name: Name | None = None
    params: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _command_as_the_bot(cls, given: Any) -> Any:
        if not isinstance(given, dict) or "command" not in given:
            return given
        words = given["command"]
        if "bot" in given or given.get("params"):
            raise ValueError("can't have bot or params beside its command")
        if not (isinstance(words, list | tuple) and words and all(isinstance(w, str | os.PathLike) for w in words)):
            raise ValueError('should give its command as a list of words, such as ["./mybot", "--fast"]')
        others = {key: value for key, value in given.items() if key != "command"}
        return others | {"bot": BotCommand(tuple(map(os.fspath, words)))}


class Points(_Strict):
    win: Number = 3
    draw: Number = 1
    loss: Number = 0


class GameOptions(_Strict):
    """Each game checks the values of its own."""

    length: Whole | None = None
    scoring: Annotated[str, BeforeValidator(_lowered)] | None = None
    blind: bool | None = None
    heads: Annotated[Any, BeforeValidator(_chance_or_range)] = None
    hints: bool | None = None
    noise: Number | None = None
    payoffs: Any = None


class EventSettings(GameOptions):
    """None leaves a setting to the tournament's own value, or else to the default."""

    name: Name | None = None
    game: Annotated[Any, BeforeValidator(_game_or_name)] = None
    bots: Annotated[list[BotEntry], BeforeValidator(_entries)] | None = None
    without: Annotated[list[str], BeforeValidator(_one_or_more)] | None = None
    gauntlet: Any = None
    schedule: Annotated[Literal["round-robin", "swiss", "knockout"], BeforeValidator(_hyphenated)] | None = None
    stages: Annotated[Whole, Field(ge=1)] | None = None
    seeding: Name | None = None
    top: Annotated[Whole, Field(ge=2)] | None = None
    beyond_luck: bool | None = None
    rounds: Annotated[Whole, Field(ge=1, le=MOST_ROUNDS)] | None = None
    best_of: Annotated[Whole, Field(ge=1, le=9_999), AfterValidator(_odd)] | None = None
    max_replays: Annotated[Whole, Field(ge=0, le=MOST_ROUNDS)] | None = None
    draw_margin: Annotated[Whole, Field(ge=0, le=MOST_ROUNDS)] | None = None
    repetitions: Annotated[Whole, Field(ge=1, le=MOST_REPETITIONS)] | None = None
    replays: Annotated[Whole, Field(ge=0)] | None = None
    points: Points | None = None
    rank_by: Annotated[Literal["points", "score"], BeforeValidator(_lowered)] | None = None


class Settings(EventSettings):
    """A whole tournament. `trusted` is not here, so that no file can switch the sandbox off."""

    seed: Annotated[str, BeforeValidator(_integer_as_text), Field(min_length=1)] | None = None
    move_time: Annotated[Number, Field(gt=0)] | None = None
    match_time: Annotated[Number, Field(gt=0)] | None = None
    memory: Annotated[Whole, Field(ge=16, le=1_000_000)] | None = None
    lockstep: Annotated[Whole, Field(ge=1, le=WIDEST_LOCKSTEP)] | None = None
    libraries: Annotated[list[str], BeforeValidator(_one_or_more), AfterValidator(_import_names)] | None = None
    languages: Annotated[list[str], BeforeValidator(_one_or_more), AfterValidator(_language_names)] | None = None
    rubric: Annotated[str, Field(min_length=1)] | None = None
    deadline: Annotated[datetime, BeforeValidator(_date_and_time)] | None = None
    conditions: dict[str, Any] | None = None
    allow_imports: bool | None = None
    event: Annotated[list[EventSettings], BeforeValidator(_one_or_more)] = []


Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], values: dict[str, Any], source: str = "") -> Model:
    """The settings, or an `InputError` about the first mistake; `source` is the file they came from."""
    try:
        return model.model_validate(values)
    except ValidationError as failure:
        errors = sorted(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise InputError((f"{source}: " if source else "") + _explained(errors[0], model)) from None


def listed_values(values: Any) -> list[Any]:
    """The values that a setting or a param is to take. One on its own is a list of one."""
    values = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(values, str | Mapping | os.PathLike) or not isinstance(values, Iterable):
        return [values]
    return sorted(values, key=repr) if isinstance(values, set) else list(values)


def refuse_other_keys(settings: Mapping[str, Any], known: Sequence[str], owner: str) -> None:
    """Refuse the keys that a function such as `compare` has no use for."""
    if stray := [key for key in settings if key not in known]:
        advice = suggestion(stray[0], known, f"it has {', '.join(known)}")
        raise InputError(f'{owner} has no setting "{stray[0]}"{advice}')


def configured(game: Game, options: Mapping[str, Any]) -> Game:
    """The game with options as a person or a script gave them."""
    return with_options(game, **dict(validated(GameOptions, dict(options))))


def _explained(error: ErrorDetails, model: type[BaseModel]) -> str:
    path = list(error["loc"])
    key = "" if not path or isinstance(path[-1], int) else str(path.pop())
    places: list[str] = []
    for step in path:
        if isinstance(step, int):
            places[-1] = f"{places[-1].removesuffix('s')} {step + 1}"
        else:
            places.append(step)
            model = _inner_model(model, step)
    where = f" in {', '.join(places)}" if places else ""
    if error["type"] == "extra_forbidden":
        if key in ("trusted", "accept_no_sandbox"):
            return f'a file can\'t switch the sandbox off with "{key}"; pass --{key.replace("_", "-")} instead'
        if model is EventSettings and key in Settings.model_fields:
            return f'"{key}"{where} is for the whole tournament; move it above the first [[event]]'
        advice = suggestion(key, model.model_fields, f"the keys are {', '.join(model.model_fields)}")
        return f'unknown key "{key}"{where}{advice}'
    if error["type"] == "missing":
        return f'"{key}" is missing{where}'
    problem = error["msg"].removeprefix("Input ").removeprefix("Value error, ").partition(", unable")[0]
    problem = problem.partition(" or instance of")[0].replace("valid dictionary", "table")
    subject = f"{key}{where}" if key else ", ".join(places) or "a bot"
    return f"{subject} {problem[0].lower()}{problem[1:]}, not {shorten(repr(error['input']), 40)}"


def _inner_model(model: type[BaseModel], key: str) -> type[BaseModel]:
    """The model of the table or tables under this key; or the same model, if the key holds no table."""
    pending = [model.model_fields[key].annotation] if key in model.model_fields else []
    while pending:
        annotation = pending.pop()
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            return annotation
        pending += get_args(annotation)
    return model
