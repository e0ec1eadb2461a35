"""From a roster to the mail merge, through the organiser's pages and with no file written by hand."""

import csv
import html
import io
import re
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from page_forms import form_on
from traces import eventually
from visitors import add_students, always, check_all, enter, play_night

from arena.files import zipped
from arena.league import erasing
from arena.league.submissions.partners import partners_of

ROSTER = """Student ID,Name,Email
007,Ada Lovelace,ada@example.org
010,Bo Chen,bo@example.org
113,Zoë Müller,zoe@example.org
200,Dee Absent,dee@example.org
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Bots (812),Current Score
    Points Possible,,,,,20.00,(read only)
"Lovelace, Ada",51,007,al,A,,0
"Chen, Bo",52,010,bc,A,,0
"Müller, Zoë",53,113,zm,A,,0
"Absent, Dee",54,200,da,A,,0
"Student, Test",55,,t1,A,,0
"""
RULES = "fire melts ice\nice blocks water\nwater douses fire"
RUBRIC = """credit = "threshold"
matches = 2
taking_part = 40
opponents = "constant"
[[opponent]]
bot = "icy.py"
marks = 10
"""


def table_of_marks(organiser):
    assert eventually(lambda: "done" in organiser.get("/nights/1/marks/progress").text)
    return organiser.get("/nights/1/marks")


def marks_on(page):
    return re.findall(r'class="mark"><b>(.*?)<', page.text)


def saved_files(page):
    return [bytes.fromhex(content) for content in re.findall(r'data-save="(\w+)"', page.text)]


@pytest.mark.slow
def test_from_a_roster_to_a_canvas_gradebook_and_a_mail_merge(league, organiser):
    client = organiser.client
    form_on(organiser.post("/students/preview", {"file": ("class.csv", ROSTER)}), "/load").send(client)
    page = organiser.get("/assignment")
    form_on(page, "/night").send(client, {"rounds": "100"}, {"rules": ("elements.txt", RULES)})
    files = [("files", ("mine.toml", RUBRIC)), ("files", ("icy.py", always("ice")))]
    form_on(page, "/rubric").send(client, {"late_penalty": "10", "line 0": "Report", "marks 0": "20"}, files)
    # `constant` throws fire, which water beats. So water earns 40 + 30, and fire 40 + 10.
    for student, gesture in ((1, "water"), (2, "fire"), (3, "water")):
        league.commands.submit(student, "bot.py", always(gesture).encode())
    check_all(league)
    play_night(league)

    page = table_of_marks(organiser)
    assert marks_on(page) == ["held", "held", "held", "\N{EN DASH}"]
    assert page.text.count("May be a copy") == 2
    assert not re.search(r"\s--[a-z]", page.text)
    older = form_on(page, "/marks")
    form_on(page, "/marks").send(client, {"1 by-hand Report": "15", "2 team": "Red", "4 team": "red"})
    form_on(page, "/marks").send(client, {f"{student} by-hand Report": "0" for student in (2, 3, 4)})
    older.send(client, {"3 late": "yes", "3 adjust": "5", "3 note": "=Well done"})
    assert marks_on(table_of_marks(organiser)) == ["85", "50", "50", "65"]

    grades = form_on(page, "/grades")
    book, pages = saved_files(grades.send(client, {"column": "Bots"}, {"gradebook": ("canvas.csv", CANVAS)}))
    before, after = (list(csv.reader(io.StringIO(text))) for text in (CANVAS, book.decode()))
    # Canvas wants its own first five columns, its headings and its points row back unchanged, and plain numbers.
    assert [row[:5] + row[6:] for row in after] == [row[:5] + row[6:] for row in before]
    assert [row[5] for row in after] == ["Bots (812)", "20.00", "17", "10", "13", "10", ""]

    for content in (pages, organiser.get("/nights/1/feedback.zip").content):
        archive = zipfile.ZipFile(io.BytesIO(content))
        merge = list(csv.DictReader(io.StringIO(archive.read("mail-merge.csv").decode("utf-8-sig"))))
        assert sorted(row["email"] for row in merge) == [f"{name}@example.org" for name in ("ada", "bo", "dee", "zoe")]
        assert all(row["name"] in html.unescape(archive.read(row["file"]).decode()) for row in merge)

    # The same form again, after an ID has been corrected, gives new grades.
    by_id = {"gradebook": ("book.csv", "ID\n010\n900\n")}
    assert saved_files(grades.send(client, {"column": "Bots"}, by_id))[0] == b"ID,Bots\n010,50\n900,\n"
    organiser.fill_in("/students/1", "/students/1", name="Ada Lovelace", student_id="900")
    assert saved_files(grades.send(client, {"column": "Bots"}, by_id))[0] == b"ID,Bots\n010,50\n900,85\n"


@pytest.mark.parametrize(
    ("changes", "files", "message"),
    [
        ({"line 0": "Report"}, {}, "a name and some marks"),
        ({"line 0": "Report", "marks 0": "60"}, {}, "must leave some of the opponents' 60 marks"),
        ({"line 0": "Note", "marks 0": "5"}, {}, 'can\'t be called "Note"'),
        ({"late_penalty": "101"}, {}, "The late penalty should be a number from 0 to 100"),
        ({}, {"files": ("r.toml", RUBRIC)}, 'the opponent "icy"'),
        ({}, {"files": ("r.toml", 'reference = "../../league.db"')}, "Name each file without a folder"),
        ({}, {"files": ("bot.py", "x = 1")}, "Choose one rubric"),
    ],
)
def test_a_mistaken_rubric_is_refused_and_changes_nothing(league, organiser, changes, files, message):
    before = league.nights.current()
    answer = form_on(organiser.get("/assignment"), "/rubric").send(organiser.client, changes, files or None)
    assert (message in html.unescape(answer.text), league.nights.current()) == (True, before)


def test_an_uploaded_game_stays_through_other_edits_and_later_nights(league, organiser):
    form = form_on(organiser.get("/assignment"), "/night")
    refusal = form.send(organiser.client, files={"rules": ("elements.txt", "fire melts")})
    assert (refusal.status_code, "arena-" in refusal.text) == (400, False)
    form.send(organiser.client, files={"rules": ("elements.txt", RULES)})
    form_on(organiser.get("/assignment"), "/night").send(organiser.client, {"noise": "0.1"})
    league.database.rows("UPDATE nights SET state = 'finished'")
    league.commands.open_next(carry_over=False)
    game = league.nights.current().settings.without_students().events[0].rules.game
    assert (game.moves, game.noise) == (("fire", "ice", "water"), 0.1)


@pytest.fixture
def marked(league, organiser):
    """Paper earns 100 and rock 40. Being late costs 10."""
    enter(league, Ada="paper", Bo="rock", Cy="paper")
    add_students(league, [("004", "Di")])
    rubric = 'credit = "threshold"\nmatches = 9\nopponents = "constant"\nlate_penalty = 10'
    organiser.fill_in("/assignment", "/rubric", files={"files": ("r.toml", rubric)})
    play_night(league)
    return league


def type_in(organiser, **cells):
    changes = {name.removeprefix("_").replace("_", " "): text for name, text in cells.items()}
    return form_on(table_of_marks(organiser), "/marks").send(organiser.client, changes)


def fill(organiser, book):
    form = form_on(table_of_marks(organiser), "/grades")
    return form.send(organiser.client, {"column": "Grade"}, {"gradebook": ("book.csv", book)})


@pytest.mark.slow
def test_a_refused_cell_costs_no_other_and_the_command_gives_the_tables_marks(marked, organiser, command, write):
    answer = type_in(organiser, _1_adjust="-5", _2_grade="many", _3_grade="50", _3_adjust="1", _4_team="x", _1_team="x")
    assert (answer.status_code, "All the other cells were saved" in answer.text) == (400, True)
    assert marks_on(table_of_marks(organiser)) == ["95", "40", "101", "100"]

    files = ["--gradebook", write("book.csv", "ID\n001\n002\n003\n004\n"), "--column", "Grade", "--jobs", 1]
    done = command("grades", "data", *files, "--out", "out.csv", "--overrides", write("o.csv", "ID,adjust\n002,2"))
    assert (done.returncode, Path("out.csv").read_text()) == (0, "ID,Grade\n001,95\n002,42\n003,101\n004,100\n")
    marked.commands.remove(4)
    assert marks_on(table_of_marks(organiser)) == ["95", "42", "101", "100"]


@pytest.mark.slow
def test_a_worksheet_that_says_late_gets_the_tables_marks_and_swapped_rows_are_asked_about(marked, organiser):
    type_in(organiser, _1_late="waived", _3_late="yes")
    late = "Submitted for grading - 2 days late"
    rows = f"Participant 1,Ada,{late},{{}}\nParticipant 2,Cy,{late},{{}}\nParticipant 3,Bo,{late},{{}}\n"
    book = "Identifier,Full name,Status,Grade\n" + rows
    page = fill(organiser, book.format("", "", ""))
    assert (saved_files(page)[0].decode(), "2 marks held" in page.text) == (book.format(100, "", ""), True)
    assert "the mail merge has no email address" not in page.text
    form = form_on(page, "/rows")
    assert [form.fields[f"row {at}"] for at in range(3)] == ["1", "", ""]
    page = form.send(organiser.client, {"row 0": "leave", "row 1": "3", "row 2": "2"})
    for again in (page, fill(organiser, book.format("", "", ""))):
        assert saved_files(again)[0].decode() == book.format("", 90, 40)


@pytest.mark.slow
def test_a_row_that_is_pointed_elsewhere_is_named_and_destroys_nothing_that_was_typed(
    marked, organiser, command, write
):
    type_in(organiser, _2_adjust="1")
    book = "ID,Name,Grade\n001,Ada,\n002,Bo,\n"
    files = ["--gradebook", write("book.csv", book), "--overrides", write("o.csv", "ID,adjust\n001,-2")]
    command("grades", "data", *files, "--column", "Grade", "--out", "out.csv", "--jobs", 1)
    page = form_on(fill(organiser, book), "/rows").send(organiser.client, {"row 0": "2", "row 1": "1"})
    assert "gets the mark of Bo (002), as you chose" in page.text
    assert "give them different values for the adjust" in page.text
    form_on(page, "/rows").send(organiser.client, {"row 0": "1", "row 1": "2"})
    assert marks_on(table_of_marks(organiser))[:2] == ["98", "41"]


@pytest.mark.slow
def test_an_older_tab_does_not_overwrite_a_cell(marked, organiser):
    older = form_on(table_of_marks(organiser), "/marks")
    type_in(organiser, _2_adjust="1")
    answer = older.send(organiser.client, {"2 adjust": "2", "1 adjust": "-1"})
    assert (answer.status_code, marks_on(table_of_marks(organiser))[:2]) == (400, ["99", "41"])


@pytest.mark.slow
def test_a_partner_keeps_the_bot_on_the_next_night_and_when_the_other_is_erased(league, organiser):
    metadata = "submission_1:\n  :submitters:\n  - :name: Zoe Orn\n    :sid: S7\n  - :name: Pat Park\n    :sid: S8\n"
    files = {
        "submission_metadata.yml": metadata,
        "submission_1/bot.py": always("paper"),
        "submission_2/bot.py": always("rock"),
    }
    page = organiser.load_download(zipped({name: text.encode() for name, text in files.items()}))
    zoe, pat, _ = sorted(league.people.students(), key=lambda student: student.number)
    assert (zoe.name, pat.name) == ("Zoe Orn", "Pat Park")
    assert "counts for you too" in organiser.client.get(re.findall(r"/s/\w+", page.text)[1]).text
    check_all(league)
    play_night(league)
    league.commands.open_next(carry_over=True)
    assert [each.name for each in partners_of(league.database, pat.number, 2)] == ["Zoe Orn"]
    league.commands.undo_next()
    assert partners_of(league.database, pat.number, 2) == []
    league.commands.begin_erasing([zoe.number])
    erasing.finish(league.database)
    assert [league.versions.content(each) for each in league.versions.of(pat.number)] == [always("paper").encode()]


def test_boxes_that_are_off_are_shown_unticked(league, organiser):
    organiser.fill_in("/assignment", "/practice", wanted=None)
    assert 'name="wanted" value="true">' in organiser.get("/assignment").text
    assert 'name="pseudonyms" value="true">' in organiser.get("/settings").text


def test_a_new_student_is_not_known_by_an_id_that_is_another_students(league, organiser):
    organiser.load_roster("ID,Name\n1003,Cy Chen\n")
    organiser.load_roster("ID,Name\n1003,New Nina\n", answers={0: "new"})
    assert [student.name for student in league.people.students() if "1003" in student.all_ids] == ["Cy Chen"]


@pytest.mark.slow
def test_marks_follow_a_line_that_is_renamed(marked, organiser):
    organiser.fill_in("/assignment", "/rubric", **{"line 0": "Report", "marks 0": "20"})
    form_on(table_of_marks(organiser), "/marks").send(organiser.client, {"1 by-hand Report": "7"})
    organiser.fill_in("/assignment", "/rubric", **{"line 0": "Essay"})
    page = table_of_marks(organiser)
    assert (form_on(page, "/marks").fields["1 by-hand Essay"], "87" in marks_on(page)) == ("7", True)


@pytest.mark.parametrize("game", ["penney", "secret-coin"])
def test_the_puzzles_are_refused_at_once_for_a_game_that_they_do_not_play(league, organiser, game):
    organiser.choose(game=game)
    assert "only with blind calls" in organiser.fill_in("/assignment", "/rubric", choice="puzzles").text
    organiser.choose(game="rps")
    assert organiser.fill_in("/assignment", "/rubric", choice="puzzles").status_code == 303
    league.database.rows("UPDATE nights SET state = 'finished'")
    league.commands.open_next(carry_over=False)
    assert "only with blind calls" in organiser.choose(game=game).text
    assert league.nights.current().settings.values.game == "rps"


def test_a_deadline_long_past_and_an_extension_before_the_deadline_are_refused(league, organiser, clock):
    add_students(league, [("1", "Ada")])
    now = datetime.fromtimestamp(clock.now())
    last_year, tomorrow, later = (f"{now + timedelta(days):%Y-%m-%dT%H:%M}" for days in (-364, 1, 9))
    assert "days ago" in organiser.fill_in("", "/night", deadline=last_year).text
    organiser.fill_in("", "/night", deadline=later)
    assert "must be after" in organiser.fill_in("/students/1", "/deadline", deadline=tomorrow).text
    assert (league.nights.current().extensions, f" {later[:4]}, " in organiser.get("/status").text) == ({}, True)


def test_a_files_deadline_is_its_first_nights_and_can_be_changed_only_there(league, organiser, write):
    for day in (2, 9):
        league.commands.begin(Path(write("night.toml", f'game = "rps"\ndeadline = 2031-03-0{day}T17:00:00')))
        assert f"0{day} Mar 2031, 17:00" in organiser.get("/status").text
    assert "Change it there" in organiser.fill_in("", "/night", deadline="2031-04-01T09:00").text
    league.database.rows("UPDATE nights SET state = 'finished'")
    league.commands.open_next(carry_over=False)
    assert league.nights.current().deadline is None
