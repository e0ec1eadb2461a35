"""Each platform's download with its own gradebook. Nothing is played: paper earns 100, and rock 40."""

import pytest
from grading_calls import by_id, held, mark_without_playing

from arena.errors import InputError
from arena.grading.rubric import Rubric

PAPER, ROCK = (f"def move(view):\n    return '{gesture}'\n" for gesture in ("paper", "rock"))
BRIGHTSPACE = "OrgDefinedId,Username,Last Name,First Name,League Points Grade <Numeric MaxPoints:20 Weight:5>,"
BRIGHTSPACE += "End-of-Line Indicator\r\n"


def grades(files, book, **options):
    return mark_without_playing(files, book, Rubric(), **options)


def warnings(graded):
    return [note.text for note in graded.notes if note.is_warning]


@pytest.mark.parametrize(
    ("heading", "grade"),
    [
        ("League [Total Pts: 10] |123", 10),
        ("League [Total Pts: 2,000 Score] |123", 2000),
        ("League [Total Pts: 12.5 Score]", 12.5),
        ("League [Totaal aantal punten: 7,5 Score] |123", 7.5),
    ],
)
def test_blackboards_heading_gives_the_maximum(heading, grade):
    book = f'"Last Name"\t"Username"\t"{heading}"\n"One"\t"s1"\t\n'.encode("utf-16")
    graded = grades({"s1.py": PAPER}, book, column="League")
    assert (by_id(graded), graded.heading, warnings(graded)) == ({"s1": grade}, heading, [])


def test_a_blackboard_total_is_refused_and_a_column_of_letters_is_warned_of():
    book = "Username,Total [Total Pts: up to 90 Score] |1,League [Total Pts: 9 Letter] |2\ns1,,\n"
    with pytest.raises(InputError, match="read-only"):
        grades({"s1.py": PAPER}, book, column="Total")
    assert 'shows "League" as Letter' in warnings(grades({"s1.py": PAPER}, book, column="League"))[0]


@pytest.mark.parametrize("column", ["League", "Grade"])
def test_brightspaces_ids_match_without_their_hash_and_its_heading_gives_the_maximum(column):
    book = BRIGHTSPACE + "#1001,#s1,One,A,{},#\r\n#1002,#s2,Two,B,{},#\r\n"
    overrides = "Username,adjust\n#s1,-1\ns2,1"
    graded = grades({"s1.py": PAPER, "s2.py": ROCK}, book.format("", ""), column=column, overrides=overrides)
    assert graded.content.decode() == book.format(19, 9)


def test_a_retyped_brightspace_heading_still_gives_the_maximum():
    book = "Username,League points grade <Numeric Max Points: 20>,End Of Line Indicator\n#s1,,#\n"
    assert by_id(grades({"s1.py": PAPER}, book, column="League")) == {"s1": 20}


def test_a_hash_does_not_apply_an_override_to_any_other_gradebook():
    graded = grades({"a.py": ROCK, "b.py": ROCK}, "ID\na\nb", overrides="ID,grade\n#a,1\nb,2")
    assert (by_id(graded), "line 2" in warnings(graded)[0]) == ({"a": 40, "b": 2}, True)


def test_a_new_brightspace_column_goes_before_the_end_of_the_line():
    graded = grades({"s1.py": ROCK}, "Username,End-of-Line Indicator\n#s1,#\n#s2,#\n", column="Bots")
    assert graded.content.decode() == (
        "Username,Bots Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator\n#s1,40,#\n#s2,,#\n"
    )


def from_brightspace(people):
    return {f"{number}-900 - {name} - Mar 2, 2026 905 AM/bot.py": bot for (number, name), bot in people.items()}


def test_brightspaces_download_is_joined_only_on_names_that_are_unique_on_both_sides():
    files = from_brightspace(
        {(2, "Zoë ONeil"): PAPER, (11, "Bo Li"): ROCK, (12, "Cy Wu"): ROCK, (13, "Cy Wu"): PAPER, (14, "Di Xu"): ""}
    )
    names = ["O'Neil,ZOË", "Li,Bo", "Li,Bo", "Wu,Cy", "Xu,Di"]
    book = BRIGHTSPACE + "".join(f"#{n},#s{n},{name},,#\r\n" for n, name in enumerate(names, 1))
    graded = grades(files, book)
    assert by_id(graded) == {"1": 20, "5": 0}
    assert (held(graded).keys(), graded.missing, graded.unmatched) == ({"2", "3", "4"}, (), ())
    answers = "OrgDefinedId,submission\n2,none\n3,Bo Li\n4,13"
    assert by_id(grades(files, book, overrides=answers)) == {"1": 20, "3": 8, "4": 20, "5": 0}


def test_namesakes_from_brightspace_are_told_apart_by_a_column_of_their_numbers():
    files = from_brightspace({(11, "Bo Li"): ROCK, (12, "Bo Li"): PAPER, (13, "Cy"): ROCK})
    graded = grades(files | {"d.py": PAPER}, "Username,Name,ID\na,Bo Li,12\nb,Bo Li,11\nc,Cy,\nd,Di,\n")
    assert by_id(graded) == {"a": 100, "b": 40, "c": 40, "d": 100}


def test_a_brightspace_gradebook_without_names_is_refused_for_its_download():
    with pytest.raises(InputError, match="with its Last Name and First Name"):
        grades(from_brightspace({(11, "Bo Li"): ROCK}), "OrgDefinedId,End-of-Line Indicator\n#11,#\n")


def classroom(*usernames):
    rows = "".join(f"Student {letter},{username},,\n" for letter, username in zip("ABCDE", usernames, strict=False))
    return "identifier,github_username,github_id,name\n" + rows


def test_clones_go_to_whole_usernames_even_where_one_ends_in_another():
    files = {"rps-bot-login-one/bot.py": PAPER, "rps-bot-Two/a.py": ROCK, "rps-bot-x-two/a.py": "\n" + PAPER}
    files |= {"rps-bot-cy/a.py": ROCK, "rps-bot-cy/b.py": PAPER}
    graded = grades(files, classroom("one", "Login-One", "two", "", "cy"))
    assert by_id(graded) == {"Student B": 100, "Student C": 40, "Student E": 100}
    assert (graded.missing, graded.unmatched) == (("Student A", "Student D"), ("rps-bot-x-two",))


def test_a_lone_clone_is_matched_unless_it_could_be_either_of_two_students():
    files = {"rps-login-one/bot.py": PAPER}
    assert by_id(grades(files, classroom("login-one", "two"))) == {"Student A": 100}
    with pytest.raises(InputError, match='"rps-ID" and if they are "rps-login-ID"'):
        grades(files, classroom("login-one", "one"))


def test_a_groups_clone_counts_for_its_members():
    book = "identifier,github_username,group_name\n1,a,Red Fox\n2,b,Red Fox\n3,c,blue\n"
    assert by_id(grades({"rps-red-fox/a.py": PAPER, "rps-blue/a.py": ROCK}, book)) == {"1": 100, "2": 100, "3": 40}


def test_classrooms_grades_give_the_maximum():
    book = "github_username,roster_identifier,points_awarded,points_available\na,Ada L,0,5\nb,,0,5\n"
    graded = grades({"rps-a/a.py": PAPER, "rps-b/a.py": ROCK}, book, column="points_awarded")
    assert by_id(graded) == {"a": 5, "b": 2}


def with_status(status, heading="Status", late_penalty=10, **options):
    book = f'Identifier,Full name,{heading},Grade,Maximum Grade\nParticipant 1,Ada,"{status}",,100\n'
    files = {"Ada_1_assignsubmission_file/a.py": PAPER}
    return mark_without_playing(files, book, Rubric(late_penalty=late_penalty), **options)


@pytest.mark.parametrize(
    ("status", "grade"),
    [
        ("Ingestuurd voor beoordeling - 2 dagen laat", 90),
        ("Zur Bewertung abgegeben - 2 Tage später - Bewertet", 90),
        ("Remis pour évaluation - En retard de 2 jours", 90),
        ("Submetido para avaliação - '2 dias' atrasado", 90),
        ("Not verilmesi için gönderildi - 2 gün sonrası", 90),  # noqa: RUF001
        ("已提交 - 2天之后", 90),
        ("Ingestuurd voor beoordeling", 100),
        ("Submitted for grading - Graded -  - ", 100),
        ("Submitted for grading - Extension granted until: Monday, 2 March 2026, 9:00 AM", 100),
    ],
)
@pytest.mark.parametrize("heading", ["Status", "Durum"])
def test_moodles_lateness_is_read_in_many_languages(status, heading, grade):
    graded = with_status(status, heading)
    assert (by_id(graded), warnings(graded)) == ({"1": grade}, [])


@pytest.mark.parametrize("status", ["Lähetetty - 2 päivää myöhässä", "Submitted for grading - 2 days over", "Hm"])
def test_a_status_that_is_not_understood_holds_the_mark_while_it_could_matter(status):
    assert f'"{status}" is not understood' in held(with_status(status))["1"]
    assert by_id(with_status(status, overrides="ID,late\n1,no")) == {"1": 100}
    assert by_id(with_status(status, overrides="ID,late\n1,yes")) == {"1": 90}
    assert by_id(with_status(status, late_penalty=0)) == {"1": 100}


@pytest.mark.parametrize("heading", ["Status", "Durum"])
def test_an_anonymous_worksheet_names_its_students_by_participant(heading):
    files = {f"Participant_{n}_assignsubmission_file/a.py": bot for n, bot in ((11, PAPER), (12, ROCK))}
    book = f"Identifier,{heading},Grade\nParticipant 11,Submitted -  - ,\nParticipant 12,Submitted - 2 days late - ,\n"
    graded = mark_without_playing(files, book, Rubric(late_penalty=10))
    assert [(mark.person.name, mark.grade) for mark in graded.marks] == [
        ("Participant 11", 100),
        ("Participant 12", 30),
    ]
    assert warnings(graded) == []


@pytest.mark.parametrize(("bot", "ending"), [(ROCK, "the file."), (PAPER, "It would skip Ada (1).")])
def test_full_marks_above_moodles_maximum_are_warned_of(bot, ending):
    book = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ada,,100\n"
    (warning,) = warnings(grades({"Ada_1_assignsubmission_file/a.py": bot}, book, out_of=120))
    assert warning.startswith("Moodle skips any grade above its maximum, which is 100")
    assert warning.endswith(ending)


def test_the_rows_left_out_of_the_gradebook_teams_and_overrides_are_all_named():
    lists = {"teams": "ID,Team\na,1\nCount,1", "overrides": "ID,note\na,Good\nsee me"}
    graded = grades({"a.py": ROCK}, "ID,Quiz\na,1\nAverage,1", **lists)
    named = [note.text.partition(":")[0] for note in graded.notes if "left out 1 row" in note.text]
    assert named == ["book.csv", "overrides.csv", "teams.csv"]


NUMBERED = BRIGHTSPACE + "#N0100001,#a1,Ames,Ada,,#\r\n#N0100002,#b2,Bell,Bo,,#\r\n"


@pytest.mark.parametrize(
    "layout",
    [
        "{user}-500 - {id} - {name}- {day} March, 2026 931 AM - bot.py",
        "{user}-500_{id}_{name}_{day} March, 2026 931 AM_bot.py",
        "{user}-500_{name}_{id}_Mar {day}, 2026 931 AM/bot.py",
        "{user}-500_{name}_Mar {day}, 2026 931 AM_bot.py",
    ],
)
def test_brightspaces_download_is_read_as_other_sites_name_it_and_the_resubmission_plays(layout):
    ada = {"user": 11, "id": "N0100001", "name": "Ada Ames"}
    bo = {"user": 12, "id": "N0100002", "name": "Bo Bell"}
    files = {layout.format(**who, day=day): bot for who, day, bot in ((ada, 9, ROCK), (ada, 10, PAPER), (bo, 9, ROCK))}
    assert by_id(grades(files, NUMBERED, column="League")) == {"N0100001": 20, "N0100002": 8}


@pytest.mark.parametrize(
    "names",
    [
        ("hw3_N0100001_bot.py", "hw3_n0100002_bot.py"),
        ("Ames, Ada King (N0100001)/bot.py", "Bell, Bo (N0100002)/bot.py"),
        ("N0100001-first try.py", "N0100002-bot.py"),
        ("2026 a1.py", "2026 b2.py"),
    ],
)
def test_an_id_in_the_same_place_of_each_name_finds_its_student(names):
    files = dict(zip(names, (PAPER, ROCK), strict=True))
    assert by_id(grades(files, NUMBERED, column="League")) == {"N0100001": 20, "N0100002": 8}


def test_an_id_in_a_name_is_not_believed_beside_a_classmates_name_or_in_two_submissions():
    crossed = {"Bo Bell N0100001.py": PAPER, "Ada Ames N0100002.py": ROCK}
    assert held(grades(crossed, NUMBERED, column="League")).keys() == {"N0100001", "N0100002"}
    twice = {"N0100001 monday.py": PAPER, "N0100001 friday.py": ROCK, "N0100002 monday.py": ROCK}
    graded = grades(twice, NUMBERED, column="League")
    assert (by_id(graded), held(graded).keys()) == ({"N0100002": 8}, {"N0100001"})


def test_each_member_of_a_blackboard_group_gets_its_grade():
    files = {}
    for group, bot in (("Group 1", PAPER), ("Group 2", ROCK)):
        start = f"Bots_{group}_attempt_2026-03-02-10-00-00"
        files |= {f"{start}.txt": f"Name: {group} ({group})\n", f"{start}_bot.py": bot}
    book = "Last Name,Username,Bot [Total Pts: 10 Score] |1\nAmes,a1,\nBell,b2,\nCole,c3,\n"
    graded = grades(files, book, column="Bot", teams="Username,Group\na1,Group 1\nb2,group 1\nc3,2")
    assert (by_id(graded), graded.unmatched) == ({"a1": 10, "b2": 10, "c3": 4}, ())


def test_a_canvas_groups_file_has_the_groups_name_and_one_members_id():
    files = {"redfox_1_1_bot.py": PAPER, "colecy_3_2_bot.py": ROCK}
    graded = grades(files, "ID,Name\n1,Ada Ames\n2,Bo Bell\n3,Cy Cole", teams="ID,Team\n1,Red Fox\n2,Red Fox")
    assert by_id(graded) == {"1": 100, "2": 100, "3": 40}


CLASSROOM_50 = (
    "username,first_name,last_name,email,section,github_id\nAda-L,Ada,Ames,,,2\nbo,Bo,Bell,,,1\ncy,Cy,Cole,,,3\n"
)


def test_classroom_50s_clones_go_to_their_usernames():
    files = {"cs-1-bots-ada-l/bot.py": PAPER, "cs-1-bots-bo/bot.py": ROCK}
    assert by_id(grades(files, CLASSROOM_50)) == {"Ada-L": 100, "bo": 40}


@pytest.mark.parametrize("team", ["{}", "group-{}", "Group {}"])
def test_classroom_50s_groups_go_to_their_members_and_their_numbers_are_nobodys_ids(team):
    files = {"cs-bots-group-1/bot.py": PAPER, "cs-bots-group-2/bot.py": ROCK}
    teams = f"username,team\nada-l,{team.format(1)}\nbo,{team.format(2)}\ncy,{team.format(1)}"
    assert by_id(grades(files, CLASSROOM_50, teams=teams)) == {"Ada-L": 100, "bo": 40, "cy": 100}
    with pytest.raises(InputError, match="--teams"):
        grades(files, "ID\n1\n2")


def test_moodles_box_for_newer_records_and_its_locked_rows_are_named():
    book = "Identifier,Full name,Grade,Maximum Grade,Grade can be changed\nParticipant 1,Ada,,100,No\n"
    graded = grades({"Ada_1_assignsubmission_file/a.py": PAPER}, book)
    assert any("modified more recently" in note.text for note in graded.notes)
    assert warnings(graded) == ["Moodle will skip the grades that are locked or overridden in its gradebook: Ada (1)."]
