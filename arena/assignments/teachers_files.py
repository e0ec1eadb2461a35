"""The two files that a teacher edits: writing their first version, and reading and trying them."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import tomli_w

from arena import plugins
from arena.entrants import starter
from arena.errors import InputError
from arena.files import read_bytes, write_atomically
from arena.games import Game, with_options
from arena.games.catalogue import VARIANTS
from arena.grading.files import rubric_at
from arena.grading.grade_one_bot import Assessment, assess
from arena.grading.opponents import check_bots_of
from arena.grading.puzzles import PUZZLES
from arena.grading.rubric import NAMED_RUBRICS, Rubric
from arena.records import Confinement, Notice, Tournament
from arena.report.templating import environment
from arena.tournament.bot_check import events_only
from arena.tournament.planning import propose
from arena.tournament.seeds import PUBLIC_SEED, new_seed
from arena.tournament.settings import Settings, validated
from arena.tournament.settings_files import ASSIGNMENT, LARGEST_FILE, TournamentFile, find_game, read_tournament

RUBRIC = "rubric.toml"
TEMPLATES = environment("arena.assignments")


@dataclass(frozen=True)
class Assignment:
    """A teacher's files, which have been read and tried with the starter."""

    file: TournamentFile
    tournament: Tournament
    """Its events and limits."""
    rubric: Rubric
    starter: Assessment


def write_first_version(folder: Path, game_name: str, title: str) -> list[Path]:
    """Write whichever of the two files is missing, and give their paths. A rules file is copied beside them."""
    files = {}
    if os.path.lexists(folder / ASSIGNMENT):
        file = read_tournament(folder / ASSIGNMENT)
        games = [event.rules.game for event in events_only(file, Settings(), Confinement()).events]
        if game_name and not any(_is_the_same(_game_of(game_name), game) for game in games):
            raise InputError(
                f"{file.path} is for {games[0].title}, not {game_name}; change its game there and leave out --game, "
                "or choose another folder"
            )
        needs_rubric = file.settings.rubric == RUBRIC
    else:
        game_name = game_name or "rpsls"
        games = [_game_of(game_name)]
        keys = dict(VARIANTS.get(game_name, {"game": game_name}))
        if os.path.isfile(game_name):
            keys["game"] = Path(game_name).name
            files[keys["game"]] = read_bytes(Path(game_name), LARGEST_FILE)
        if files.keys() & {ASSIGNMENT, RUBRIC}:
            raise InputError(f"a rules file can't be called {game_name} here; rename it")
        keys["rounds"] = 1000 if games[0].simultaneous else games[0].default_rounds
        text = _render(ASSIGNMENT, keys=tomli_w.dumps({"name": title[:80], **keys}), seed=new_seed())
        files[ASSIGNMENT] = text
        needs_rubric = True
    if needs_rubric:
        puzzles = PUZZLES if games[0].simultaneous else {}
        files[RUBRIC] = _render(RUBRIC, puzzles=puzzles, taking_part=NAMED_RUBRICS["puzzles"].taking_part)
    new = {folder / name: content for name, content in files.items() if not os.path.lexists(folder / name)}
    for path, content in new.items():
        write_atomically(path, content)
    return list(new)


def _render(name: str, **values: object) -> bytes:
    return (TEMPLATES.get_template(name).render(**values) + "\n").encode()


def _game_of(name: str) -> Game:
    keys = validated(Settings, VARIANTS.get(name, {"game": name}))
    game = find_game(keys.game)
    return with_options(game, **{key: getattr(keys, key) for key in game.options})


def _is_the_same(asked: Game, in_the_file: Game) -> bool:
    """The teacher may have changed an option since. Asking for blind calls is asking for another game, though."""
    return asked.name == in_the_file.name and (in_the_file.simultaneous or not asked.simultaneous)


def read_assignment(folder: Path, confinement: Confinement) -> Assignment:
    """Raises `InputError` for a mistake that would otherwise be found only when the class is graded."""
    file = read_tournament(folder / ASSIGNMENT)
    if not file.rubric:
        raise InputError(f'{file.path} names no rubric; add the line rubric = "{RUBRIC}" at its top')
    if not file.settings.seed:
        raise InputError(
            f'{file.path} has no seed, which the autograder needs; add a secret one, as in seed = "{new_seed()}"'
        )
    rubric = rubric_at(file.rubric)
    with_own_bots = TournamentFile(file.path, file.settings.model_copy(update={"bots": file.settings.bots or []}))
    tournament = propose(with_own_bots, Settings(), trusted=False)
    check_bots_of(rubric, tournament.entrants)
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
        bot = Path(scratch, "bot.py")
        bot.write_text(starter.bot_for([event.rules.game for event in tournament.events], bot.name), encoding="utf-8")
        tried = assess(str(bot), file, Settings(seed=PUBLIC_SEED), rubric, confinement, file.settings.seed)
    if tried.not_marked:
        raise InputError(f"the starter can't be tried: {tried.not_marked}")
    if not tried.passed:
        raise InputError(f"the starter can't play under the settings in {file.path}: {tried.parts[0].output}")
    return Assignment(file, tournament, rubric, tried)


def plugins_needed(assignment: Assignment) -> list[Notice]:
    """A warning, if the game or an opponent comes from a plugin that other machines won't have."""
    installed = plugins.discover()
    names = {event.rules.game.name for event in assignment.tournament.events} & installed.games.keys()
    for target in assignment.starter.targets:
        bot = installed.bots.get(target.opponent.bot)
        if bot and bot.plugin not in ("house", "puzzles"):
            names.add(target.opponent.bot)
    if not names:
        return []
    advice = "the students must install it, and so must setup.sh in the autograder's zip"
    return [Notice(f"a plugin provides {', '.join(sorted(names))}; {advice}")]
