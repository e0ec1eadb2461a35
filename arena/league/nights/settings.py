"""What a night plays: the organiser's choices on the form, or their own tournament file."""

import json
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.games import GAME_NAMES, Game, from_record, to_record
from arena.games.catalogue import VARIANTS
from arena.league.submissions.uploads import plain_filename
from arena.records import Tournament
from arena.tournament.planning import DEFAULT_REPETITIONS, propose
from arena.tournament.settings import RULES_AND_LIMITS, EventSettings, Settings, validated
from arena.tournament.settings_files import TournamentFile, find_game, read_tournament, ready_made_tournaments


@dataclass(frozen=True)
class NightSettings:
    """A tournament's settings, as the league stores them."""

    stored: str
    """A tournament file's keys, as JSON. For an uploaded game, `game` is a table with its whole rules."""
    file: str = ""
    """The organiser's own file, if they came from one. Paths in them are relative to it."""

    @classmethod
    def of(cls, settings: Settings, file: str = "") -> "NightSettings":
        return cls(json.dumps(settings.model_dump(mode="json", exclude_none=True)), file)

    @classmethod
    def ready_made(cls) -> "NightSettings":
        return cls.of(read_tournament(ready_made_tournaments()["league"]).settings)

    @classmethod
    def in_own_file(cls, path: Path) -> "NightSettings":
        return cls.of(read_tournament(path).settings, str(path.absolute()))

    @cached_property
    def values(self) -> Settings:
        return _validated(json.loads(self.stored), self.file)

    @property
    def own_game(self) -> Game | None:
        """The game that the organiser uploaded, if that is what is played."""
        return self.values.game if isinstance(self.values.game, Game) else None

    def as_tournament_file(self) -> TournamentFile:
        """Only the bots that the settings name play beside the students, and not all the house bots."""
        path = Path(self.file or ready_made_tournaments()["league"])
        return TournamentFile(path, self.values.model_copy(update={"bots": self.values.bots or []}))

    def without_students(self) -> Tournament:
        """The night before any student is added. Raises `InputError` if the settings can't be played."""
        if self.values.allow_imports:
            raise InputError(f"{self.file}: a league never lets one entrant import another; take out allow_imports")
        return propose(self.as_tournament_file(), Settings(), trusted=False)

    def check_conditions(self) -> list[dict[str, object]]:
        """The settings that a bot's check depends on: each different set of rules and limits among the events."""
        overall = {
            key: value for key, value in json.loads(self.stored).items() if key in (*RULES_AND_LIMITS, "conditions")
        }
        conditions = []
        for event in self.values.event or [EventSettings()]:
            own = overall | event.model_dump(include=set(RULES_AND_LIMITS), exclude_none=True)
            if own not in conditions:
                conditions.append(own)
        return conditions

    def for_the_form(self) -> "NightSettings":
        """The ready-made night, at this game if the form offers it."""
        game = self.values.game
        return NightChoices(game=game if game in GAME_NAMES else "rpsls").settings()


@dataclass(frozen=True)
class NightChoices:
    """The settings that the organiser's form offers, as changes to the ready-made `league` tournament."""

    game: str | Game
    """A built-in game's name, one of the `VARIANTS`, or a game that was uploaded."""
    rounds: int | None = None
    repetitions: int = DEFAULT_REPETITIONS
    schedule: str = "round-robin"
    finalists: int = 8
    """0 for no final."""
    noise: float | None = None
    final_matches: int | None = None

    @classmethod
    def of(cls, settings: NightSettings) -> "NightChoices":
        """The choices that gave these settings, which must not be from the organiser's own file."""
        values = settings.values
        league = values.event[0]
        final = values.event[1] if len(values.event) > 1 else EventSettings()
        return cls(
            game=_variant_in(settings) or values.game,
            rounds=values.rounds,
            repetitions=league.repetitions or cls.repetitions,
            schedule=league.schedule or cls.schedule,
            finalists=final.top or 0,
            noise=values.noise,
            final_matches=final.repetitions,
        )

    def settings(self) -> NightSettings:
        """Raises `InputError` for a choice that isn't allowed."""
        keys = json.loads(NightSettings.ready_made().stored)
        league, final = keys["event"]
        league |= {"repetitions": self.repetitions, "schedule": self.schedule}
        final["top"] = self.finalists
        if self.final_matches is not None:
            final["repetitions"] = self.final_matches
        keys["event"] = [league, final] if self.finalists else [league]
        keys |= self._keys_of_the_game()
        if self.rounds is not None:
            keys["rounds"] = self.rounds
        if self.noise and "noise" in find_game(_validated(keys).game).options:
            keys["noise"] = self.noise
        checked = _validated(keys).model_dump(mode="json", exclude_none=True, exclude={"game"})
        return NightSettings(json.dumps(checked | {"game": keys["game"]}))

    def _keys_of_the_game(self) -> dict[str, Any]:
        if isinstance(self.game, Game):
            return {"game": to_record(self.game)}
        if self.game not in (*GAME_NAMES, *VARIANTS):
            raise InputError("Choose a game from the list, or upload its rules.")
        return VARIANTS.get(self.game, {"game": self.game})


def uploaded_game(filename: str, content: bytes) -> Game:
    """The game in a rules file. A mistake in it is reported under the file's own name."""
    name = plain_filename(filename if "." in filename else f"{filename}.txt")
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        Path(folder, name).write_bytes(content)
        try:
            return find_game(name, Path(folder))
        except InputError as error:
            raise InputError(str(error).replace(str(Path(folder, name)), name)) from None


def _validated(keys: dict[str, Any], file: str = "") -> Settings:
    if isinstance(keys.get("game"), dict):
        keys = keys | {"game": from_record(keys["game"])}
    return validated(Settings, keys, file)


def _variant_in(settings: NightSettings) -> str | None:
    """The name of the variant whose keys the settings all have."""
    keys = json.loads(settings.stored)
    for name, variant in VARIANTS.items():
        if all(keys.get(key) == value for key, value in variant.items()):
            return name
    return None
