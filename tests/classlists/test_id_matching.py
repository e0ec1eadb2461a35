import pytest

from arena.classlists.id_matching import join
from arena.classlists.reading import read_class_list
from arena.errors import InputError


def lines(text, wanted, id_heading=""):
    found = join(read_class_list(text.encode(), "book.csv", id_heading), wanted, id_heading)
    return {student: row.line for student, row in found.rows.items()}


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


def test_two_columns_that_fit_equally_and_disagree_are_pointed_out():
    (note,) = join(read_class_list(b"ID,SIS User ID\n1,2\n2,1\n", "book.csv"), ["1", "2"]).notes
    assert "--id-column" in note.text


def test_names_are_never_joined_on():
    with pytest.raises(InputError, match='such as "ada": "ID" has "1"'):
        lines("ID,Name\n1,ada\n", ["ada"])


def test_an_unfamiliar_column_is_suggested_and_used_only_when_named():
    book = "Spring term\nHandle;Quiz\nada;1,5\nzoe;2,5\n"
    with pytest.raises(InputError, match='--id-column "Handle"'):
        lines(book, ["ada"])
    assert lines(book, ["ada"], "handle") == {"ada": 3}


def test_rounded_ids_matter_only_in_the_column_that_is_needed():
    book = "ID,SIS User ID\n1,1.23E+08\n2,1.23E+08\n"
    assert lines(book, ["1", "2", "99"]) == {"1": 2, "2": 3}
    with pytest.raises(InputError, match="scientific notation"):
        lines(book, ["123456789"])
