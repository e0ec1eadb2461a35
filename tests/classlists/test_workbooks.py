import io
import re
import zipfile
from datetime import date

import openpyxl
import pytest
from grading_calls import held, mark_without_playing
from workbook_files import MAIN, rows_xml, workbook

from arena.classlists.reading import read_class_list
from arena.classlists.roster import Person, read_roster
from arena.errors import InputError
from arena.grading.rubric import Rubric

CLASS = [["ID", "Name"], [20260001234, "Łukasz"], ["007", "Pat"]]
PEOPLE = [Person("20260001234", "Łukasz"), Person("007", "Pat")]


def test_a_workbook_keeps_its_names_and_its_whole_numbers():
    roster = read_roster(workbook({"Class": CLASS, "Empty": []}), "class.xlsx")
    assert (roster.people, roster.notes) == (PEOPLE, [])


def test_the_first_sheet_with_ids_is_read_and_the_others_are_named():
    roster = read_roster(workbook({"Read me": [["Hello"], ["there"]], "A": CLASS, "B": CLASS[:2]}), "class.xlsx")
    assert roster.people == PEOPLE
    assert list(map(str, roster.notes)) == [
        'Warning: class.xlsx: left out 2 sheets (only one is read, which was "A"): "Read me", "B"'
    ]


def test_rows_and_cells_are_named_as_the_spreadsheet_numbers_them():
    rows = [[], [None, "ID", "Name"], [None, 1, "Ada\nKing"], [None, 2, "#N/A"], [None, "Total", 2]]
    notes = read_roster(workbook({"A": rows}), "class.xlsx").notes
    assert [note.text.rpartition(": ")[2] for note in notes] == ["C4", 'line 5 "Total, 2"']


@pytest.mark.parametrize(
    ("cell", "named"),
    [
        ('<c r="C2"><f>4+4</f><v></v></c>', ["C2"]),
        ('<c r="C2"><f>4+4</f><v/></c>', ["C2"]),
        ('<c r="C2"><f t="shared" si="0"/></c>', ["C2"]),
        ('<c r="C2"><f>4+4</f><v>8</v></c>', []),
        ('<c r="C2" t="str"><f>""</f><v></v></c>', []),
    ],
)
def test_a_formula_whose_result_was_never_saved_is_named(cell, named):
    rows = rows_xml([["ID", "Name", "Mark"], [1, "Ada"]]).removesuffix("</row>") + f"{cell}</row>"
    notes = read_roster(workbook({"A": rows}), "class.xlsx").notes
    assert [note.text.partition("): ")[2] for note in notes] == named


def test_a_gradebook_teams_and_overrides_may_be_workbooks_and_the_result_is_csv():
    book = [["ID", "Name", "Joined", "Quiz"], [1, "King, Łucja", date(2026, 3, 2), 7.1], [2, "Bo", None, 8]]
    graded = mark_without_playing(
        {"1.py": "def move(view):\n    return 'paper'\n"},
        workbook({"A": book}),
        Rubric(),
        teams=workbook({"A": [["ID", "Team"], [1, 5], [2, 5]]}),
        overrides=workbook({"A": [["ID", "adjust"], [2, -0.5]]}),
    )
    expected = 'ID,Name,Joined,Quiz,Grade\r\n1,"King, Łucja",2026-03-02,7.1,100\r\n2,Bo,,8,99.5\r\n'
    assert graded.content == expected.encode("utf-8-sig")


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.85, "0%", "85%"),
        (0.07125, "0.00%", "7.13%"),
        (85, '0"%"', "85%"),
        (1001, "000000", "001001"),
        (1001, '"S"000000', "S001001"),
        (12345678, "000\\-00\\-0000", "012-34-5678"),
        (20260001234, "0", "20260001234"),
        (7.25, "0.0", "7.3"),
        (7.5, "0.##", "7.5"),
        (0.5, ".00", "0.50"),
        (-2, "0.00_);[Red](0.00)", "-2.00"),
        (1234.5, "#,##0.00", "1234.50"),
        (123456789, "0.00E+00", "123456789"),
        (7.5, "# ?/?", "7.5"),
        (7, "@", "7"),
        (True, "General", "TRUE"),
        ("#DIV/0!", "0.00", "#DIV/0!"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(value, number_format, shown):
    book = openpyxl.Workbook()
    book.active.append(["ID", "Mark"])
    book.active.append([1, value])
    book.active["B2"].number_format = number_format
    assert read_class_list(saved(book), "class.xlsx").students[0][1] == shown


def test_an_error_cell_holds_the_mark_that_it_was_to_change():
    overrides = workbook({"A": [["ID", "grade"], [1, "#N/A"]]})
    graded = mark_without_playing({"1.py": "move = lambda view: 'rock'"}, b"ID\n1\n", Rubric(), overrides=overrides)
    assert held(graded) == {"1": 'overrides.csv, line 2: the grade "#N/A" is not a number'}


def test_a_merged_title_a_wrong_size_and_a_far_blank_cell_hide_nothing():
    rows = rows_xml([["Autumn term"], *CLASS]) + '<row r="1048576"><c r="XFD1048576" s="1"/></row>'
    merged = '<mergeCells><mergeCell ref="A1:B1"/><mergeCell ref="C1:XFD1048575"/></mergeCells>'
    sheet = f'<worksheet {MAIN}><dimension ref="A1"/><sheetData>{rows}</sheetData>{merged}</worksheet>'
    assert read_roster(workbook({"A": []}, {"xl/worksheets/sheet1.xml": sheet}), "class.xlsx").people == PEOPLE


def test_a_workbook_saved_as_strict_open_xml_is_read():
    with zipfile.ZipFile(io.BytesIO(workbook({"A": CLASS}))) as usual:
        parts = {name: usual.read(name).decode() for name in usual.namelist()}
    for name, text in parts.items():
        parts[name] = re.sub(r"schemas.openxmlformats.org/(\w+)/2006", r"purl.oclc.org/ooxml/\1", text)
    assert read_roster(workbook({}, parts), "class.xlsx").people == PEOPLE


def test_a_sheet_of_too_many_numbers_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr("arena.classlists.workbooks.MOST_CELLS", 10)
    with pytest.raises(InputError, match="limit of 10 cells"):
        read_roster(workbook({"A": "<not-closed>" + "<c><v>1</v></c>" * 11}), "class.xlsx")


def shared_text_in(cells, number=0):
    return "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>{number}</v></c></row>' for n in range(1, cells + 1))


LONG_TEXT = {"xl/sharedStrings.xml": f"<sst {MAIN}><si><t>{'x' * 30_000}</t></si></sst>"}
FAR_CELL = '<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'


@pytest.mark.parametrize(
    ("sheet", "parts", "cause"),
    [
        ([], {}, "is empty"),
        ([["ID"], [12345678901234567890]], {}, "scientific notation"),
        (CLASS, {"xl/workbook.xml": "<workbook"}, "damaged"),
        (shared_text_in(1, number=5), LONG_TEXT, "damaged"),
        (CLASS, {"padding": " " * (2 << 20)}, "unpacks to more than the limit"),
        (shared_text_in(50), LONG_TEXT, "unpacks to more than the limit"),
        (FAR_CELL, {}, "row 1,048,576 and column 16,384"),
    ],
    ids=["empty", "long ID", "cut short", "no such text", "large part", "repeated text", "far cell"],
)
def test_a_workbook_that_is_damaged_or_would_fill_the_memory_is_refused(monkeypatch, sheet, parts, cause):
    monkeypatch.setattr("arena.classlists.workbooks.LARGEST_UNPACKED", 1 << 20)
    with pytest.raises(InputError, match=rf"^class\.xlsx.*{cause}"):
        read_roster(workbook({"A": sheet}, parts), "class.xlsx")
