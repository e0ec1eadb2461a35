"""What a student needs to know of a night's settings."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from arena.errors import InputError
from arena.games import GAME_NAMES, MatchRules, Rung
from arena.grading.puzzles import PUZZLES
from arena.languages import in_words
from arena.league.nights.settings import NightSettings
from arena.records import Event
from arena.seat.allowed_libraries import rule_in_words
from arena.tournament.bot_check import distinct_events
from arena.tournament.settings import GAME_OPTIONS


@dataclass(frozen=True)
class NightRules:
    title: str
    """The games and limits, in words."""
    functions: list[str]
    """Those that a bot needs, to play every event."""
    check: str = ""
    """The command that tries a bot under these rules, where no file of the organiser's is needed."""
    events: tuple[Event, ...] = ()

    @property
    def opponents(self) -> list[str]:
        """Those that "Try it" offers: the house bots, easiest first, and then the puzzles."""
        return list(dict.fromkeys(rung.bot for event in self.events for rung in rungs_to_try(event)))

    def games_by_name(self) -> dict[str, MatchRules]:
        """For the TCP server: the first event as "league", and the others by any name that no built-in game has."""
        if not self.events:
            return {}
        by_game = {event.rules.game.name: event.rules for event in reversed(self.events)}
        by_event = {event.name: event.rules for event in self.events}
        own = {name: rules for name, rules in (by_game | by_event).items() if name.lower() not in GAME_NAMES}
        return {"league": self.events[0].rules} | own


def rungs_to_try(event: Event) -> list[Rung]:
    """The event's ladder, and the puzzles if they play its game."""
    game = event.rules.game
    puzzles = [Rung(name, in_league_check=False) for name in PUZZLES if game.simultaneous]
    return [*game.ladder, *puzzles]


@lru_cache(8)
def rules_of(settings: NightSettings) -> NightRules:
    try:
        night = settings.without_students()
    except InputError:
        file = Path(settings.file).name
        return NightRules(f"Its settings can't be played: {file} names something that is missing.", [])
    games = " Also ".join(event.rules.in_words for event in distinct_events(night.events))
    limits = f"A bot has {night.limits.move_time:g} s a move and {night.limits.match_time:g} s a match."
    if night.limits.languages is not None:
        limits += f" It may be written in {in_words(night.limits.languages)}."
    if night.limits.libraries is not None:
        limits += f" It may import {rule_in_words(night.limits.libraries)}."
    return NightRules(
        title=f"{games} {limits}",
        functions=sorted({event.rules.game.function for event in night.events}),
        check="" if settings.file or settings.own_game else _check_command(settings, night.events[0].rules),
        events=night.events,
    )


def _check_command(settings: NightSettings, rules: MatchRules) -> str:
    options = settings.values.model_dump(include=set(GAME_OPTIONS), exclude_none=True)
    flags = [_flag(key, value) for key, value in options.items()]
    return " ".join(
        [f"arena check bot.py --tournament league --game {rules.game.name} --rounds {rules.rounds}", *flags]
    )


def _flag(key: str, value: object) -> str:
    if isinstance(value, bool):
        return f"--{key}" if value else f"--no-{key}"
    if isinstance(value, tuple):
        return f"--{key} {'-'.join(map(str, value))}"
    return f"--{key} {value}"
