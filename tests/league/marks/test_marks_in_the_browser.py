"""From a roster to the mail merge, through the organiser's pages and with no file written by hand."""

import csv
import html
import io
import re
import zipfile

import pytest
from page_forms import form_on
from traces import eventually
from visitors import always, check_all, play_night

from arena.league.marks.entered import Entered
from arena.league.marks.set_in_the_browser import choices_left_out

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
RUBRIC = 'matches = 2\ntaking_part = 40\nopponents = "constant"\n[[opponent]]\nbot = "icy.py"\nmarks = 10'


def table_of_marks(organiser):
    assert eventually(lambda: "done" in organiser.get("/nights/1/marks/progress").text)
    return organiser.get("/nights/1/marks")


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
    assert re.findall(r'class="mark"><b>(.*?)<', page.text) == ["70", "50", "\N{EN DASH}", "70"]
    assert page.text.count("May be a copy") == 2
    assert not re.search(r"\s--[a-z]", page.text)
    older = form_on(page, "/marks")
    form_on(page, "/marks").send(client, {"1 by-hand Report": "15", "2 team": "Red", "4 team": "red"})
    older.send(client, {"3 late": "true", "3 adjust": "5", "3 note": "=Well done"})
    assert re.findall(r'class="mark"><b>(.*?)<', table_of_marks(organiser).text) == ["85", "50", "50", "65"]

    grades = form_on(page, "/grades")
    book, pages = saved_files(grades.send(client, {"column": "Bots"}, {"gradebook": ("canvas.csv", CANVAS)}))
    before, after = (list(csv.reader(io.StringIO(text))) for text in (CANVAS, book.decode()))
    # Canvas wants its own first five columns, its headings and its points row back unchanged, and plain numbers.
    assert [row[:5] + row[6:] for row in after] == [row[:5] + row[6:] for row in before]
    assert [row[5] for row in after] == ["Bots (812)", "20.00", "17", "10", "13", "10", ""]

    for zipped in (pages, organiser.get("/nights/1/feedback.zip").content):
        archive = zipfile.ZipFile(io.BytesIO(zipped))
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


def test_grading_a_night_from_the_command_line_says_that_the_pages_entries_are_left_out(league):
    folder = league.nights.current().folder
    assert list(choices_left_out(folder)) == []
    league.entered_marks.set(1, 1, Entered(team="Red"))
    assert "table of marks" in next(choices_left_out(folder)).text
