"""What a night plays: the organiser's choices on the form, or their own tournament file."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from arena.errors import InputError
from arena.games import GAME_NAMES
from arena.games.catalogue import VARIANTS
from arena.records import Tournament
from arena.tournament.planning import DEFAULT_REPETITIONS, propose
from arena.tournament.settings import RULES_AND_LIMITS, EventSettings, Settings, validated
from arena.tournament.settings_files import TournamentFile, find_game, read_tournament, ready_made_tournaments


@dataclass(frozen=True)
class NightSettings:
    """A tournament's settings, as the league stores them."""

    stored: str
    """A tournament file's keys, as JSON."""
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
        return validated(Settings, json.loads(self.stored), self.file)

    @property
    def has_own_seed(self) -> bool:
        return self.values.seed is not None

    def as_tournament_file(self) -> TournamentFile:
        """Only the bots that the settings name play beside the students, and not all the house bots."""
        path = Path(self.file or ready_made_tournaments()["league"])
        return TournamentFile(path, self.values.model_copy(update={"bots": self.values.bots or []}))

    def without_students(self) -> Tournament:
        """The night before any student is added. Raises `InputError` if the settings can't be played."""
        return propose(self.as_tournament_file(), Settings(), trusted=False)

    def check_conditions(self) -> list[dict[str, object]]:
        """The settings that a bot's check depends on: each different set of rules and limits among the events."""
        overall = self.values.model_dump(include=set(RULES_AND_LIMITS), exclude_none=True)
        conditions = []
        for event in self.values.event or [EventSettings()]:
            own = overall | event.model_dump(include=set(RULES_AND_LIMITS), exclude_none=True)
            if own not in conditions:
                conditions.append(own)
        return conditions

    def for_the_next_night(self) -> "NightSettings":
        """The same choices, with today's ready-made final. An organiser's own file is kept as it is."""
        return self if self.file else NightChoices.of(self).settings()

    def for_the_form(self) -> "NightSettings":
        """The ready-made night, at this game if the form offers it."""
        game = self.values.game
        return NightChoices(game=game if game in GAME_NAMES else "rpsls").settings()


@dataclass(frozen=True)
class NightChoices:
    """The settings that the organiser's form offers, as changes to the ready-made `league` tournament."""

    game: str
    """A built-in game, or one of the `VARIANTS`."""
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
            game=_variant_in(values) or values.game,
            rounds=values.rounds,
            repetitions=league.repetitions or cls.repetitions,
            schedule=league.schedule or cls.schedule,
            finalists=final.top or 0,
            noise=values.noise,
            # A final from before `beyond_luck` had one match to a bout, which was nobody's choice.
            final_matches=final.repetitions if final.beyond_luck else None,
        )

    def settings(self) -> NightSettings:
        """Raises `InputError` for a choice that isn't allowed."""
        if self.game not in (*GAME_NAMES, *VARIANTS):
            raise InputError("For a game of your own, start the server with --tournament.")
        keys = json.loads(NightSettings.ready_made().stored)
        league, final = keys["event"]
        league |= {"repetitions": self.repetitions, "schedule": self.schedule}
        final["top"] = self.finalists
        if self.final_matches is not None:
            final["repetitions"] = self.final_matches
        keys["event"] = [league, final] if self.finalists else [league]
        keys |= VARIANTS.get(self.game, {"game": self.game})
        if self.rounds is not None:
            keys["rounds"] = self.rounds
        if self.noise and "noise" in find_game(keys["game"]).options:
            keys["noise"] = self.noise
        return NightSettings.of(validated(Settings, keys))


def _variant_in(settings: Settings) -> str | None:
    """The name of the variant whose keys the settings all have."""
    keys = settings.model_dump(mode="json")
    for name, variant in VARIANTS.items():
        if all(keys[key] == value for key, value in variant.items()):
            return name
    return None
