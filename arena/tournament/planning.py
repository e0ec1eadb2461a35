"""From a file and the flags that override it to a proposed tournament. No bot has run yet."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, replace
from pathlib import Path

from arena import plugins
from arena.entrants.intake import BotRequest, Intake
from arena.errors import InputError
from arena.games import Game, MatchRules, check_option, with_options
from arena.games.catalogue import without_subclass
from arena.records import Confinement, Entrant, Event, Limits, Notice, Ranking, Rejection, Tournament
from arena.schedules import SCHEDULES
from arena.text import printable, suggestion
from arena.tournament.conditions import CONDITION_KEYS, Condition, combinations
from arena.tournament.layers import Layer, Layers
from arena.tournament.seeds import seeds_of
from arena.tournament.settings import GAME_OPTIONS, BotEntry, EventSettings, Points, Settings, validated
from arena.tournament.settings_files import TournamentFile, find_game

DEFAULT_REPETITIONS = 10
_FIXED_ONLY = ("rounds", "draw_margin")
_BEST_OF_ONLY = ("best_of", "max_replays")


class NotOneBot(InputError):
    """`problem` says how many bots there were instead, for a caller that has its own advice to add."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.problem}; name one at a time"


@dataclass(frozen=True)
class _Wanted:
    """An event whose bots have no names yet."""

    layers: Layers
    game: Game
    field: list[int]
    challenger: int | str | None


def propose(
    file: TournamentFile,
    flags: Settings,
    trusted: bool,
    confinement: Confinement = Confinement(),
    only_by_name: Set[str] = frozenset(),
) -> Tournament:
    """Everything asked for, with every entrant in its events' fields until the entry check says otherwise."""
    installed = plugins.discover()
    given = Layer(flags, Path())
    shared = Layer(file.settings, file.path.parent, is_file=not file.from_python)
    overall = Layers(given, shared)
    rubric = TournamentFile(Path("flags"), flags).rubric or file.rubric
    allow_imports = overall.get("allow_imports", False)
    if allow_imports and rubric:
        raise InputError("allow_imports can't go with a rubric, since graded work may not import another entrant")
    intake = Intake(installed.bots, only_by_name, allow_imports)
    # Every event's bots are taken in before any is named, since a name may depend on who else wants it.
    wanted = []
    for condition in _conditions(flags, file):
        chosen = _events(file, replace(given, settings=flags.model_copy(update=condition.settings)), shared)
        if flags.gauntlet is not None:
            # A gauntlet ranks no field, so it leaves nobody to qualify for a final.
            chosen = [(layers, game) for layers, game in chosen if layers.setter("bots") or not layers.get("seeding")]
        wanted.append((condition, [_Wanted(layers, game, *_field(layers, intake)) for layers, game in chosen]))
    intake.check_exclusions()
    entries, notices = intake.name_entries()
    events = [_under(condition, event) for condition, own in wanted for event in _planned(own, entries)]
    _check_names([event.name for event in events])
    seeds = seeds_of(flags.seed, file)
    deadline = overall.get("deadline", None)
    return Tournament(
        name=printable(overall.get("name", file.path.stem)),
        seed=seeds.shown,
        marking_seed=seeds.marking,
        limits=_limits(overall, trusted, confinement),
        events=tuple(events),
        entrants=tuple(entry for entry in entries if isinstance(entry, Entrant)),
        rejections=tuple(entry for entry in entries if isinstance(entry, Rejection)),
        notices=(*installed.warnings, *notices),
        rubric=rubric,
        deadline=deadline.isoformat() if deadline else "",
    )


def _conditions(flags: Settings, file: TournamentFile) -> list[Condition]:
    """A flag that sets one value takes the place of the file's several."""
    own = flags if flags.conditions is not None else file.settings
    conditions = own.conditions or {}
    # A condition on `game` chooses among the events, so they may each name theirs.
    events = (file.settings.event or []) if own is file.settings or file.from_python else []
    for key in conditions:
        places = [own] if key == "game" else [own, *events]
        if key in CONDITION_KEYS and any(getattr(place, key) is not None for place in places):
            raise InputError(f"{key} is set both on its own and in conditions; keep one")
    varied = {
        key: values for key, values in conditions.items() if key not in CONDITION_KEYS or getattr(flags, key) is None
    }
    return combinations(varied, Path() if own is flags else file.path.parent)


def _planned(wanted: list[_Wanted], entries: list[Entrant | Rejection]) -> list[Event]:
    """The events of one condition."""
    names = [printable(each.layers.own.settings.name or each.game.name) for each in wanted]
    _check_names(names)
    events: list[Event] = []
    for name, each in zip(names, wanted, strict=True):
        layers = each.layers
        # In a gauntlet the challenger plays the most matches, and would lead on points for that alone.
        usual_rank_by = each.game.default_rank_by if each.challenger is None else "score"
        points = layers.get("points", Points())
        listed = tuple(dict.fromkeys(entries[position].name for position in each.field))
        event = Event(
            name=name,
            rules=replace(_rules(layers, each.game), game=without_subclass(each.game)),
            repetitions=layers.get("repetitions", DEFAULT_REPETITIONS),
            ranking=Ranking(points.win, points.draw, points.loss, layers.get("rank_by", usual_rank_by)),
            field=tuple(sorted(listed)),
            replays=layers.get("replays"),
        )
        scheduled = _scheduled(event, layers, listed, events)
        events.append(scheduled if each.challenger is None else _as_gauntlet(event, each.challenger, entries))
    return events


def _under(condition: Condition, event: Event) -> Event:
    """The event under a name of its own, with the luck that it would have had with no conditions."""
    if not condition.label:
        return event
    seeding = event.seeding and condition.name_for(event.seeding)
    return replace(event, name=condition.name_for(event.name), luck_name=event.name, seeding=seeding)


def propose_field(name: str, flags: Settings, trusted: bool, confinement: Confinement) -> Tournament:
    """One event, at `rpsls` unless the flags say otherwise, whose field is the opponents for a bot not yet added."""
    return propose(TournamentFile(Path(name), Settings(game="rpsls"), from_python=True), flags, trusted, confinement)


def find_one_bot(bot: object, named_in: Path | None = None) -> Entrant | Rejection:
    """The one bot that a spec, function or class stands for; a dict gives it a name or params.

    `named_in` is the folder of the file that names it, if a file does.
    """
    return take_in_one(bot, named_in)[0]


def take_in_one(bot: object, named_in: Path | None = None) -> tuple[Entrant | Rejection, list[Notice]]:
    """As `find_one_bot`, with what its author should know."""
    intake = Intake(plugins.discover().bots)
    entry = validated(BotEntry, bot if isinstance(bot, dict) else {"bot": bot})
    request = BotRequest(entry.bot, entry.name or "", entry.params, one_student=True)
    intake.add(request if named_in is None else replace(request, base=named_in, from_file=True))
    entries, notices = intake.name_entries()
    if len(entries) != 1:
        raise NotOneBot(f"{entry.bot} holds {len(entries)} bots")
    return entries[0], notices


def _events(file: TournamentFile, given: Layer, shared: Layer) -> list[tuple[Layers, Game]]:
    """`--game` keeps the file's events at that game or, if there are none, makes one."""

    def game_of(layers: Layers) -> Game:
        if (layer := layers.setter("game")) is None:
            raise InputError(f'{file.path}: an event has no game; add a line such as game = "rpsls"')
        return find_game(layer.settings.game or "", layer.base)

    own = [replace(shared, settings=event) for event in file.settings.event or [EventSettings()]]
    if given.settings.game is not None:
        wanted = game_of(Layers(given))
        same = [x for x in own if Layers(x, shared).setter("game") and game_of(Layers(x, shared)) == wanted]
        kept = own[0].settings if len(own) == 1 else EventSettings()
        stripped = kept.model_copy(update=dict.fromkeys(("name", "game", *GAME_OPTIONS)))
        own = same or [replace(shared, settings=stripped)]
    events = []
    for layer in own:
        layers = Layers(given, layer, shared)
        events.append((layers, game_of(layers)))
    checked_layers = [given, *own]
    if given.settings.game is None:
        checked_layers.append(shared)
    for option in GAME_OPTIONS:
        for layer in checked_layers:
            if getattr(layer.settings, option) is not None:
                games_affected = [game for layers, game in events if any(layer is each for each in layers.layers)]
                check_option(option, games_affected)
    return [(layers, _with_options(game, layers, alone=len(events) == 1)) for layers, game in events]


def _with_options(game: Game, layers: Layers, alone: bool) -> Game:
    # A scoring for the whole tournament is meant for the events that have a choice.
    skipped = [key for key in game.fixed_options if not alone and layers.setter(key) is not layers.own]
    return with_options(game, **{key: layers.get(key) for key in game.options if key not in skipped})


def _check_names(names: list[str]) -> None:
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f'two events are called "{twice[0]}"; give each its own name = "..."')


def _rules(layers: Layers, game: Game) -> MatchRules:
    layer = layers.setter("rounds", "best_of")
    best_of = layer.settings.best_of if layer else None
    # A setting for the other kind of match is a mistake, unless a stronger layer has changed the kind.
    deciding = layers.down_to(layer)
    for key in _FIXED_ONLY if best_of else _BEST_OF_ONLY:
        if deciding.setter(key):
            raise InputError(f"{key} can't be set {'together with' if best_of else 'without'} best_of")
    if best_of:
        return MatchRules.best(game, best_of, layers.get("max_replays"))
    return MatchRules.fixed(game, layers.get("rounds"), layers.get("draw_margin"))


def _field(layers: Layers, intake: Intake) -> tuple[list[int], int | str | None]:
    """The positions of an event's bots, and the position or the name of the one that runs its gauntlet."""
    listed = layers.setter("bots") or Layer(EventSettings(), Path())
    usual = [] if layers.get("seeding") else [BotEntry(bot="house")]
    entries = usual if listed.settings.bots is None else listed.settings.bots
    common = BotRequest(None, base=listed.base, from_file=listed.is_file, without=layers.get("without", ()))
    field: list[int] = []
    for entry in entries:
        field += intake.add(replace(common, bot=entry.bot, name=entry.name or "", params=entry.params))
    if len(field) > 1 and len(set(field)) == 1:
        field = [field[0], *(intake.add_copy(field[0], number) for number in range(2, len(field) + 1))]
    layer = layers.setter("gauntlet", "schedule")
    if layer is None or layer.settings.gauntlet is None:
        return field, None
    if layer.settings.schedule:
        raise InputError("gauntlet can't be set together with schedule")
    challenger = layer.settings.gauntlet
    if isinstance(challenger, str) and intake.has_name(challenger, field):
        return field, challenger
    found = intake.add(BotRequest(challenger, base=layer.base))
    if len(found) != 1:
        raise InputError(f'a gauntlet is run by one bot, and "{challenger}" is {len(found)}')
    return field + found, found[0]


def _scheduled(event: Event, layers: Layers, listed: tuple[str, ...], earlier: list[Event]) -> Event:
    flags, own, _ = layers.layers
    if own.settings.seeding and flags.settings.gauntlet is None:
        # --schedule is for the events that lead up to a final.
        layers = Layers(*layers.layers[1:])
    layer = layers.setter("gauntlet", "schedule")
    kind = "round-robin"
    if layer and layer.settings.schedule:
        kind = layer.settings.schedule
    # As with a match's length, a stronger layer's schedule sets aside a weaker one's options.
    deciding = layers.down_to(layer)
    for name, schedule in SCHEDULES.items():
        if name != kind and (stray := [key for key in schedule.options if deciding.setter(key)]):
            raise InputError(f'{stray[0]} is a setting of schedule = "{name}"')
    options = {key: value for key in SCHEDULES[kind].options if (value := layers.get(key)) is not None}
    event = replace(event, schedule=kind, **options)
    if not event.seeding:
        return replace(event, listed=listed) if "seeding" in SCHEDULES[kind].options else event
    fields = {other.name: other.field for other in earlier if other.top is None}
    by_number = {str(number): other.name for number, other in enumerate(earlier, 1)}
    if event.seeding not in fields:
        event = replace(event, seeding=by_number.get(event.seeding, event.seeding))
    if event.seeding not in fields:
        advice = suggestion(event.seeding, fields, "it must name an earlier event that has no top")
        raise InputError(f'"{event.seeding}" can\'t be the seeding of event "{event.name}"{advice}')
    return event if layers.setter("bots") else replace(event, field=fields[event.seeding])


def _as_gauntlet(event: Event, challenger: int | str, entries: list[Entrant | Rejection]) -> Event:
    name = challenger if isinstance(challenger, str) else entries[challenger].name
    if name not in event.field:
        raise InputError(f'several bots are called "{name}"; give the gauntlet one of {", ".join(event.field)}')
    return replace(event, schedule="gauntlet", challenger=name)


def _limits(layers: Layers, trusted: bool, confinement: Confinement) -> Limits:
    if trusted and confinement.sandbox != "auto":
        raise InputError("--trusted plays with no sandbox, so it can't go with --sandbox")
    if trusted:
        # Even a trusted bot sometimes needs a process of its own, as for its trial.
        confinement = Confinement("native", accept_no_sandbox=True)
    libraries = layers.get("libraries")
    languages = layers.get("languages")
    move_time = layers.get("move_time", Limits.move_time)
    return Limits(
        move_time=move_time,
        match_time=layers.get("match_time", Limits.match_time * max(1, move_time / Limits.move_time)),
        memory=layers.get("memory", Limits.memory),
        lockstep=layers.get("lockstep", Limits.lockstep),
        libraries=None if libraries is None else tuple(libraries),
        languages=None if languages is None else tuple(languages),
        trusted=trusted,
        confinement=confinement,
    )
