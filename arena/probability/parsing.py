"""From the arguments of `odds` and `simulate`, as people write them, to a question."""

from collections.abc import Mapping
from fractions import Fraction
from math import isnan, nan
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from arena.errors import InputError
from arena.games import with_options
from arena.games.hand import HandGame
from arena.games.penney import CallingGame, Penney
from arena.probability.questions import (
    BEST,
    COUNTER,
    EQUILIBRIUM,
    FAIR,
    RANDOM,
    CallQuestion,
    HandQuestion,
    Heads,
    Question,
    Thrower,
)
from arena.text import shorten, suggestion
from arena.tournament.settings import Settings, Whole, validated
from arena.tournament.settings_files import find_game

MOST_PLAYERS = 100
LEAST_LIKELY_FACE = 0.001
"""Any nearer to 0, and rounding would reach the twelfth decimal of a coin's odds."""
WEIGHTS = (1e-9, 1e9)


def _written(value: object) -> object:
    """Python's ways to give a side or a chance, as they would be typed in a shell."""
    if isinstance(value, Mapping):
        return ",".join(f"{gesture}={weight}" for gesture, weight in value.items())
    return str(value) if isinstance(value, Fraction) else value


def _written_chances(value: object) -> object:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else _written(value)


class Arguments(BaseModel):
    """What a question may set that a tournament can't."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    first: Annotated[str, BeforeValidator(_written)] | None = None
    second: Annotated[str, BeforeValidator(_written)] | None = None
    heads: Annotated[str, BeforeValidator(_written_chances)] | None = None
    expected_length: bool = False
    players: Annotated[Whole, Field(ge=2, le=MOST_PLAYERS)] | None = None


def parse_question(given: dict[str, Any], simulated: bool = False) -> Question:
    """The question that the arguments of `odds`, or the commands' flags, put."""
    rules = validated(
        Settings, {key: given.get(key) for key in ("game", "length", "scoring", "blind", "noise", "best_of")}
    )
    asked = validated(Arguments, given)
    game = _game(rules, asked)
    if isinstance(game, HandGame):
        return _hand_question(game, asked, rules.best_of, simulated)
    return _call_question(game, asked, simulated)


def _game(rules: Settings, asked: Arguments) -> HandGame | CallingGame:
    game = find_game("rpsls" if rules.game is None else rules.game)
    game = with_options(game, length=rules.length, scoring=rules.scoring, blind=rules.blind, noise=rules.noise)
    if not isinstance(game, HandGame | CallingGame):
        raise InputError(f"the odds of {game.name} are not known")
    for name, value, kind, owners in (
        ("heads", asked.heads, Penney, "penney"),
        ("expected_length", asked.expected_length or None, Penney, "penney"),
        ("players", asked.players, HandGame, "the hand games"),
        ("best_of", rules.best_of, HandGame, "the hand games"),
    ):
        if value is not None and not isinstance(game, kind):
            raise InputError(f"{name} is a setting of {owners}, and not of {game.name}")
    return game


def _call_question(game: CallingGame, asked: Arguments, simulated: bool) -> CallQuestion:
    unnamed = RANDOM if simulated else None
    first = unnamed if asked.first is None else _caller(game, "first", asked.first)
    second = unnamed if asked.second is None else _caller(game, "second", asked.second)
    heads = _heads(asked.heads)
    if isinstance(game, Penney) and (game.blind or isinstance(heads, tuple)):
        # Best play then comes from the game itself, so a tournament's limits on the coin apply.
        game = game.with_options(heads=heads)
    return CallQuestion(game, first, second, heads, asked.expected_length or simulated)


def _hand_question(game: HandGame, asked: Arguments, best_of: int | None, simulated: bool) -> HandQuestion:
    if best_of and asked.players not in (None, 2):
        raise InputError("best_of is for two players; leave out players or best_of")
    if asked.players not in (None, 2) and sum(row.count(0) for row in game.matrix) > len(game.gestures):
        raise InputError(f"players needs a winner between any two different gestures, and some tie in {game.name}")
    contest = bool(asked.players or best_of)
    if simulated or contest:
        unnamed = [Thrower.random(game)]
    else:
        unnamed = [Thrower.always(game, gesture) for gesture in game.gestures]
    firsts = unnamed if asked.first is None else [_thrower(game, "first", asked.first)]
    if _plain(asked.second or "") == BEST and BEST not in game.gestures:
        if asked.players not in (None, 2):
            raise InputError("a best reply is for two players; name a gesture for second, or leave out players")
        pairs = [(first, first.best_reply(game, ties_replayed=contest)) for first in firsts]
    else:
        seconds = unnamed if asked.second is None else [_thrower(game, "second", asked.second)]
        pairs = [(first, second) for first in firsts for second in seconds]
    return HandQuestion(game, tuple(pairs), asked.players, best_of)


def _thrower(game: HandGame, side: str, text: str) -> Thrower:
    """A gesture, "random", or a list such as "rock=2,paper", in which a bare gesture weighs 1."""
    gestures = {_plain(gesture): gesture for gesture in game.gestures}
    if _plain(text) in gestures:
        return Thrower.always(game, gestures[_plain(text)])
    if _plain(text) == RANDOM:
        return Thrower.random(game)
    if _plain(text) == EQUILIBRIUM:
        return Thrower.choosing(game, EQUILIBRIUM, np.array(game.equilibrium))
    weights: dict[str, float] = {}
    for item in text.split(","):
        written, weighted, weight = map(_plain, item.partition("="))
        if written not in gestures:
            usage = f'write a gesture, {RANDOM}, or weights such as "{game.gestures[0]}=2,{game.gestures[1]}=1"'
            for symbols, other in (("ht", "penney"), ("rb", "humble-nishiyama")):
                if len(written) > 1 and set(written) <= set(symbols):
                    usage = f"for a call, add --game {other}"
            choices = list(gestures)
            if written != RANDOM:
                choices.append(RANDOM)
            advice = suggestion(written, choices, usage)
            raise InputError(f'{side}: {game.name} has no gesture "{shorten(written, 40)}"{advice}')
        if written in weights:
            raise InputError(f"{side}: {written} is listed twice")
        number = _number(weight) if weighted else 1
        weights[written] = number
        if not (number == 0 or WEIGHTS[0] <= number <= WEIGHTS[1]):
            raise InputError(
                f"{side}: the weight of {written} should be 0 or a number from a billionth to a billion, "
                f'not "{shorten(weight, 40)}"'
            )
    mix = np.array([weights.get(gesture, 0) for gesture in gestures])
    if not mix.any():
        raise InputError(f"{side}: give at least one gesture a weight above 0")
    return Thrower.choosing(game, ",".join(map(_plain, text.split(","))), mix.astype(float))


def _caller(game: CallingGame, side: str, text: str) -> str:
    rules = _ways_to_call(game, side)
    if _plain(text) in rules:
        return _plain(text)
    if _plain(text) == EQUILIBRIUM:
        raise InputError(f"{side}: {EQUILIBRIUM} is for blind calls; set blind, or write {BEST}")
    if _plain(text) == BEST:
        raise InputError(
            f"{side}: blind calls have no best opening; write {EQUILIBRIUM}, the mixture that nothing beats"
        )
    if _plain(text) == COUNTER and game.blind:
        raise InputError(f"{side}: {COUNTER} must see the other call, and these are blind; write a call or {RANDOM}")
    if (call := text.strip().upper()) in game.calls:
        return call
    if call and set(call) <= set(game.symbols):
        raise InputError(
            f"{side}: {shorten(call, 40)} is of length {len(call)}, and this game's calls are of length "
            f"{game.length}; change the call or set length"
        )
    usage = f"write {game.length} of {' and '.join(game.symbols)}, such as {game.calls[1]}, or {' or '.join(rules)}"
    raise InputError(f'{side}: "{shorten(text, 40)}" is not a call{suggestion(text, rules, usage)}')


def _ways_to_call(game: CallingGame, side: str) -> tuple[str, ...]:
    if game.blind:
        return (RANDOM, EQUILIBRIUM) if side == "first" else (RANDOM, EQUILIBRIUM, BEST)
    return (RANDOM, BEST) if side == "first" else (RANDOM, BEST, COUNTER)


def _heads(text: str | None) -> Heads:
    heads: Heads = FAIR if text is None else _number(text)
    if isinstance(heads, float) and isnan(heads):
        heads = validated(Settings, {"heads": text}).heads
    if isinstance(heads, tuple):
        return heads
    if not LEAST_LIKELY_FACE <= heads <= 1 - LEAST_LIKELY_FACE:
        raise InputError(
            f"heads should be a chance from {LEAST_LIKELY_FACE} to {1 - LEAST_LIKELY_FACE}, such as 0.6 or 3/5, "
            f'not "{shorten(str(text), 40)}"'
        )
    return heads


def _number(text: str) -> float:
    """A decimal or a fraction. Anything else is NaN, which no range holds."""
    top, divided, bottom = text.partition("/")
    try:
        return float(top) / float(bottom) if divided else float(top)
    except (ValueError, ZeroDivisionError):
        return nan


def _plain(text: str) -> str:
    return " ".join(text.lower().split())
