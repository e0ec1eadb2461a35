import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.classlists.columns import find_column
from arena.classlists.ids import loose
from arena.classlists.reading import read_class_list
from arena.errors import InputError


def column_of(data, name):
    book = read_class_list(data, "book.csv")
    cells = [(at, row) for at in book.id_columns for row in book.students if loose(book.id_of(row, at)) == "7"]
    id_column, row = cells[0]
    return find_column(book, name, id_column), row


def filled(data, name="League"):
    column, row = column_of(data, name)
    return column.filled({row: 8.5}, 20)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"ID,League,x\r\n7,,1\r\n8,3,2", b"ID,League,x\r\n7,8.5,1\r\n8,3,2"),
        (b"\xef\xbb\xbfsep=;\nid;LEAGUE\n\n007;1\n", b"\xef\xbb\xbfsep=;\nid;LEAGUE\n\n007;8,5\n"),
        (b"ID;Quiz;League\n7;1.25;\n", b"ID;Quiz;League\n7;1.25;8.5\n"),
        (b'ID,Quiz,League\n7,"1,25",\n', b'ID,Quiz,League\n7,"1,25","8,5"\n'),
        (b'"ID","League"\r"7",""\r', b'"ID","League"\r"7","8.5"\r'),
        (b"ID,Name,x,League\n7, Zo\xeb\x81 \n8\n", b"ID,Name,x,League\n7, Zo\xeb\x81 ,,8.5\n8\n"),
        (b'Term 1\nID,x\n7,"a\r\nb"\n\n8,c', b'Term 1\nID,x,League\n7,"a\r\nb",8.5\n\n8,c,'),
        (b"ID,x,\n7,1,\n", b"ID,x,League\n7,1,8.5\n"),
        (b"ID,x\n7,1\n8,2,see me\n", b"ID,x,,League\n7,1,,8.5\n8,2,see me,\n"),
        ("ID\tLeague\r\n7\t\r\n".encode("utf-16"), "ID\tLeague\r\n7\t8.5\r\n".encode("utf-16")),
        (
            b"Student,ID,SIS Login ID\n    Points Possible,,\nAda,7,ada\n",
            b"Student,ID,SIS Login ID,League\n    Points Possible,,,20\nAda,7,ada,8.5\n",
        ),
    ],
)
def test_only_the_column_changes_and_in_the_files_own_style(before, after):
    assert filled(before) == after


@given(
    remarks=st.lists(st.text(' ,;\t"\r\n=éx', max_size=8), min_size=2, max_size=6),
    delimiter=st.sampled_from(",;\t"),
    end=st.sampled_from(["\r\n", "\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_filling_a_cell_gives_what_the_csv_module_would_have_written(remarks, delimiter, end, encoding, quoting):
    def saved(grade):
        lines = []
        for row in [["ID", "League", "Remarks"], *([7 + n, 1 if n else grade, r] for n, r in enumerate(remarks))]:
            csv.writer(line := io.StringIO(), delimiter=delimiter, quoting=quoting).writerow(row)
            lines.append(line.getvalue().removesuffix("\r\n") + end)
        return "".join(lines).encode(encoding)

    column, row = column_of(saved(""), "League")
    assert column.filled({}, 20) == saved("")
    assert column.filled({row: 12}, 20) == saved(12)


@pytest.mark.parametrize("heading", ["Bot league (12345)", "Assignment: Bot league (Real)", "BOT_LEAGUE"])
def test_a_column_is_found_without_its_platforms_decoration(heading):
    column, _ = column_of(f"ID,Bot league 2 (6),{heading}\n7,,\n".encode(), "Bot league")
    assert (column.position, column.is_new) == (2, False)


def test_a_near_miss_is_added_and_pointed_out():
    column, _ = column_of(b"ID,Bot league (12)\n7,\n", "Bot leage")
    assert list(map(str, column.notes)) == [
        'There was no column "Bot leage", so it was added. Did you mean "Bot league (12)"?'
    ]


@pytest.mark.parametrize(
    ("book", "most"),
    [
        ('Student,ID,SIS Login ID,G (1)\n    Points Possible,,,"1,000.00"\nAda,7,a,\n', 1000),
        ("Student;ID;SIS Login ID;G (1)\n    Mögliche Punkte;;;12,50\nAda;7;a;\n", 12.5),
        ("G (1),SIS Login ID,ID,Student\n25,,,    Points Possible\n,a,7,Ada\n", 25),
        ("Student,ID,SIS Login ID,G (1)\n    Points Possible,,,0.00\nAda,7,a,\n", None),
        ("Identifier,G,Maximum Grade\nParticipant 7,,20.00\n", 20),
        ('Identifiant,G,Note maximale\nParticipant7,,"20,00"\n', 20),
        ("ID,G,Quiz\n7,,20\n", None),
    ],
)
def test_full_marks_come_from_the_file_where_it_gives_them(book, most):
    column, row = column_of(book.encode(), "G")
    assert column.out_of(row) == most


def test_a_maximum_that_is_no_number_is_not_guessed_at():
    column, row = column_of(b"ID,Grade,Maximum Grade\n7,,n/a\n", "Grade")
    with pytest.raises(InputError, match=r'line 2: .* "n/a"'):
        column.out_of(row)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("=1+1", "formula"),
        ("a;@b", "formula"),
        (" ", "printable name"),
        ("id", "who the students are"),
        ("Student", "who the students are"),
        ("Total", "read-only"),
        ("Lab", r'could be "Lab \(1\)" .* and "Lab \(2\)"'),
        ("リーグ", "save it as CSV UTF-8"),
    ],
)
def test_a_column_that_would_do_harm_is_refused(name, cause):
    book = b"Student,ID,Lab (1),Lab (2),Total\n    Points Possible,,1,1,(read only)\nZo\xeb,7,,,\n"
    with pytest.raises(InputError, match=cause):
        filled(book, name)


CANVAS = "Student,ID,SIS Login ID,Section,{}\n    Points Possible,,,,10\nAda,7,ada,A,\n"
CANVAS_TOTALS = [
    *("Current Score", "Current Points", "Current Grade"),
    *("Final Score", "Final Points", "Final Grade"),
    *("Override Score", "Override Grade", "Override Status"),
]


@pytest.mark.parametrize("words", CANVAS_TOTALS)
def test_a_heading_that_canvas_takes_for_a_total_is_refused(words):
    name = f"Bot {words}s"
    with pytest.raises(InputError, match=f'keeps "{words}" for its totals; choose a name without'):
        column_of(CANVAS.format("Quiz (1)").encode(), name)
    with pytest.raises(InputError, match=f'keeps "{words}" for its totals; .* rename the assignment'):
        column_of(CANVAS.format(f"{name} (1)").encode(), name.lower())


def test_a_canvas_gradebook_is_known_without_its_sis_columns():
    with pytest.raises(InputError, match="for its totals"):
        column_of(b"Student,ID,Section,Quiz (1)\n    Points Possible,,,10\nAda,7,A,\n", "Final Score")


@pytest.mark.parametrize("heading", ["Section", "Integration ID", "Root Account"])
def test_canvas_takes_no_grades_among_a_students_details(heading):
    book = b"Student,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section\nAda,7,1,ada,,,A\n"
    with pytest.raises(InputError, match="Canvas imports no grades"):
        column_of(book, heading)


@pytest.mark.parametrize(
    ("book", "name"),
    [
        (CANVAS.format("Quiz (1)"), "Bot final score"),
        (CANVAS.format("Final (1)"), "Final"),
        ("Student,ID,Section\nAda,7,A\n", "Final Score"),
    ],
)
def test_a_heading_like_a_total_is_accepted_where_canvas_would_not_drop_it(book, name):
    assert b"8.5" in filled(book.encode(), name)


@pytest.mark.parametrize(
    ("book", "name"),
    [
        ("Username,Quiz [Total Pts: 10 Score] |12\n7,\n", "League"),
        ("Username,Quiz [Total Pts: 10 Score] |12\n7,\n", "League [Total Pts: 10 Score]"),
        ("Username,Quiz [Total Pts: 10 Score] |12,League\n7,,\n", "League"),
        ("Last Name,First Name,Username,Student ID,Last Access,Availability\nL,Ada,7,,,Yes\n", "League"),
    ],
)
def test_a_column_that_blackboard_does_not_have_is_refused(book, name):
    with pytest.raises(InputError, match="text that is worth 0 points; create the column in Blackboard"):
        column_of(book.encode(), name)


def test_a_near_miss_of_a_blackboard_column_is_pointed_out():
    with pytest.raises(InputError, match=r'Did you mean "League \[Total'):
        column_of(b"Username,League [Total Pts: 10 Score] |12\n7,\n", "Leage")
