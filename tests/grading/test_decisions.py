"""The record of a teacher's decisions in a results folder. Nothing is played: paper earns 100, and rock 40."""

from pathlib import Path

import pytest
from grading_calls import by_id, held, mark_folder, take_in

from arena.errors import InputError
from arena.grading import decisions_file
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


def test_an_adjustment_for_a_student_with_no_mark_leaves_their_cell_alone(grade):
    book = "ID,Name,Grade\n1,Ada Ames,\n3,Cy Cole,80\n"
    for adjustment in (5, 0):
        graded = grade(book, overrides=f"ID,adjust\n3,{adjustment}")
        assert (graded.content.endswith(b"Cy Cole,80\n"), held(graded).keys()) == (True, {"3"})


def test_a_grade_is_out_of_the_maximum_of_the_students_own_section(grade):
    first, second = "ID,Name\n1,Ada Ames\n", "ID,Name\n2,Bo Bell\n"
    both = "ID,grade\n1,15\n2,35"
    assert by_id(grade(first, overrides=both, out_of=20)) == {"1": 15}
    assert by_id(grade(second, out_of=50)) == {"2": 35}
    grade(first, overrides=both, out_of=20)
    assert by_id(grade()) == {"1": 75, "2": 70}


def test_an_adjustment_after_a_grade_is_refused(grade):
    grade(overrides={"a.csv": "ID,grade\n2,70"})
    with pytest.raises(InputError, match=r"Bo Bell \(2\) has a grade from .*a.csv"):
        grade(overrides={"b.csv": "ID,adjust\n2,5"})
    assert by_id(grade())["2"] == 70


def test_a_file_of_bare_ids_is_refused_beside_a_gradebook_that_was_numbered_afresh(grade):
    grade(overrides="ID,grade\n3,70")
    with pytest.raises(InputError, match=r"was for Cy Cole \(3\).*now that of Di Dunn"):
        grade(BOOK.replace("3,Cy Cole", "3,Di Dunn\n4,Cy Cole"), overrides="ID,grade\n3,70")


def test_a_team_may_span_sections_and_keeps_the_bot_of_a_member_who_is_left_out(grade):
    assert by_id(grade("ID,Name\n2,Bo Bell\n3,Cy Cole\n", teams="ID,Team\n1,x\n3,x")) == {"2": 40, "3": 100}
    assert by_id(grade(overrides="ID,submission\n1,leave")) == {"2": 40, "3": 100}


def test_two_sections_teams_of_one_name_stay_apart_and_their_own_ids_are_no_doubt():
    folder = take_in({"ada.py": PAPER, "bo.py": ROCK})
    sections = {"a.csv": "1,ada,Ada Ames,1\n2,cy,Cy Cole,1\n", "b.csv": "1,di,Di Dunn,1\n2,bo,Bo Bell,1\n"}
    for name, rows in sections.items():
        text = "ID,Username,Name,Team\n" + rows
        assert mark_folder(folder, text, PLAIN, teams=text, teams_file=name).is_settled
    everyone = "Username,Name\nada,Ada Ames\nbo,Bo Bell\ncy,Cy Cole\ndi,Di Dunn\n"
    assert by_id(mark_folder(folder, everyone, PLAIN)) == {"ada": 100, "cy": 100, "bo": 40, "di": 40}


def test_a_namesake_in_another_section_gets_neither_the_mark_nor_the_correction():
    folder = take_in({"11-777 - Wei Li - Mar 2, 2026 905 AM/bot.py": PAPER})
    first, second = (f"OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#{n},Li,Wei,#\n" for n in (1001, 1005))
    assert by_id(mark_folder(folder, first, PLAIN, overrides="OrgDefinedId,adjust\n1001,-3")) == {"1001": 97}
    assert 'was taken for "Wei Li (1001)"' in held(mark_folder(folder, second, PLAIN))["1005"]
    answer = {"b.csv": "OrgDefinedId,submission\n1005,11"}
    assert by_id(mark_folder(folder, second, PLAIN, overrides=answer)) == {"1005": 100}
    assert held(mark_folder(folder, first, PLAIN)).keys() == {"1001"}


@pytest.mark.parametrize("pats_row", ["", "N0100005,Pat Kim\n"])
def test_an_id_beside_another_name_holds_only_the_marks_that_it_concerns(pats_row):
    names = ["Ames, Ada (N0100001)", "Bell, Bo (N0100002)", "Kim, Pat (N0100006)"]
    book = "Student number,Name\nN0100001,Ada Ames\nN0100002,Bo Bell\nN0100006,Sam Stone\n" + pats_row
    graded = mark_folder(take_in({f"{name}/bot.py": PAPER for name in names}), book, PLAIN)
    assert (by_id(graded), "N0100006" in held(graded)) == ({"N0100001": 100, "N0100002": 100}, True)


def test_a_nickname_holds_nobody_elses_mark():
    files = ["smithrobert_1_1_bot.py", "liwei_2_2_bot.py", "liwei_3_3_bot.py", "rocky_4_4_bot.py"]
    book = "ID,Username,Name\n1,rs,Bob Smith\n2,w2,Wei Li\n3,w3,Wei Li\n4,rocky,Rocky\n"
    assert held(mark_folder(take_in(dict.fromkeys(files, PAPER)), book, PLAIN)).keys() == {"1"}


def test_a_gradescope_partner_whose_id_is_someone_elses_is_doubted():
    metadata = (
        "submission_1:\n  :submitters:\n  - :name: Bo Bell\n    :sid: '2'\n  - :name: Quinn Quill\n    :sid: '1'\n"
    )
    folder = take_in({"submission_1/bot.py": PAPER, "submission_metadata.yml": metadata})
    graded = mark_folder(folder, BOOK, PLAIN)
    assert (by_id(graded), "Quinn Quill" in held(graded)["1"]) == ({"2": 100}, True)


def test_a_run_that_reuses_another_keeps_its_corrections_and_holds_those_for_a_bot_that_changed(grade):
    grade(overrides="ID,grade\n1,70\n2,71")
    later = take_in({"amesada_1_1_bot.py": PAPER, "bellbo_2_2_bot.py": PAPER, "colecy_3_3_bot.py": ROCK})
    assert decisions_file.carry_over(grade.folder, later) == 2
    graded = mark_folder(later, BOOK, PLAIN)
    assert (by_id(graded), held(graded).keys()) == ({"1": 70, "3": 40}, {"2"})
    assert by_id(mark_folder(later, BOOK, PLAIN, overrides="ID,grade\n2,72")) == {"1": 100, "2": 72, "3": 40}
