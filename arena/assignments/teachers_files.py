"""The files that a teacher edits: writing their first version, and reading and trying them."""

import json
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import tomli_w

from arena import plugins
from arena.assignments.new_rubric import ROUNDS, RUBRIC, new_rubric
from arena.entrants import starter
from arena.errors import InputError
from arena.files import read_bytes, write_atomically
from arena.games import Game, with_options
from arena.games.catalogue import VARIANTS
from arena.grading.assessment import Assessment
from arena.grading.files import rubric_at
from arena.grading.grade_one_bot import assess
from arena.grading.opponents import check_bots_of
from arena.grading.rubric import Rubric
from arena.languages import language_called
from arena.records import Confinement, Notice, Tournament
from arena.report.templating import environment
from arena.text import decode
from arena.tournament.bot_check import events_only
from arena.tournament.planning import propose
from arena.tournament.seeds import PUBLIC_SEED, new_seed
from arena.tournament.settings import Settings, validated
from arena.tournament.settings_files import ASSIGNMENT, LARGEST_FILE, TournamentFile, find_game, read_tournament

INSTRUCTIONS = "instructions.md"
TEMPLATES = environment("arena.assignments")
_TOO_MUCH_FOR_THE_STARTER = 0.75


@dataclass(frozen=True)
class Assignment:
    """A teacher's files, which have been read and tried with the starter."""

    file: TournamentFile
    tournament: Tournament
    """Its events and limits."""
    rubric: Rubric
    starter: Assessment
    instructions: str
    """The teacher's own words, in Markdown."""


def write_first_version(folder: Path, game_name: str, title: str, languages: Sequence[str] | None = None) -> list[Path]:
    """Write whichever of them is missing, and give their paths. A rules file is copied beside them."""
    files = {}
    asked = sorted({language.name for name in languages or () if (language := language_called(name))})
    if os.path.lexists(folder / ASSIGNMENT):
        file = read_tournament(folder / ASSIGNMENT)
        if not set(asked) <= set(file.settings.languages or ()):
            line = f"languages = {json.dumps(sorted({*asked, *(file.settings.languages or ())}))}"
            raise InputError(f"{file.path} is written already; put {line} in it, and leave out --language")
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
        keys["rounds"] = ROUNDS if games[0].simultaneous else games[0].default_rounds
        written_keys = tomli_w.dumps({"name": title[:80], **keys})
        text = _render(ASSIGNMENT, keys=written_keys, languages=json.dumps(asked) if languages else "", seed=new_seed())
        files[ASSIGNMENT] = text
        needs_rubric = True
    if needs_rubric and not os.path.lexists(folder / RUBRIC):
        files |= new_rubric(games[0])
    files[INSTRUCTIONS] = _render(INSTRUCTIONS)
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
        causes = [tried.not_marked, *(note.text for note in tried.notes)]
        raise InputError(f"the starter can't be tried: {'; '.join(causes)}")
    if not tried.passed:
        raise InputError(f"the starter can't play under the settings in {file.path}: {tried.parts[0].output}")
    return Assignment(file, tournament, rubric, tried, _instructions_in(folder / INSTRUCTIONS))


def _instructions_in(path: Path) -> str:
    """Words that were typed into the comment which the file comes with would be lost."""
    text = decode(read_bytes(path, LARGEST_FILE), str(path)) if path.is_file() else ""
    ours = _render(INSTRUCTIONS).decode().split()
    for comment in re.findall(r"(?s)<!--.*?-->", text):
        if len(comment.split()) > len(ours) and set(ours) <= set(comment.split()):
            raise InputError(f"{path} has your words inside its comment, which is not shown; move them below the -->")
    return text


def marks_for_no_work(assignment: Assignment) -> list[Notice]:
    """A warning, if the starter earns most of the marks. The rubric may have been written for another game."""
    if assignment.starter.score < _TOO_MUCH_FOR_THE_STARTER * assignment.rubric.total:
        return []
    return [Notice(f"the starter earns most of the marks; if you changed the game, delete {RUBRIC} to get a new one")]


def games_that_are_solved(assignment: Assignment) -> list[Notice]:
    """A warning, if one bot sees the other's move at a game that is marked."""
    games = {target.event.name: target.event.rules.game for target in assignment.starter.targets}
    if not (solved := [name for name, game in games.items() if not game.simultaneous]):
        return []
    return [
        Notice(
            f"{' and '.join(solved)} is solved when the calls are in turns: a short, well-known bot earns full marks, "
            "this year and every year. Blind calls have puzzles and new challenges. For those, set blind = true, "
            f"hints = false and rounds = {ROUNDS} in {ASSIGNMENT}, delete {RUBRIC}, and run this again."
        )
    ]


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
