"""Each platform's download with its own gradebook. Nothing is played: paper earns 100, and rock 40."""

import pytest
from grading_calls import mark_without_playing

from arena.errors import InputError
from arena.grading.rubric import Rubric

PAPER, ROCK = (f"def move(view):\n    return '{gesture}'\n" for gesture in ("paper", "rock"))
BRIGHTSPACE = "OrgDefinedId,Username,Last Name,First Name,League Points Grade <Numeric MaxPoints:20 Weight:5>,"
BRIGHTSPACE += "End-of-Line Indicator\r\n"


def grades(files, book, **options):
    return mark_without_playing(files, book, Rubric(), **options)


def by_id(graded):
    return {mark.student_id: mark.grade for mark in graded.marks}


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
    assert (len(graded.missing), len(graded.unmatched)) == (3, 3)
    assert "two students have the name: Bo Li (11), Cy Wu (12), Cy Wu (13);" in warnings(graded)[0]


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
    with pytest.raises(InputError, match='if the assignment is "rps" and if it is "rps-login"'):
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
def test_a_status_that_is_not_understood_is_warned_of_while_it_could_matter(status):
    (warning,) = warnings(with_status(status))
    assert warning.endswith(f'Ada (1) "{status}"')
    assert warnings(with_status(status, overrides="ID,late\n1,no")) == []
    assert warnings(with_status(status, late_penalty=0)) == []


@pytest.mark.parametrize("heading", ["Status", "Durum"])
def test_an_anonymous_worksheet_names_its_students_by_participant(heading):
    files = {f"Participant_{n}_assignsubmission_file/a.py": PAPER for n in (11, 12)}
    book = f"Identifier,{heading},Grade\nParticipant 11,Submitted -  - ,\nParticipant 12,Submitted - 2 days late - ,\n"
    graded = mark_without_playing(files, book, Rubric(late_penalty=10))
    assert [(mark.name, mark.grade) for mark in graded.marks] == [("Participant 11", 100), ("Participant 12", 90)]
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
    assert named == ["book.csv", "teams.csv", "overrides.csv"]
