import pytest

from arena.records import Limits, Origin, Rejection, Tournament
from arena.report.redaction import Redactor

STUDENTS = (Rejection("ann (7)", "", Origin("week 3/ann.py", "7")), Rejection("bo", "", Origin("x.zip", "bo@uni.test")))


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("No such file: '/home/Jo Bloggs/marks.csv'", "No such file: '[path]'"),
        (r"No such file: 'C:\\Users\\Jo Bloggs\\marks.csv'", "No such file: '[path]'"),
        ("cannot import x (/usr/lib/python3/os.py)", "cannot import x ([path])"),
        ("see ~/class/a.py, week 3/ann.py", "see [path], [path]"),
        ("by bo@uni.test with the-whole-seed", "by [hidden] with [hidden]"),
        ("ann (7) takes 7 a match", "ann (no. 1) takes 7 a match"),
        ("lib/own.py, line 7: operand for /: 'int' and/or </b> 1/2", None),
    ],
)
def test_paths_ids_and_the_seed_are_hidden_and_the_rest_is_kept(message, shown):
    redactor = Redactor(Tournament("night", "the-whole-seed", Limits(), (), (), STUDENTS))
    assert redactor.text(message) == (shown or message)


def test_the_id_of_a_partner_is_hidden_too():
    team = Rejection("cy", "", Origin("cy.py", "70011", partners=("70012",)))
    redactor = Redactor(Tournament("night", "the-whole-seed", Limits(), (), (), (team,)))
    assert redactor.text("by 70011 and 70012") == "by [hidden] and [hidden]"
