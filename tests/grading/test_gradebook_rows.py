"""Finding a gradebook's rows for files that are named after IDs."""

import pytest
from grading_calls import held, mark_without_playing

from arena.errors import InputError
from arena.grading.rubric import Rubric


def graded(text, wanted, id_heading=""):
    files = {f"{student}.py": "def move(view):\n    return 'rock'\n" for student in wanted}
    return mark_without_playing(files, text, Rubric(), id_column=id_heading)


def lines(text, wanted, id_heading=""):
    """By the file's name, the line that it was marked on, in a file with one line of headings."""
    return {row.key: line for line, row in enumerate(graded(text, wanted, id_heading).rows, 2) if row.student}


@pytest.mark.parametrize(
    ("cell", "student"),
    [("7", "007"), ("007", "7"), ('="007"', "007"), ("'007", "007"), ("7.0", "7"), ("AB12", "ab12"), ("1 234", "1234")],
)
def test_what_a_spreadsheet_did_to_an_id_is_forgiven(cell, student):
    assert lines(f"ID,Name\n{cell},Ada\n", [student]) == {student: 2}


def test_ids_that_differ_only_in_zeros_join_exactly_or_not_at_all():
    assert lines("ID\n007\n7\n", ["7", "007"]) == {"007": 2, "7": 3}
    assert lines("ID\n007\n7\n8\n", ["07", "8"]) == {"8": 4}
    assert lines("ID\n7\n8\n", ["07", "007", "8"]) == {"8": 3}


def test_the_column_of_ids_is_the_one_that_holds_most_of_them():
    assert lines("ID,SIS User ID\n1,30\n30,40\n", ["30", "40"]) == {"30": 2, "40": 3}


def test_two_columns_that_fit_equally_and_disagree_hold_the_marks_until_one_is_named():
    book = "ID,SIS User ID\n1,2\n2,1\n"
    assert held(graded(book, ["1", "2"])).keys() == {"1", "2"}
    assert lines(book, ["1", "2"], "SIS User ID") == {"2": 2, "1": 3}


def test_a_file_that_has_only_a_rows_name_is_asked_about():
    assert held(graded("ID,Name\n1,ada\n", ["ada"])) == {
        "1": 'it isn\'t known which submission is theirs: "ada" has a name that fits, and no ID in common'
    }
    with pytest.raises(InputError, match='such as "ada": "ID" has "1"'):
        lines("ID,Name\n1,Bo\n", ["ada"])


def test_an_unfamiliar_column_is_suggested_and_used_only_when_named():
    book = "Spring term\nHandle;Quiz\nada;1,5\nzoe;2,5\n"
    with pytest.raises(InputError, match='--id-column "Handle"'):
        lines(book, ["ada"])
    assert lines(book, ["ada"], "handle") == {"ada": 2}


def test_rounded_ids_matter_only_in_the_column_that_is_needed():
    book = "ID,SIS User ID\n1,1.23E+08\n2,1.23E+08\n"
    assert lines(book, ["1", "2", "99"]) == {"1": 2, "2": 3}
    with pytest.raises(InputError, match="scientific notation"):
        lines(book, ["123456789"])
