"""How a night is marked: the organiser's choice of rubric, and the rubric for the students' marks so far."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import tomli_w

from arena import challenges
from arena.assignments.new_rubric import ROUNDS, RUBRIC, new_rubric
from arena.errors import InputError
from arena.files import parse_toml, read_bytes, write_atomically
from arena.grading.opponents import check_bots_of, check_suits_all, graded_events, own_bot
from arena.grading.rubric import LARGEST_RUBRIC, NAMED_RUBRICS, Rubric, read_rubric
from arena.league.marks.choices import Marking
from arena.league.nights.rules import rules_of
from arena.league.nights.store import Night
from arena.league.submissions.uploads import plain_filename
from arena.records import Entrant
from arena.store import Reader
from arena.text import decode

WITH_CHALLENGES = "with-challenges.toml"
"""The name under which a rubric is kept if the league drew its challenges."""
OF_THE_NIGHT = "night"
"""As the league's choice for marks so far, it stands for the night's own rubric."""


def rubric_of(night: Night) -> Rubric:
    """Raises `InputError` if the night's rubric has a mistake, or its file has gone."""
    return rubric_in(_text_of(night), night)


def practice_rubric(choice: str, night: Night) -> str:
    """The name or the TOML of the rubric for marks so far; nothing if none are shown."""
    try:
        return _text_of(night) if choice == OF_THE_NIGHT else choice
    except InputError:
        return ""


def rubric_in(text: str, night: Night) -> Rubric:
    """From its name or its TOML. Its files are beside the night's own rubric or tournament file."""
    return NAMED_RUBRICS.get(text) or read_rubric(text.encode(), "the rubric", _folder_of(night), night.marking.credit)


def check_marking(night: Night, marking: Marking) -> None:
    """Refuse a mistake now, and not on the students' pages or after the night."""
    night = replace(night, marking=marking)
    check_bots_of(rubric_of(night))
    check_rubric_suits(night)


def check_rubric_suits(night: Night) -> None:
    """Refuse a rubric that the organiser chose, if it could give no marks at the night's games."""
    if not (night.marking.rubric or night.settings.values.rubric):
        return
    rubric = rubric_of(night)
    events = (Reader(night.folder).tournament if night.started else night.settings.without_students()).events
    try:
        check_suits_all(rubric, graded_events(events, rubric))
    except InputError as error:
        raise InputError(f"The rubric doesn't suit {night.name}: {error}. The rubric is under Assignment.") from None


def keep_upload(night: Night, files: Mapping[str, bytes]) -> str:
    """Store a rubric with the bots that it names, and give its path for `Marking.upload`."""
    files = {plain_filename(name): content for name, content in files.items()}
    rubrics = [name for name in files if name.lower().endswith(".toml")]
    if len(rubrics) != 1:
        raise InputError("Choose one rubric, which is a .toml file, with any bots that it names.")
    rubric = read_rubric(files[rubrics[0]], rubrics[0])
    _check_names_only_its_own_files(rubric)
    # A browser sends each file without its folder.
    paths = {PurePosixPath(each.bot).name: each.bot for each in rubric.opponent if each.bot in challenges.PATHS}
    return _keep(night, {paths.get(name, name): content for name, content in files.items()}, rubrics[0])


def keep_new_challenges(night: Night) -> str:
    """Store a new assignment's rubric, with challenges drawn now, and give its path for `Marking.upload`."""
    if night.started:
        raise InputError(f"{night.name} has been played, so its students can't have read any new challenges.")
    rules = night.settings.without_students().events[0].rules
    game = rules.game
    if not game.simultaneous:
        raise InputError(f"The challenges play {game.name} only with blind calls. Choose that game first.")
    if rules.rounds < ROUNDS:
        raise InputError(f"The challenges take many rounds to learn. First set “Rounds in a match” to {ROUNDS}.")
    files = new_rubric(game)
    files[WITH_CHALLENGES] = files.pop(RUBRIC)
    return _keep(night, files, WITH_CHALLENGES)


def challenges_of(night: Night) -> list[Entrant]:
    """Those in the night's rubric, unless it hides them. The organiser's pages name any problem with the rubric."""
    try:
        rubric = rubric_of(night)
        shown = [each for each in rubric.opponent if each.bot in challenges.PATHS and not each.hidden]
        return [replace(own_bot(each, rubric), name=each.shown_name) for each in shown]
    except InputError:
        return []


def opponents_to_try(night: Night) -> list[str]:
    return [*rules_of(night.settings).opponents, *(bot.name for bot in challenges_of(night))]


def _keep(night: Night, files: Mapping[str, bytes], rubric: str) -> str:
    digest = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:16]
    for name, content in files.items():
        write_atomically(night.rubrics_folder / digest / name, content)
    return f"{digest}/{rubric}"


def _check_names_only_its_own_files(rubric: Rubric) -> None:
    """A path in an upload must not reach the rest of the server's disk."""
    named = [rubric.reference or ""]
    for opponent in rubric.opponent:
        named += map(str, opponent.params.values())
        if opponent.bot and opponent.bot not in challenges.PATHS:
            named.append(opponent.bot)
    for text in named:
        if text.startswith(("~", "..")) or "/" in text or "\\" in text or os.path.splitdrive(text)[0]:
            raise InputError(f'The rubric names "{text}". Name each file without a folder, and choose them together.')


def _chosen(night: Night) -> str:
    """The rubric before the form's changes: a name, or a file's whole path."""
    marking = night.marking
    if marking.rubric and marking.rubric == marking.upload:
        return str(night.rubrics_folder / marking.upload)
    return marking.rubric or night.settings.as_tournament_file().rubric or "default"


def _text_of(night: Night) -> str:
    """A name, or TOML."""
    chosen, marking = _chosen(night), night.marking
    text = decode(read_bytes(Path(chosen), LARGEST_RUBRIC), chosen) if os.path.isabs(chosen) else chosen.lower()
    penalties = {"late_penalty": marking.late_penalty, "late_penalty_per_day": marking.late_penalty_per_day}
    penalties = {key: marks for key, marks in penalties.items() if marks is not None}
    if not (penalties or marking.by_hand):
        return text
    keys = _keys_of(text)
    keys.update(penalties)
    keys["by_hand"] = {**keys.get("by_hand", {}), **marking.by_hand}
    return tomli_w.dumps(keys)


def _keys_of(text: str) -> dict[str, Any]:
    if text in NAMED_RUBRICS:
        return NAMED_RUBRICS[text].model_dump(mode="json", exclude_unset=True)
    return parse_toml(text.encode(), "the rubric")


def _folder_of(night: Night) -> Path | None:
    """None for a night that has no files of the organiser's."""
    if os.path.isabs(chosen := _chosen(night)):
        return Path(chosen).parent
    return Path(night.settings.file).parent if night.settings.file else None
