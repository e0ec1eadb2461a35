import json

import pytest
from packing import packed

from arena.entrants import starter
from arena.errors import InputError

ROCK, PAPER = (f"def move(view):\n    return {gesture!r}\n" for gesture in ("rock", "paper"))
METADATA = """\
---
submission_9:
  :submitters:
  - :name: Ada King
    :sid: '007'
    :email: ada@example.org
  :created_at: 2025-03-01 10:00:00.000000000 Z
submission_10:
  :submitters:
  - :name: Ada King
    :sid: '007'
submission_11:
  :submitters:
  - :name: Bo Li
    :sid:
    :email: bo@example.org
"""


def students(taken):
    return {name: (entrant.origin.student_id, entrant.origin.late) for name, entrant in taken.entrants.items()}


def test_canvas_keeps_ids_and_lateness(take_class):
    taken = take_class(
        {
            "kingada_101_9001_bot.py": ROCK,
            "libo_LATE_102_9002_my_bot_2_3.py": ROCK,
            "núñezjosé_103_9003_mi bot.py": ROCK,
            "day-lewis--cy_late_104_9004_bot.py": ROCK,
        }
    )
    assert students(taken) == {
        "kingada": ("101", False),
        "libo": ("102", True),
        "núñezjosé": ("103", False),
        "day-lewis--cy": ("104", True),
    }


def test_canvas_anonymous_names_are_told_apart_by_id(take_class):
    taken = take_class({"anon_41_9001_bot.py": ROCK, "LATE_anon_42_9002_bot.py": ROCK})
    assert students(taken) == {"anon_41": ("41", False), "anon_42": ("42", True)}


@pytest.mark.parametrize("later", ["bot.py", "bot-1.py", "another.py"])
def test_canvas_takes_the_latest_upload(take_class, later):
    taken = take_class({"kingada_101_999_bot.py": ROCK, f"kingada_LATE_101_1000_{later}": PAPER})
    assert (taken.source("kingada"), students(taken)) == (PAPER, {"kingada": ("101", True)})


def test_canvas_gives_a_helper_back_its_name_and_only_to_its_owner(take_class):
    bot = "import helpers\n" + ROCK
    taken = take_class({"ada_1_10_bot.py": bot, "ada_1_11_helpers-1.py": "N = 1", "bo_2_12_bot.py": bot})
    assert (taken.files("ada"), taken.files("bo")) == (["bot.py", "helpers.py"], ["bot.py"])


def test_a_student_who_sent_no_code_is_rejected_with_what_they_did_send(take_class):
    taken = take_class({"ada_1_10_bot.py": ROCK, "bo_2_11_essay.pdf": "%PDF", "cy_3_text.html": "<p>"})
    assert taken.reasons.keys() == {"bo", "cy"}
    assert "only essay.pdf" in taken.reasons["bo"]


def test_a_students_own_zip_is_opened_and_a_bad_one_costs_only_them(take_class, zipped):
    good, escaping = zipped({"work/bot.py": PAPER}), zipped({"../bot.py": ROCK})
    taken = take_class({"ada_1_10_a.zip": good, "bo_2_11_b.zip": escaping, "cy_3_12_c.zip": "junk"})
    assert taken.source("ada") == PAPER
    assert "points outside" in taken.reasons["bo"]
    assert "not a zip" in taken.reasons["cy"]


def test_a_name_like_canvass_among_plain_files_is_not_a_student(take_class):
    assert take_class({"markov_2_50_final.py": ROCK, "other.py": PAPER}).entrants.keys() == {
        "markov_2_50_final",
        "other",
    }


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_is_read_in_each_of_its_forms_and_namesakes_are_kept_apart(take_class, joint):
    people = {"Zoë O'Neil_7": ROCK, "Bo Li_8": ROCK, "Bo Li_9": PAPER}
    taken = take_class({f"{who}_assignsubmission_file{joint}bot.py": bot for who, bot in people.items()})
    assert students(taken) == {"Zoë O'Neil": ("7", False), "Bo Li (8)": ("8", False), "Bo Li (9)": ("9", False)}


def test_two_different_bots_from_one_student_are_listed_rather_than_guessed_at(take_class):
    taken = take_class({"Bo_8_assignsubmission_file/a.py": ROCK, "Bo_8_assignsubmission_file/b.py": PAPER})
    assert "several files hold a bot (a.py, b.py)" in taken.reasons["Bo"]


def test_gradescope_names_students_from_its_metadata_and_takes_their_latest(take_class):
    files = {f"export/submission_{n}/bot.py": bot for n, bot in {9: ROCK, 10: PAPER, 11: ROCK, 12: ROCK}.items()}
    taken = take_class(files | {"export/submission_metadata.yml": METADATA})
    assert taken.source("Ada King") == PAPER
    assert students(taken) == {
        "Ada King": ("007", False),
        "Bo Li": ("bo@example.org", False),
        "submission_12": ("12", False),
    }


def test_unreadable_gradescope_metadata_stops_the_intake(take_class):
    with pytest.raises(InputError, match=r"submission_metadata\.yml that can't be read"):
        take_class({"submission_1/bot.py": ROCK, "submission_metadata.yml": "a: [b"})


@pytest.mark.parametrize("other", ["kingada_101_9001_bot.py", "54321_101_9001_bot.py", "ada_101_1_bot.py"])
def test_a_canvas_name_that_is_all_digits_keeps_its_id(take_class, other):
    taken = take_class({other: ROCK, "12345_LATE_102_9002_bot.py": PAPER})
    assert students(taken)["12345"] == ("102", True)


def test_plain_files_named_by_dates_or_numbers_are_not_from_canvas(take_class):
    taken = take_class({"2026_03_01_bot.py": ROCK, "1_2_3_bot.py": PAPER, "4_5_6_bot.py": "\n" + ROCK})
    assert set(students(taken).values()) == {("", False)}


def test_canvas_is_recognised_among_more_strays_than_students(take_class):
    strays = dict.fromkeys(["a.txt", "b.txt", "2026_10_11_notes.txt"], "x")
    taken = take_class({"ada_101_9001_bot.py": ROCK, "bo_102_9002_bot.py": PAPER} | strays)
    assert (students(taken), taken.reasons) == ({"ada": ("101", False), "bo": ("102", False)}, {})


def attempt(username, day, files, name=None, word="attempt"):
    start = f"Bot_league_2_{username}_{word}_2026-03-{day:02}-10-00-00"
    receipt = {f"{start}.txt": f"Name: {name} ({username})\r\nAssignment: Bot_league_2\r\n"} if name else {}
    return receipt | {f"{start}_{file}": text for file, text in files.items()}


@pytest.mark.parametrize("word", ["attempt", "poging"])
def test_blackboard_names_students_from_receipts_and_takes_the_latest_attempt_with_its_helpers(take_class, word):
    files = attempt("a_king", 1, {"first.py": ROCK, "aid.py": "N = 1"}, "Ada (Addy) King", word)
    files |= attempt("a_king", 2, {"my_bot.py": "import aid\n" + PAPER, "aid.py": "N = 2"}, "Ada (Addy) King", word)
    files |= attempt("b_li", 1, {"bot.py": ROCK}, word=word) | attempt("123", 1, {}, "Cy", word)
    taken = take_class(files)
    assert students(taken) == {"Ada (Addy) King": ("a_king", False), "b_li": ("b_li", False)}
    assert dict(taken.entrants["Ada (Addy) King"].program.files)["aid.py"] == b"N = 2"
    assert list(taken.reasons) == ["Cy"]


def test_a_later_blackboard_attempt_with_only_a_report_replaces_no_bot(take_class):
    taken = take_class(attempt("ada", 1, {"bot.py": PAPER}, "Ada") | attempt("ada", 2, {"report.pdf": "%PDF"}, "Ada"))
    assert taken.source("Ada") == PAPER


def test_code_typed_into_blackboards_text_box_is_named(take_class):
    ((receipt, text),) = attempt("ada", 1, {}, "Ada").items()
    taken = take_class({receipt: f"{text}\nSubmission Field:\n{PAPER}"})
    assert "code typed into Blackboard's text box" in taken.reasons["Ada"]


def uploaded(platform, *uploads):
    """Ada's download, after she has sent each dict of files on a day of its own."""
    files = {}
    for day, sent in enumerate(uploads, 1):
        for at, (name, text) in enumerate(sent.items()):
            if platform == "Canvas":
                files[f"Ada_11_{100 * day + at}_{name}"] = text
            elif platform == "Brightspace":
                files[f"7-9 - Ada - May {day}, 2026 905 AM/{name}"] = text
            elif platform == "Blackboard":
                files |= attempt("ada", day, {name: text}, "Ada")
            else:
                files[f"submission_{day}/{name}"] = text
    if platform == "Gradescope":
        entry = "submission_{}:\n  :submitters:\n  - :name: Ada\n    :sid: '7'\n"
        files["submission_metadata.yml"] = "".join(entry.format(day + 1) for day in range(len(uploads)))
    return files


ADDING_UP = ["Canvas", "Brightspace", "Blackboard"]
PAPER_NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": PAPER}]})
WITH_BRAIN = {"bot.py": "import brain\ndef move(view):\n    return brain.pick(view)", "brain.py": "def pick(view): 1"}


@pytest.mark.parametrize("platform", [*ADDING_UP, "Gradescope"])
@pytest.mark.parametrize(
    ("first", "later"),
    [
        ({"bot_final.py": ROCK}, {"bot.py": PAPER}),
        ({"bot_v3.py": ROCK}, {"bot (1).py": PAPER}),
        ({"bot.py": ROCK}, {"bot.ipynb": PAPER_NOTEBOOK}),
        ({"bot.py": ROCK}, {"other.py": "def move(v):\n    return 'paper'\n"}),
        ({"bot.py": ROCK}, {"work.tgz": packed(".tgz", {"bot.py": PAPER})}),
        ({"work.zip": packed(".zip", {"bot_final.py": ROCK})}, {"bot.py": PAPER}),
        ({"work.zip": "damaged"}, {"bot.py": PAPER}),
        ({"bot.py": ROCK}, {"bot.py": PAPER, "bot_old.py": ROCK + "#"}),
    ],
)
def test_the_later_upload_plays_whatever_the_files_are_called(take, as_zip, platform, first, later):
    assert "paper" in take(as_zip(uploaded(platform, first, later))).source("Ada")


@pytest.mark.parametrize("platform", ADDING_UP)
def test_a_helper_that_is_sent_again_plays_with_the_earlier_bot(take, as_zip, platform):
    taken = take(as_zip(uploaded(platform, WITH_BRAIN, {"brain.py": "def pick(view): 2"})))
    assert dict(taken.entrants["Ada"].program.files)["brain.py"] == b"def pick(view): 2"


def test_a_helper_sent_alone_to_gradescope_is_told_that_it_replaced_the_bot(take, as_zip):
    taken = take(as_zip(uploaded("Gradescope", WITH_BRAIN, {"brain.py": "def pick(view): 2"})))
    assert "replaces the one that had bot.py; submit all of the bot's files together" in taken.reasons["Ada"]


@pytest.mark.parametrize("platform", ADDING_UP)
@pytest.mark.parametrize(
    ("later", "cause"),
    [
        ({"brain (1).py": "def pick(view): 2"}, "brain (1).py was uploaded after brain.py"),
        ({"new.rar": "Rar!"}, "new.rar was uploaded later"),
        ({"new.zip": "damaged"}, "new.zip is not a zip"),
        ({"new.py": "def make_move(history):\n    return 'rock'"}, "return make_move(view.theirs)"),
    ],
)
def test_an_earlier_bot_does_not_play_in_place_of_a_later_upload_that_cannot(take, as_zip, platform, later, cause):
    assert cause in take(as_zip(uploaded(platform, WITH_BRAIN, later))).reasons["Ada"]


@pytest.mark.parametrize("platform", ADDING_UP)
def test_a_later_report_or_script_replaces_no_bot(take, as_zip, platform):
    later = {"bot.pdf": "%PDF", "plots.py": "print(1)", "run.py": "import bot\ndef play():\n    return bot.move(0)"}
    assert take(as_zip(uploaded(platform, {"bot.py": PAPER}, later))).source("Ada") == PAPER


def test_canvas_does_not_choose_between_versions_that_may_have_been_sent_together(take, as_zip):
    taken = take(as_zip(uploaded("Canvas", {"bot_v2.py": PAPER, "bot_v1.py": ROCK})))
    assert "several files hold a bot (bot_v2.py, bot_v1.py)" in taken.reasons["Ada"]


@pytest.mark.parametrize("platform", [*ADDING_UP, "Gradescope"])
def test_two_bots_in_one_zip_are_both_named(take, as_zip, platform):
    taken = take(as_zip(uploaded(platform, {"w.zip": packed(".zip", {"a.py": ROCK, "b.py": PAPER})})))
    assert "several files hold a bot (w/a.py, w/b.py)" in taken.reasons["Ada"]


@pytest.mark.parametrize("platform", [*ADDING_UP, "Gradescope"])
def test_a_new_bot_plays_and_not_the_untouched_starter_beside_it(take, as_zip, platform):
    taken = take(as_zip(uploaded(platform, {"mine.py": PAPER, "my_bot.py": starter.text("bot")})))
    assert taken.source("Ada") == PAPER


def test_blackboard_without_receipts_takes_what_the_names_share_as_the_assignment(take_class):
    taken = take_class(attempt("a_king", 1, {"bot.py": ROCK}) | attempt("ab", 1, {"bot.py": PAPER}))
    assert students(taken) == {"a_king": ("a_king", False), "ab": ("ab", False)}


@pytest.mark.parametrize("joint", [" - ", "/"])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Mar 9, 2026 1205 AM", "Mar 9, 2026 105 AM"),
        ("Mar 9, 2026 1159 AM", "Mar 9, 2026 1201 PM"),
        ("Dec 30, 2025 905 PM", "Apr 1, 2026 905 AM"),
        ("9 maart 2026 2300", "1 mei 2026 0900"),
        ("2026-03-09 905", "2026-03-09 1005"),
    ],
)
def test_brightspace_takes_the_latest_bot_and_keeps_an_earlier_helper(take_class, joint, earlier, later):
    bot = "import aid\n" + PAPER
    sent = {(earlier, "bot.py"): ROCK, (earlier, "aid.py"): "", (later, "bot - two.py"): bot}
    taken = take_class({f"71-900 - Ada Day-King - {time}{joint}{file}": text for (time, file), text in sent.items()})
    assert students(taken) == {"Ada Day-King": ("71", False)}
    assert (taken.source("Ada Day-King"), "aid.py" in taken.files("Ada Day-King")) == (bot, True)


def test_brightspace_does_not_guess_the_latest_when_it_cannot_read_the_times(take_class):
    taken = take_class({"7-9 - Ada - 2026年3月9日/bot.py": ROCK, "7-9 - Ada - 2026年3月10日/bot.py": PAPER})
    assert "several files hold a bot" in taken.reasons["Ada"]


@pytest.mark.parametrize(
    ("files", "earlier"),
    [
        ({"ada_1_10_bot.py": ROCK, "ada_1_11_bot-1.py": PAPER}, "ada_1_10_bot.py"),
        (
            {"submission_9/bot.py": ROCK, "submission_10/bot.py": PAPER, "submission_metadata.yml": METADATA},
            "submission_9/bot.py",
        ),
        (
            attempt("ada", 1, {"bot.py": ROCK}, "Ada") | attempt("ada", 2, {"bot.py": PAPER}, "Ada"),
            "Bot_league_2_ada_attempt_2026-03-01-10-00-00_bot.py",
        ),
        (
            {"7-9 - A - May 1, 2026 905 AM/a.py": ROCK, "7-9 - A - May 2, 2026 905 AM/a.py": PAPER, "index.html": "x"},
            "7-9 - A - May 1, 2026 905 AM/a.py",
        ),
    ],
    ids=["Canvas", "Gradescope", "Blackboard", "Brightspace"],
)
def test_a_replaced_upload_is_named_as_an_earlier_version_and_the_platforms_own_files_are_not(
    take_class, files, earlier
):
    (notice,) = take_class(files).notices
    assert notice.endswith(f"left out 1 file (an earlier version, which its author's later one replaces): {earlier}")
