import codecs

import pytest

from arena.classlists.encoding import LARGEST_SHEET
from arena.classlists.roster import Person, read_roster
from arena.errors import InputError

CLEAN = "ID,Name\n007,Zoë Müller\n120,Pat O'Neil\n"
CLASS = [Person("007", "Zoë Müller"), Person("120", "Pat O'Neil")]

SAVED = {
    "plainly": CLEAN.encode(),
    "with a BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "in cp1252 with semicolons": CLEAN.replace(",", ";").encode("cp1252"),
    "as Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "in UTF-16 with no BOM": CLEAN.encode("utf-16-be"),
    "on an old Mac with no last line end": CLEAN.replace("\n", "\r").strip().encode(),
    "with a sep line": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "under a title with commas": ("CS 1, autumn, 2026;\n;\n" + CLEAN.replace(",", ";")).encode(),
    "under a title that names the teacher": ("Name,Dr Who\n\n" + CLEAN).encode(),
    "with blank rows and a total": (CLEAN.replace("\n", "\n,\n\n") + "Total,2\n").encode(),
    "with its headings repeated": (CLEAN + "ID,Name\n").encode(),
    "in a code fence": f"```\n{CLEAN}```\n".encode(),
    "with other headings": CLEAN.replace("ID,Name", " STUDENT_NUMBER , full name").encode(),
    "with guarded zeros": CLEAN.replace("007", '="007"').replace("120", '"=""120"""').encode(),
    "with ragged rows and long remarks": CLEAN.replace("Müller", 'Müller,"a\n1,""b"""').encode(),
    "with names in two columns": "Surname,Given name,SID\nMüller,Zoë,007\nO'Neil,Pat,120\n".encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_roster_is_the_same_however_it_was_saved(how):
    assert read_roster(SAVED[how], "class.csv").people == CLASS


@pytest.mark.parametrize(
    ("names", "blank", "ada", "test", "name"),
    [
        ("Student", "", '"Lovelace, Ada"', '"Student, Test"', "Lovelace, Ada"),
        ("LastName,FirstName", ",", "Lovelace,Ada", "Student,Test", "Ada Lovelace"),
    ],
)
def test_a_canvas_gradebook_gives_its_students_and_none_of_its_other_rows(names, blank, ada, test, name):
    book = (
        f"{names},ID,SIS User ID,SIS Login ID,Quiz (1)\n{blank},,,,Manual Posting\n"
        f"    Points Possible{blank},,,,10.00\n{ada},101,0071,ada,EX\n{test},107,,f00,\n"
    )
    assert read_roster(book.encode(), "canvas.csv").people == [Person("101", name)]


@pytest.mark.parametrize(
    "book",
    [
        'Identifier,"Full name",Grade\n"Participant 123","Ada Lovelace",\n',
        'Grade,"Full name",Identifier\n,"Ada Lovelace","Participant 123"\n',
        "ID;Vollständiger Name;Bewertung\nTeilnehmer/in123;Ada Lovelace;\n",
        "Azonosító,Teljes név,Állapot,Pont,Maximális pont,Megjegyzés\nRésztvevő123,Ada Lovelace,-,,20,\n",
        '"First name","Last name","ID number","Email address"\nAda,Lovelace,123,ada@example.edu\n',
    ],
)
def test_a_moodle_file_gives_the_students_numbers_in_any_language(book):
    assert [(p.id, p.name) for p in read_roster(book.encode(), "moodle.csv").people] == [("123", "Ada Lovelace")]


def test_emails_serve_when_some_have_no_number_and_stand_in_for_names():
    people = read_roster(b"ID number,Email\n1,a@x.edu\n,b@x.edu\n", "class.csv").people
    assert people == [Person(email, email, email) for email in ("a@x.edu", "b@x.edu")]


REFUSED = {
    "is empty": codecs.BOM_UTF8 + b"\r\n,,\r\n",
    "lists no students": b"ID,Name\n",
    r"is a workbook .* save it as CSV": b"PK\x03\x04\x14\x00",
    "is not plain text": b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
    "is a web page": b"<!DOCTYPE html><p>Log in",
    "cut short": "ID\n1\n".encode("utf-16")[:-1],
    "limit of 5 MB": b"x" * (LARGEST_SHEET + 1),
    'line 3: the ID "1.23E.08" is in scientific notation': b"ID,Name\n1,Ada\n1.23E+08,Pat\n",
    '"7" is on lines 2 and 5': b'ID,Name\n7,"Ada\nLovelace"\n8,Zoe\n7,Pat\n',
    'no column of IDs: .* "Name", "Quiz"': b"Name,Quiz\nAda,7\n",
    "line 2: a quote": b'ID,Name\n7,"Ada\n8,"Pat"\n',
    "line 2: the whole row is in one cell": b'Name,ID\n"""Lovelace, Ada"",7"\n',
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(cause):
    with pytest.raises(InputError, match=rf"^class\.csv.*{cause}"):
        read_roster(REFUSED[cause], "class.csv")


@pytest.mark.parametrize(
    ("book", "people"),
    [
        (
            'identifier,github_username,github_id,name\n"Ada L","ada","1",""\n"Bo Li","","",""\n"c3","c","3","Cy"',
            [("Ada L", "Ada L"), ("Bo Li", "Bo Li"), ("c3", "Cy")],
        ),
        ("ID,Team\nAda L,red\nBo Li,\n", [("Ada L", "Ada L"), ("Bo Li", "Bo Li")]),
        ("Username,Name\nsum,Sum Li\nTotal,1\n", [("sum", "Sum Li")]),
        ("OrgDefinedId,Username,Last Name,End-of-Line Indicator\n#07,#a,A,#\n#,#b,B,#\n", [("a", "A"), ("b", "B")]),
        ('"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Li"\t"Bo"\t"b_li"\t""\n', [("b_li", "Bo Li")]),
    ],
)
def test_each_platforms_roster_keeps_every_student(book, people):
    assert [(person.id, person.name) for person in read_roster(book.encode(), "class.csv").people] == people


def test_every_row_that_is_not_a_student_is_named_and_a_possible_student_is_warned_of():
    book = "sep=,\nAutumn term\n6,Early Bird\nID,Name,Mark\n7,Ada,1\n\n,,\nID,Name,Mark\n---\nsee me\n,,5\nTotal,,6\n"
    notes = read_roster(book.encode(), "class.csv").notes
    assert [(note.text.partition("): ")[2], note.is_warning) for note in notes] == [
        ('line 2 "Autumn term"', False),
        ('line 3 "6, Early Bird"', True),
        ('line 8 "ID, Name, Mark"', False),
        ('line 9 "---"', False),
        ('line 10 "see me"', True),
        ('line 11 "5"', True),
        ('line 12 "Total, 6"', False),
    ]


def test_canvass_own_rows_count_as_used_and_its_test_student_is_named():
    book = 'Student,ID,SIS Login ID,Q\n,,,Manual Posting\n    Points Possible,,,9\nAda,1,a,\n"Student, Test",2,f,\n'
    (note,) = read_roster(book.encode(), "c.csv").notes
    assert str(note) == 'c.csv: left out 1 row (Canvas\'s test student): line 5 "Student, Test, 2, f"'


@pytest.mark.parametrize(("codec", "doubted"), [("cp1250", ["£ukasz"]), ("utf-8", []), ("utf-16", [])])
def test_names_from_an_old_encoding_are_pointed_out(codec, doubted):
    notes = read_roster("ID,Name\n1,Łukasz\n2,Ada\n".encode(codec), "class.csv").notes
    assert [note.text.rpartition(".xlsx or CSV UTF-8: ")[2] for note in notes] == doubted


def test_a_student_with_no_id_is_kept_and_named():
    roster = read_roster(b"ID,Name\n1,Ada\n,Pat\n", "class.csv")
    assert roster.people == [Person("1", "Ada"), Person("", "Pat")]
    assert [note.text for note in roster.notes] == ['class.csv has no "ID" for 1 student: Pat']
