"""The organiser's edits: rosters, names, and forms from older tabs."""

import html

import pytest
from page_forms import form_on
from visitors import add_students, enter, play_night

import arena
from arena.league.nights.store import State

REGISTRAR = "Student ID,Name,Email\n007,Ada Lovelace,ada@example.org\n010,Bo Chen,bo@example.org\n"
CANVAS = "Student,ID,SIS User ID,SIS Login ID\n"


def load(organiser, roster, answers=()):
    """Give the preview's text."""
    before = organiser.client.app.state.league.people.everyone()
    preview = organiser.post("/students/preview", {"file": ("class.csv", roster)})
    assert organiser.client.app.state.league.people.everyone() == before
    assert form_on(preview, "/load").send(organiser.client, answers).status_code == 200
    return html.unescape(preview.text)


def roll(league):
    return [(student.bot, student.student_id) for student in league.people.students()]


@pytest.mark.parametrize(
    ("second", "newcomer"),
    [
        (REGISTRAR + ",Cy Young,cy@example.org\n", ("Cy Young", "")),
        (CANVAS + '"Lovelace, Ada",10,007,al\n"Chen, Bo",7,010,bc\nCy Young,8,113,cy\n', ("Cy Young", "113")),
        ("Student ID,Name\n7,Ada Lovelace\n10,Bo Chen\n113,Cy Young\n", ("Cy Young", "113")),
        ("Email,Name\nADA@example.org,A. Lovelace\ncy@example.org,Cy Young\n", ("Cy Young", "cy@example.org")),
    ],
    ids=["no ID", "Canvas's IDs are others' own", "lost zeros", "only addresses"],
)
def test_a_second_roster_adds_only_its_newcomers_however_often_it_is_loaded(league, organiser, second, newcomer):
    load(organiser, REGISTRAR)
    assert "1 student will be added" in load(organiser, second)
    for again in (second, REGISTRAR):
        load(organiser, again)
        assert roll(league) == [("Ada Lovelace", "007"), ("Bo Chen", "010"), newcomer]


def test_a_student_who_had_no_id_gains_it(league, organiser):
    for row in (",Cy Young,cy@example.org\n", "113,Cy Young,cy@example.org\n"):
        load(organiser, REGISTRAR)
        load(organiser, REGISTRAR + row)
    assert roll(league)[2:] == [("Cy Young", "113")]


def test_a_roster_with_only_names_in_common_is_asked_about_once(league, organiser):
    load(organiser, REGISTRAR)
    second = CANVAS + '"Lovelace, Ada",51,,al\n"Chen, Bo",52,,bc\n'
    assert "has a name that fits, and no ID in common" in load(organiser, second, {"row 0": "1", "row 1": "2"})
    assert "Who are these?" not in load(organiser, second)
    assert roll(league) == [("Ada Lovelace", "007"), ("Bo Chen", "010")]


def test_a_namesake_is_asked_about_with_no_answer_preset(league, organiser):
    load(organiser, REGISTRAR)
    with_a_namesake = "Student ID,Name\n010,Bo Chen\n555,Ada Lovelace\n"
    unanswered = organiser.load_roster(with_a_namesake)
    assert (unanswered.status_code, "leave them out: Ada Lovelace (555)" in unanswered.text) == (400, True)
    assert "Left out 1 student: Ada" in organiser.load_roster(with_a_namesake, {1: "leave-out"}).text
    form_on(unanswered, "/load").send(organiser.client, {"row 1": "new"})
    assert roll(league) == [("Ada Lovelace", "007"), ("Ada Lovelace #2", "555"), ("Bo Chen", "010")]


def test_a_list_that_was_numbered_afresh_gives_nobody_a_classmates_address(league, organiser):
    load(organiser, "ID,Name\n1,Ann Ames\n2,Cy Cole\n3,Di Dunn\n")
    names = ["Ann Ames", "Bo Bell", "Cy Cole", "Di Dunn"]
    renumbered = "ID,Name,Email\n" + "".join(f"{n},{name},{name[0]}@x.org\n" for n, name in enumerate(names, 1))
    preview = organiser.post("/students/preview", {"file": ("class.csv", renumbered)})
    form = form_on(preview, "/load")
    assert [form.fields[f"row {at}"] for at in range(4)] == ["1", "", "", ""]
    twice = form.send(organiser.client, {"row 1": "2", "row 2": "2", "row 3": "3"})
    assert "are said to be Cy Cole" in twice.text
    form.send(organiser.client, {"row 1": "new", "row 2": "2", "row 3": "3"})
    assert {s.name: s.email for s in league.people.students()} == {name: f"{name[0]}@x.org" for name in names}


def test_a_removed_student_is_asked_about_and_comes_back_as_herself(league, organiser):
    load(organiser, REGISTRAR)
    organiser.post("/students/1/remove")
    assert "whom you removed" in load(organiser, REGISTRAR, {"row 0": "leave-out"})
    assert roll(league) == [("Bo Chen", "010")]
    load(organiser, REGISTRAR, {"row 0": "1"})
    assert roll(league) == [("Ada Lovelace", "007"), ("Bo Chen", "010")]


def test_removing_a_student_after_the_freeze_takes_her_bot_out_and_says_so(league, organiser):
    enter(league, Ada="paper", Bo="rock")
    league.nights.move((State.OPEN,), State.READY)
    assert "will be taken out of Night 1" in organiser.get("/students/1").text
    organiser.post("/students/1/remove")
    assert league.nights.current().state == State.FREEZING


def test_a_student_who_is_brought_back_after_the_start_is_not_told_that_her_bot_plays(league):
    enter(league, Ada="paper")
    league.commands.remove(1)
    league.nights.move((State.OPEN,), State.READY)
    league.commands.start()
    league.commands.bring_back(1)
    assert league.versions.playing(league.nights.current()) == {}
    league.commands.discard()
    assert list(league.versions.playing(league.nights.current())) == [1]


def test_a_withdrawn_night_comes_back_as_it_was(league, organiser):
    league.nights.move((State.OPEN,), State.FINISHED)
    organiser.step("next")
    organiser.fill_in("", "/night", name="Second", deadline="2031-02-03T18:30")
    organiser.choose(game="rps")
    second = league.nights.current()
    for step in ("undo-next", "discard"):
        organiser.step(step)
    organiser.fill_in("", "/night", name="First")
    organiser.choose(game="penney")
    league.nights.move((State.OPEN,), State.FINISHED)
    organiser.step("next")
    assert league.nights.current() == second


def test_a_form_changes_only_what_its_user_changed_and_only_its_own_night(league, organiser):
    settings = form_on(organiser.get("/settings"), "/policy")
    game = form_on(organiser.get("/assignment"), "/night")
    league.commands.set_policy(pseudonyms=True, best_nights=None)
    game.send(organiser.client, {"game": "rps", "once": None})
    settings.send(organiser.client, {"best_nights": "3"})
    game.send(organiser.client, {"rounds": "77"})
    values = league.nights.current().settings.values
    assert (league.people.policy.pseudonyms, league.people.policy.best_nights) == (True, 3)
    assert (values.game, values.rounds) == ("rps", 77)

    league.nights.move((State.OPEN,), State.FINISHED)
    league.commands.open_next(carry_over=False)
    assert game.send(organiser.client, {"rounds": "5"}).status_code == 409


@pytest.mark.parametrize(
    ("field", "text", "message"),
    [
        ("finalists", "1", "A final needs at least 2 bots"),
        ("rounds", "lots", "Rounds in a match should be a number from 1 to 1,000,000"),
        ("repetitions", "2.5", "Matches for each pair should be a whole number"),
        ("noise", "nan", "Noise should be a number from 0 to 0.99"),
    ],
)
def test_a_mistake_is_explained_in_the_forms_own_words(organiser, field, text, message):
    assert message in form_on(organiser.get("/assignment"), "/night").send(organiser.client, {field: text}).text


@pytest.mark.slow
def test_a_renamed_student_has_one_name_from_the_next_night_and_one_season(site, league, organiser):
    ((_, token), _) = add_students(league, [("", "Ada"), ("", "Bo")])
    for student, gesture in ((1, "paper"), (2, "rock")):
        league.commands.submit(student, "bot.py", f"def move(view):\n    return {gesture!r}".encode())
    play_night(league)
    league.commands.open_next(carry_over=True)
    organiser.fill_in("/students/1", "/students/1", name="Grace")
    play_night(league)
    assert "Grace" in set(arena.load(league.nights.current().folder).standings["bot"])
    for page in ("/projector", "/nights/1", "/season", f"/s/{token}"):
        assert ("Grace" in site.get(page).text, "Ada" in site.get(page).text) == (True, False)
    assert site.get("/season").text.count("Grace") == 1
    assert league.people.add("Ada", "")[0].bot == "Ada #2", "night 1's results have an Ada"


def test_a_mistyped_id_takes_none_of_a_classmates_and_can_be_dropped(league, organiser):
    load(organiser, REGISTRAR)
    load(organiser, CANVAS + "Bo Chen,52,010,bc\n")
    refusal = organiser.fill_in("/students/1", "/students/1", student_id="52")
    assert "Bo Chen is also known by the ID 52" in refusal.text
    for typed in ("070", "007"):
        organiser.fill_in("/students/1", "/students/1", name="Ada Lovelace", student_id=typed)
    assert league.people.student(1).other_ids == ("070",)
    form_on(organiser.get("/students/1"), "/students/1").send(organiser.client, {"also 070": None})
    assert [student.other_ids for student in league.people.students()] == [(), ("52", "bc")]
