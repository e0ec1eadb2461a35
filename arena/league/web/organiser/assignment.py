"""The organiser's forms for what a night plays, how it is marked, and its practice."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from fastapi import APIRouter, Depends, Request, Response

from arena.errors import InputError
from arena.games import Game
from arena.games.catalogue import FORM_TITLES
from arena.grading.decisions import Decision, with_later
from arena.grading.rubric import MOST_MARKS, NAMED_RUBRICS, unusable_line_name
from arena.league.marks.choices import Marking
from arena.league.marks.rubrics import (
    OF_THE_NIGHT,
    WITH_CHALLENGES,
    check_marking,
    keep_new_challenges,
    keep_upload,
    rubric_of,
)
from arena.league.nights.rules import rules_of
from arena.league.nights.settings import NightChoices, NightSettings, uploaded_game
from arena.league.nights.store import Night
from arena.league.people.store import Policy
from arena.league.people.students import tidy
from arena.league.refusals import Refusal
from arena.league.web import responses
from arena.league.web.access import Number, TheLeague, organiser_only
from arena.league.web.organiser.forms import Sent, field_text, is_ticked, moment, real_number, whole_number
from arena.tournament.settings import MOST_REPETITIONS, MOST_ROUNDS

router = APIRouter(prefix="/organiser", dependencies=[Depends(organiser_only)])

_NEW_CHALLENGES = "challenges"
_OWN = "own"
"""In a list of games or rubrics, the one that was uploaded."""
_GAME_FIELDS = ("game", "rounds", "repetitions", "schedule", "finalists", "noise", "final_matches")
_PENALTIES = {"late_penalty": "The late penalty", "late_penalty_per_day": "The penalty for each day"}
_SPARE_LINES = 2
_LONGEST_LINE_NAME = 80


@router.get("/assignment")
def assignment_page(request: Request, league: TheLeague) -> Response:
    night = league.nights.current()
    return responses.page(
        request,
        "organiser_assignment.html",
        night=night,
        rules=rules_of(night.settings),
        game_fields=None if night.settings.file else _game_fields(night.settings),
        titles=FORM_TITLES,
        practice_fields=_practice_fields(league.people.policy),
        **rubric_form(night),
    )


# What is played.


@router.post("/night")
def arrange(league: TheLeague, form: Sent) -> Response:
    changes = form.changes()
    own_game = next((uploaded_game(*file) for file in form.files("rules").items()), None)
    with league.database.transaction():
        night = league.nights.current()
        form.check_is_for(night)
        settings = night.settings
        if own_game or changes.keys() & _GAME_FIELDS:
            if settings.file:
                raise Refusal(f"{night.name} now takes its rules from {settings.file}. Reload the page.")
            settings = _choices(_game_fields(settings) | changes, own_game, settings).settings()
        deadline = moment(changes["deadline"]) if "deadline" in changes else night.deadline
        league.commands.arrange(changes.get("name", night.name), deadline, settings)
    return responses.redirect("/organiser/assignment" if form.text("page") == "assignment" else "/organiser")


def _game_fields(settings: NightSettings) -> dict[str, str]:
    choices = NightChoices.of(settings)
    fields = {name: field_text(getattr(choices, name)) for name in _GAME_FIELDS}
    return fields | {"game": _OWN} if settings.own_game else fields


def _choices(fields: Mapping[str, str], uploaded: Game | None, before: NightSettings) -> NightChoices:
    kept = before.own_game if fields["game"] == _OWN else None
    if fields["schedule"] not in ("round-robin", "swiss"):
        raise InputError("Choose a schedule from the list.")
    finalists = whole_number(fields["finalists"], "Bots in the final", 0, 1_000_000) or 0
    if finalists == 1:
        raise InputError("A final needs at least 2 bots. For no final, write 0.")
    repetitions = whole_number(fields["repetitions"], "Matches for each pair", 1, MOST_REPETITIONS)
    return NightChoices(
        game=uploaded or kept or fields["game"],
        rounds=whole_number(fields["rounds"], "Rounds in a match", 1, MOST_ROUNDS),
        repetitions=repetitions or NightChoices.repetitions,
        schedule=fields["schedule"],
        finalists=finalists,
        noise=real_number(fields["noise"], "Noise", 0, 0.99),
        final_matches=whole_number(fields["final_matches"], "Matches in each bout of the final", 1, MOST_REPETITIONS),
    )


# How it is marked.


def rubric_form(night: Night) -> dict[str, Any]:
    """The values for rubric_form.html."""
    lines = range(len(night.marking.by_hand) + _SPARE_LINES)
    file = night.marking.upload.partition("/")[2]
    return {
        "rubric_fields": _rubric_fields(night.marking),
        "lines": lines,
        "in_force": _in_words(night),
        "kept_rubric": "the challenges that this league drew"
        if file == WITH_CHALLENGES
        else f"{file}, which you uploaded",
    }


def _in_words(night: Night) -> str:
    """What the rubric gives, with the form's changes. An uploaded one's lines are not in the form's fields."""
    try:
        rubric = rubric_of(night)
    except InputError as error:
        return f"The rubric can't be used: {error}"
    amounts = {"taking part": rubric.for_taking_part, "the opponents": rubric.for_opponents, "rank": rubric.rank}
    amounts["the opponents"] += sum(opponent.marks for opponent in rubric.opponent)
    lines = [f"{marks:g} for {name}" for name, marks in (*amounts.items(), *rubric.by_hand.items()) if marks]
    lateness = rubric.lateness_in_words or "There is no late penalty."
    return f"Out of {rubric.total:g}: {', '.join(lines)}. {lateness}"


def _rubric_fields(marking: Marking) -> dict[str, str]:
    is_uploaded = marking.upload and marking.rubric == marking.upload
    fields = {"choice": _OWN if is_uploaded else marking.rubric}
    fields |= {name: field_text(getattr(marking, name)) for name in _PENALTIES}
    by_hand = [*marking.by_hand.items(), *[("", None)] * _SPARE_LINES]
    for line, (name, marks) in enumerate(by_hand):
        fields |= {f"line {line}": name, f"marks {line}": field_text(marks)}
    return fields


@router.post("/nights/{number}/rubric")
def set_rubric(league: TheLeague, number: Number, form: Sent) -> Response:
    changes = form.changes()
    with league.database.transaction():
        night = league.nights.numbered(number)
        marking = night.marking
        if files := form.files("files"):
            upload = keep_upload(night, files)
            marking = replace(marking, rubric=upload, upload=upload, credit="")
        elif changes.get("choice") == _NEW_CHALLENGES:
            drawn = keep_new_challenges(night)
            marking = replace(marking, rubric=drawn, upload=drawn, credit="")
        elif "choice" in changes:
            marking = replace(marking, rubric=_chosen_rubric(changes["choice"], marking))
        marking = _with_own_lines(night, marking, changes, form.shown)
        check_marking(night, marking)
        league.nights.set_marking(number, marking)
        league.decisions.change(number, partial(_with_lines_renamed, _renamed_lines(changes, form.shown)))
    is_from_the_table = form.text("page") == "marks"
    return responses.redirect(f"/organiser/nights/{number}/marks" if is_from_the_table else "/organiser/assignment")


def _chosen_rubric(choice: str, marking: Marking) -> str:
    if choice not in ("", _OWN, *NAMED_RUBRICS):
        raise InputError("Choose a rubric from the list.")
    return marking.upload if choice == _OWN else choice


def _with_own_lines(night: Night, marking: Marking, changes: Mapping[str, str], shown: Mapping[str, str]) -> Marking:
    """With the late penalty and the lines marked by hand, which are checked against the rubric that they change."""
    plain = rubric_of(
        replace(night, marking=replace(marking, late_penalty=None, late_penalty_per_day=None, by_hand={}))
    )
    penalty, per_day = (
        real_number(changes.get(name, field_text(getattr(marking, name))), label, 0, plain.total)
        for name, label in _PENALTIES.items()
    )
    by_hand = _lines_by_hand(marking.by_hand, changes, shown)
    if name := unusable_line_name([*plain.by_hand, *by_hand]):
        raise InputError(f'A line can\'t be called "{name}", which is the name of another column. Rename it.')
    if by_hand and sum(by_hand.values()) >= plain.for_opponents:
        raise InputError(f"The lines marked by hand must leave some of the opponents' {plain.for_opponents:g} marks.")
    return replace(marking, late_penalty=penalty, late_penalty_per_day=per_day, by_hand=by_hand)


def _renamed_lines(changes: Mapping[str, str], shown: Mapping[str, str]) -> dict[str, str]:
    """The new name of each line that is marked by hand, by its old one."""
    names = {shown[field]: _line_name(text) for field, text in changes.items() if field.startswith("line ")}
    return {old: new for old, new in names.items() if old and new}


def _with_lines_renamed(new_names: Mapping[str, str], decisions: list[Decision]) -> list[Decision]:
    renamed = [replace(each, line=new_names[each.line]) for each in decisions if each.line in new_names]
    return with_later([each for each in decisions if each.line not in new_names], renamed)


def _line_name(typed: str) -> str:
    return tidy(typed)[:_LONGEST_LINE_NAME]


def _lines_by_hand(
    stored: Mapping[str, float], changes: Mapping[str, str], shown: Mapping[str, str]
) -> dict[str, float]:
    """Each row that was changed takes the place of the line that it showed, if it showed one."""
    lines = dict(stored)
    sent = {**shown, **changes}
    rows = dict.fromkeys(field.partition(" ")[2] for field in changes if field.startswith(("line ", "marks ")))
    for row in rows:
        if f"line {row}" in changes:
            lines.pop(shown[f"line {row}"], None)
    for row in rows:
        old_name = shown.get(f"line {row}", "")
        name = _line_name(sent.get(f"line {row}", ""))
        marks = real_number(sent.get(f"marks {row}", ""), f'The marks for "{name}"', 0, MOST_MARKS)
        if name != old_name and name in lines:
            raise InputError(f'Two lines are called "{name}". Rename one.')
        if name and marks:
            lines[name] = marks
        elif name or (marks and not old_name):
            raise InputError(
                "Give each line that is marked by hand a name and some marks. To drop one, empty its name."
            )
    return lines


# Practice.


def _practice_fields(policy: Policy) -> dict[str, str]:
    is_named = policy.practice_rubric in ("", OF_THE_NIGHT, *NAMED_RUBRICS)
    return {"wanted": field_text(policy.practice), "marks": policy.practice_rubric if is_named else _OWN}


@router.post("/practice")
def practice(league: TheLeague, form: Sent) -> Response:
    changes = form.changes()
    with league.database.transaction():
        policy = league.people.policy
        wanted = is_ticked(changes["wanted"]) if "wanted" in changes else policy.practice
        rubric = policy.practice_rubric
        if "marks" in changes:
            rubric = OF_THE_NIGHT if changes["marks"] == OF_THE_NIGHT else ""
        league.people.set_practice(wanted, rubric)
    return responses.redirect("/organiser/assignment")
