"""What a night plays: the organiser's choices or own file, with the students added to every event."""

import io
import json
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from arena.entrants import copies
from arena.entrants.freezing import LARGEST_BOT
from arena.errors import InputError
from arena.games import GAME_NAMES
from arena.games.catalogue import VARIANTS
from arena.league.nights import Night
from arena.league.people import Student
from arena.league.submissions import Version
from arena.records import Entrant, Event, Notice, Origin, Rejection, Tournament
from arena.tournament.bot_check import distinct_events
from arena.tournament.planning import NotOneBot, propose, take_in_one
from arena.tournament.settings import GAME_OPTIONS, RULES_AND_LIMITS, Settings, validated
from arena.tournament.settings_files import TournamentFile, find_game, read_tournament, ready_made_tournaments


@dataclass(frozen=True)
class NightChoices:
    """The settings that the organiser's page offers, as changes to the ready-made `league` tournament."""

    game: str
    rounds: int | None
    repetitions: int
    schedule: str
    finalists: int
    noise: float | None = None
    final_matches: int | None = None

    @classmethod
    def of(cls, settings: dict[str, Any]) -> "NightChoices":
        league, *final = settings["event"]
        shape = league.get("repetitions", 10), league.get("schedule", "round-robin"), final[0]["top"] if final else 0
        matches = final[0].get("repetitions") if final and final[0].get("beyond_luck") else None
        variant = next((name for name, keys in VARIANTS.items() if settings | keys == settings), None)
        return cls(variant or settings["game"], settings.get("rounds"), *shape, settings.get("noise"), matches)

    def settings(self) -> dict[str, Any]:
        if self.game not in (*GAME_NAMES, *VARIANTS):
            raise InputError("For a game of your own, start the server with --tournament.")
        usual = settings_in(ready_made_tournaments()["league"])
        league, final = usual["event"]
        events = [league | {"repetitions": self.repetitions, "schedule": self.schedule}]
        if self.finalists:
            length = {} if self.final_matches is None else {"repetitions": self.final_matches}
            events.append(final | {"top": self.finalists} | length)
        given = {"game": self.game, "rounds": self.rounds} | VARIANTS.get(self.game, {})
        if self.noise and "noise" in find_game(str(given["game"]), Path()).options:
            given["noise"] = self.noise
        return usual | {"event": events} | {key: value for key, value in given.items() if value is not None}


def for_the_next_night(settings: dict[str, Any], file: str) -> dict[str, Any]:
    """The same choices with today's ready-made final. An organiser's own file is kept as it is."""
    return settings if file else NightChoices.of(settings).settings()


def for_the_form(settings: dict[str, Any]) -> dict[str, Any]:
    """The ready-made night, at a file's game if the form offers that."""
    game = settings.get("game")
    return NightChoices(game if game in GAME_NAMES else "rpsls", None, 10, "round-robin", 8).settings()


def settings_in(path: Path) -> dict[str, Any]:
    return read_tournament(path).settings.model_dump(mode="json", exclude_none=True)


def conditions(settings: dict[str, Any]) -> list[dict[str, Any]]:
    """The settings that a bot's check depends on."""
    merged = (settings | event for event in settings["event"] or [{}])
    events = [{key: event.get(key) for key in RULES_AND_LIMITS} for event in merged]
    return [event for at, event in enumerate(events) if event not in events[:at]]


def file_of(settings: dict[str, Any], file: str) -> TournamentFile:
    """Only the bots that the settings name play beside the students."""
    return TournamentFile(
        Path(file or ready_made_tournaments()["league"]), validated(Settings, {"bots": []} | settings, file)
    )


def without_students(settings: dict[str, Any], file: str) -> Tournament:
    """Raises `InputError` if the settings can't be played."""
    return propose(file_of(settings, file), Settings(), trusted=False)


@dataclass(frozen=True)
class NightRules:
    """What a student needs to know of a night: its games and limits in words, and the functions that play them."""

    title: str
    functions: list[str]
    check: str = ""
    """The command that tries a bot under them, where no file of the organiser's is needed."""
    events: tuple[Event, ...] = ()

    @property
    def opponents(self) -> list[str]:
        """The house bots that "Try it" offers, easiest first."""
        return list(dict.fromkeys(rung.bot for event in self.events for rung in event.rules.game.ladder))


@lru_cache(8)
def rules_of(settings: str, file: str) -> NightRules:
    """`settings` is JSON."""
    try:
        plain = without_students(json.loads(settings), file)
    except InputError:
        return NightRules(f"Its settings can't be played: {Path(file).name} names something that is missing.", [])
    games = ". Also ".join(event.rules.plain_title for event in distinct_events(plain.events))
    limits = f"A bot has {plain.limits.move_time:g} s a move and {plain.limits.match_time:g} s a match."
    functions, rules = sorted({event.rules.game.function for event in plain.events}), plain.events[0].rules
    check = f"arena check bot.py --tournament league --game {rules.game.name} --rounds {rules.rounds}"
    check += "".join(_flag(key, value) for key, value in json.loads(settings).items() if key in GAME_OPTIONS)
    return NightRules(f"{games}. {limits}", functions, "" if file else check, plain.events)


def _flag(key: str, value: object) -> str:
    if isinstance(value, bool):
        return f" --{key}" if value else f" --no-{key}"
    return f" --{key} {'-'.join(map(str, value)) if isinstance(value, list) else value}"


def proposal(night: Night, entries: Sequence[Entrant | Rejection]) -> Tournament:
    plain, names = without_students(night.settings, night.file), tuple(entry.name for entry in entries)
    others: list[Entrant | Rejection] = [*plain.entrants, *plain.rejections]
    if shared := {bot.name for bot in others} & set(names):
        raise InputError(f'"{shared.pop()}" names both a student and a bot in {night.file}; give that bot another name')
    events = [
        replace(e, field=tuple(sorted(e.field + names)), listed=() if e.seeding else e.listed + names)
        for e in plain.events
    ]
    return replace(
        plain,
        name=night.name,
        events=tuple(events),
        entrants=plain.entrants + tuple(entry for entry in entries if isinstance(entry, Entrant)),
        rejections=plain.rejections + tuple(entry for entry in entries if isinstance(entry, Rejection)),
        notices=(*plain.notices, *copies.notices([entry for entry in entries if isinstance(entry, Entrant)])),
    )


def entry_of(
    student: Student, version: Version, content: bytes, house_imports: bool
) -> tuple[Entrant | Rejection, list[Notice]]:
    """A version as a tournament takes it in, and what its author should know."""
    return take_in(student.bot, origin_of(student, version), version.filename, content, house_imports)


def take_in(
    name: str, origin: Origin, filename: str, content: bytes, house_imports: bool
) -> tuple[Entrant | Rejection, list[Notice]]:
    """None of the file's code runs."""
    if filename.endswith(".zip") and _unpacked_size(content) > LARGEST_BOT:
        return Rejection(name, f"{filename} unpacks to more than {LARGEST_BOT >> 20} MB", origin), []
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        (path := Path(folder, filename)).write_bytes(content)
        try:
            entry, notices = take_in_one(path)
        except InputError as error:
            reason = f"{error.problem}; submit only one" if isinstance(error, NotOneBot) else str(error)
            entry, notices = Rejection("", reason, origin), []
        if isinstance(entry, Rejection):
            entry = replace(entry, reason=entry.reason.replace(str(path), filename))
    if isinstance(entry, Entrant) and not house_imports and (why := copies.why_refused(entry.program)):
        return Rejection(name, why, origin), []
    return replace(entry, name=name, origin=origin), notices


def origin_of(student: Student, version: Version) -> Origin:
    return Origin(f"{version.filename} (version {version.number})", student.student_id)


def _unpacked_size(content: bytes) -> int:
    """What is wrong with a zip that can't be listed is for intake to say."""
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return sum(member.file_size for member in archive.infolist())
    return 0
