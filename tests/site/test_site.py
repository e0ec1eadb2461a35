"""`arena report` for a season."""

import base64
import csv
import gzip
import html
import re
from pathlib import Path

import pytest
from browsing import PHONE, PROJECTOR, look, see

import arena
from arena.cli.report import report
from arena.cli.season import season
from arena.errors import InputError

PRIVATE = "PRINTED|ERRORTEXT|Quentin|SOURCETEXT|SECRETSEED|FILENAME|700(11|22|33|44|55|66|77)"
NAMES = "abelard|brunhilde|casimir|dagobert|eulalia"
SITE = Path("site")


def everything_in(site):
    """Its files' names and text, with each replay unpacked."""
    text = " ".join(f"{path} {path.read_text()}" for path in site.rglob("*") if path.is_file())
    return re.sub(r'data-replay="(.*?)"', lambda found: gzip.decompress(base64.b64decode(found[1])).decode(), text)


def rows_in(page):
    """The cells of its first table."""
    body = re.search(r"(?s)<tbody>.*?</tbody>", page.read_text())[0].replace("\N{MINUS SIGN}", "-")
    rows = [re.findall(r"(?s)<t[dh][ >].*?</t[dh]>", row) for row in body.split("<tr>")[1:]]
    return [[" ".join(html.unescape(re.sub(r"<.*?>", " ", cell)).split()) for cell in row] for row in rows]


def rows_of(file):
    with open(file, encoding="utf-8-sig", newline="") as rows:
        return list(csv.DictReader(rows))


def pseudonyms():
    return {row["student_id"]: row["pseudonym"] for row in rows_of("site-pseudonyms.csv")}


@pytest.mark.usefixtures("blank_pictures")
class TestWhatItHolds:
    def test_it_has_names_and_nothing_private(self, term):
        report([term], SITE)
        assert not re.search(PRIVATE, everything_in(SITE))
        assert sorted(row[1] for row in rows_in(SITE / "index.html")) == [*NAMES.split("|"), "rock", "rock #2"]

    def test_pseudonyms_leave_no_name_even_in_a_folder_that_had_them(self, term):
        report([term], SITE)
        report([term], SITE, pseudonyms=True)
        assert not re.search(f"{PRIVATE}|{NAMES}|week", everything_in(SITE))
        table = rows_in(SITE / "index.html")
        assert sorted(row[1] for row in table) == sorted(pseudonyms().values())
        assert table == sorted(table, key=lambda row: (int(row[0]), row[1]))

    def test_its_tables_equal_the_csv_files(self, term):
        report([term], SITE, pseudonyms=True, best=1)
        season([term], best=1, out=Path("tables"))
        names = pseudonyms()
        wanted = {names[row["student_id"]]: (row["rank"], float(row["points"])) for row in rows_of("tables/season.csv")}
        assert {row[1]: (row[0], float(row[2])) for row in rows_in(SITE / "index.html")} == wanted

        shown_as = {row["bot"]: names.get(row["student_id"], "cycle") for row in rows_of(term / "week2/entrants.csv")}
        for event, page in (("league", "index.html"), ("final", "event-2.html")):
            shown = {row[1]: row for row in rows_in(SITE / "nights/2" / page)}
            stored = [row for row in rows_of(term / "week2/standings.csv") if row["event"] == event]
            assert len(shown) == len(stored)
            for row in stored:
                cells = shown[shown_as[row["bot"]]]
                assert (cells[0].split()[0], cells[2]) == (row["rank"], row["points"])
                assert cells[3].startswith(f"{float(row['mean_score']):+.1f}")
                assert f"{row['rating']} {row['rating_low']} to {row['rating_high']}" in cells

    def test_a_new_night_keeps_each_pseudonym_and_the_earlier_nights_pages(self, term, another_night):
        report([term], SITE, pseudonyms=True)
        before = pseudonyms()
        (SITE / "nights/1/index.html").write_text("not made again")
        another_night("week3", {("aaron", "70000"): "def move(view): return 'rock'"})
        report([term], SITE, pseudonyms=True)
        assert before.items() < pseudonyms().items()
        assert (SITE / "nights/1/index.html").read_text() == "not made again"
        report([term / "week3"], SITE, pseudonyms=True)
        assert before.items() < pseudonyms().items()
        assert [path.name for path in (SITE / "nights").iterdir()] == ["1"]

    def test_the_same_class_gets_other_pseudonyms_from_another_teacher(self, term):
        report([term / "week1"], SITE, pseudonyms=True)
        first = pseudonyms()
        (term / "week1/.pseudonym-key").unlink()
        with pytest.raises(InputError, match="has other pseudonyms than these nights give"):
            report([term / "week1"], SITE, pseudonyms=True)
        report([term / "week1"], SITE)
        assert first == pseudonyms()
        Path("site-pseudonyms.csv").unlink()
        report([term / "week1"], SITE, pseudonyms=True)
        assert first != pseudonyms()

    @pytest.mark.parametrize("options", [{"points": "25,18"}, {"points": 5}, {"best": "2"}, {"best": 1.5}])
    def test_an_option_of_the_wrong_type_is_explained(self, term, options):
        with pytest.raises(InputError, match=next(iter(options))):
            arena.season(term, **options)

    def test_an_erased_student_leaves_the_site_when_it_is_written_again(self, term, command):
        report([term], SITE)
        for night in term.iterdir():
            assert command("erase", night, "--student", "70033", "--yes").returncode == 0
        report([term], SITE)
        assert "casimir" not in everything_in(SITE)


@pytest.mark.parametrize(
    ("folder", "options", "message"),
    [
        ("term", {}, "add --out with a folder's name"),
        ("term", {"out": Path("page.html")}, "add --out with a folder's name"),
        ("term", {"out": Path("term")}, "neither empty nor an earlier site"),
        ("term/week1", {"pseudonyms": True}, "are for a site"),
    ],
)
def test_what_would_lose_or_leak_something_is_refused(term, folder, options, message):
    with pytest.raises(InputError, match=message):
        report([Path(folder)], **options)


def test_python_gives_the_commands_tables(term):
    season([term], best=1, out=Path("tables"))
    found = arena.season(term, best=1)
    for table, file in ((found.standings, "season.csv"), (found.history, "history.csv")):
        wanted = [(row["bot"], float(row["points"])) for row in rows_of(f"tables/{file}")]
        assert list(zip(table["bot"], table["points"], strict=True)) == wanted


@pytest.mark.parametrize(("name", "size"), [("phone", PHONE), ("projector", PROJECTOR)])
def test_each_kind_of_page_opens_from_disk_and_markup_stays_text(term, another_night, tab, name, size):
    markup = "<img src=x onerror=alert(1)>"
    another_night("week3", {(markup, "70088"): "def move(view): return 'lizard'"})
    report([term], SITE)
    page = tab((SITE / "index.html").absolute().as_uri(), size)
    look(page, f"site-{name}-season")
    page.get_by_role("link", name="week2").first.click()
    page.wait_for_selector(".replay[open] .story:not(:empty)")
    look(page, f"site-{name}-night", whole=False)
    page.get_by_role("link", name="final", exact=True).click()
    see(page, "Stage 2")
    look(page, f"site-{name}-final", whole=False)
    page.get_by_role("link", name="The season").click()
    page.get_by_role("link", name="onerror").click()
    assert markup in page.inner_text("h1")
    page.go_back()
    page.get_by_role("link", name="abelard").click()
    assert page.locator(".large .changed").count() == 2
    look(page, f"site-{name}-competitor")
    page.get_by_role("link", name="Replays").first.click()
    see(page, "Paper covers rock")
    assert page.inner_text(".ending b >> nth=0") in {"brunhilde won, by 20.", "casimir won, by 20."}
    look(page, f"site-{name}-replays")
