"""The record of a teacher's decisions in a results folder. Nothing is played: paper earns 100, and rock 40."""

from pathlib import Path

import pytest
from grading_calls import by_id, held, mark_folder, take_in

from arena.errors import InputError
from arena.grading.rubric import Rubric

PAPER, ROCK = (f"def move(view):\n    return '{gesture}'\n" for gesture in ("paper", "rock"))
BOOK = "ID,Name\n1,Ada Ames\n2,Bo Bell\n3,Cy Cole\n"
PLAIN = Rubric()


@pytest.fixture
def grade():
    folder = take_in({"amesada_1_1_bot.py": PAPER, "bellbo_2_2_bot.py": ROCK})

    def grade(book=BOOK, rubric=PLAIN, **options):
        return mark_folder(folder, book, rubric, **options)

    grade.folder = folder
    return grade


def said(graded):
    return " ".join(note.text for note in graded.notes)


def test_overrides_teams_and_corrected_files_apply_to_every_later_grading_which_says_so(grade, write):
    grade(overrides="ID,adjust\n1,-5")
    grade(teams="ID,Team\n1,x\n3,x")
    grade(replace={"2": write("fixed.py", "# Mended\n" + PAPER)})
    Path("fixed.py").unlink()
    graded = grade()
    assert by_id(graded) == {"1": 95, "2": 100, "3": 100}
    for what in ("the overrides in overrides.csv", "the teams in teams.csv", "the corrected file fixed.py"):
        assert f"Kept from before: {what}" in said(graded)
    assert by_id(grade(forget_corrections=True)) == by_id(grade()) == {"1": 100, "2": 40}


def test_a_file_that_is_given_again_replaces_its_own_decisions_and_no_others(grade):
    grade(overrides={"ann.csv": "ID,grade\n1,70\n2,71", "ben.csv": "ID,grade\n3,72"})
    graded = grade(overrides={"ann.csv": "ID,adjust\n2,1"})
    assert by_id(graded) == {"1": 100, "2": 41, "3": 72}
    assert "No longer used: the overrides in ann.csv, for Ada Ames (1), Bo Bell (2)." in said(graded)
    graded = grade(overrides={"appeal.csv": "ID,grade\n3,80"})
    assert (by_id(graded)["3"], "Replaced: the overrides in ben.csv" in said(graded)) == (80, True)


def test_a_new_file_of_teams_replaces_the_old_teams(grade):
    grade(teams="ID,Team\n1,x\n2,x")
    assert by_id(grade(teams="ID,Team\n2,x\n3,x")) == {"1": 100, "2": 40, "3": 40}


def test_markers_files_are_merged_and_a_clash_is_refused_with_nothing_kept(grade):
    rubric = Rubric(total=120, by_hand={"report": 10, "style": 10})
    files = {"a.csv": "ID,report,note\n1,7,Clear.\n2,3,", "b.csv": "ID,style,report,note\n1,2,7,Tidy.\n2,1,,"}
    graded = grade(rubric=rubric, overrides=files)
    assert (by_id(graded), graded.marks[0].note) == ({"1": 109, "2": 44}, "Clear. Tidy.")
    with pytest.raises(InputError, match=r'c.csv, line 2 gives Ada Ames \(1\) the report "1", but d.csv, line 2 gives'):
        grade(rubric=rubric, overrides={"c.csv": "ID,report\n1,1", "d.csv": "ID,report\n1,2"})
    with pytest.raises(InputError, match="keep only one"):
        grade(rubric=rubric, overrides={"c.csv": "ID,grade\n1,1", "d.csv": "ID,adjust\n1,2"})
    assert by_id(grade(rubric=rubric)) == {"1": 109, "2": 44}


def test_a_kept_grade_is_scaled_to_a_gradebook_with_another_maximum(grade):
    assert by_id(grade(out_of=20, overrides="ID,grade,adjust\n1,15,\n2,,1")) == {"1": 15, "2": 9}
    assert by_id(grade()) == {"1": 75, "2": 45}


def test_decisions_reach_another_section_and_another_export_of_the_same_students(grade):
    graded = grade("ID,Name\n1,Ada Ames\n", overrides="ID,grade\n1,1\n2,2\n3,3")
    assert graded.unplaced == ["overrides.csv, line 4: neither the gradebook nor the results have 3"]
    assert not graded.is_settled
    other_export = 'Student,ID,Email\n"Cole, Cy",3,c@x.org\n"Bell, Bo",2,b@x.org\n'
    assert by_id(grade(other_export)) == {"2": 2, "3": 3}


def test_a_line_whose_id_and_name_disagree_holds_both_students_until_it_is_mended(grade):
    assert held(grade(overrides="ID,Name,grade\n1,Bo Bell,5")).keys() == held(grade()).keys() == {"1", "2"}
    assert by_id(grade(overrides="ID,Name,grade\n2,Bo Bell,5")) == {"1": 100, "2": 5}


def test_rows_whose_ids_were_swapped_are_held_and_can_be_pointed_anywhere(grade):
    swapped = "ID,Name,Grade\n1,Bo Bell,7\n2,Ada Ames,8\n3,Cy Cole,9\n"
    graded = grade(swapped, Rubric(missing=0), overrides={"a.csv": "ID,adjust\n1,3"})
    assert graded.content.decode() == swapped.replace(",9", ",0")
    assert '"amesada (1)" has the same ID or address, and another name' in held(graded)["1"]
    answers = "ID,submission\n1,bellbo\n2,1\n3,leave"
    assert by_id(grade(swapped, Rubric(missing=0), overrides={"b.csv": answers})) == {"1": 43, "2": 100}
    assert by_id(grade(swapped, Rubric(missing=0))) == {"1": 43, "2": 100}


def test_a_row_that_is_pointed_at_a_classmates_bot_holds_that_classmates_mark(grade):
    graded = grade(rubric=Rubric(missing=0), overrides="ID,submission\n3,amesada")
    assert (by_id(graded), held(graded).keys()) == ({"2": 40, "3": 100}, {"1"})


def test_a_doubt_about_one_member_holds_the_teams_marks(grade):
    graded = grade("ID,Name\n1,Someone Else\n2,Bo Bell\n", teams="ID,Team\n1,x\n2,x")
    assert "their teammate Someone Else (1)" in held(graded)["2"]


def test_a_mark_by_hand_is_held_when_its_line_has_shrunk_or_been_renamed(grade):
    grade(rubric=Rubric(by_hand={"report": 10}), overrides="ID,report\n1,9\n2,2")
    assert held(grade(rubric=Rubric(by_hand={"report": 5}))) == {"1": 'the mark for "report" is 9, but it is out of 5'}
    renamed = grade(rubric=Rubric(by_hand={"essay": 10}))
    assert (held(renamed).keys(), '"report" are kept but not counted' in said(renamed)) == ({"1", "2"}, True)


def test_a_damaged_record_stops_the_grading(grade):
    grade(overrides="ID,grade\n1,5")
    (grade.folder / "decisions.json").write_text('[{"student": ')
    with pytest.raises(InputError, match=r"decisions\.json is damaged"):
        grade()
