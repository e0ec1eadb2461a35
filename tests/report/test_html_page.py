import base64
import html
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

import arena
from arena.games import MatchRules, Round, built_in
from arena.records import BotReport, Match
from arena.report import html_page, html_tables
from arena.report.narration import verdict_in_words

pytestmark = pytest.mark.filterwarnings("error", "ignore:rejected", "ignore:identical apart")


def drawings(text):
    return [base64.b64decode(data).decode() for data in re.findall(r"svg\+xml;base64,([^\"]+)", text)]


def words(text):
    text = re.sub(r"(?s)<(script|style).*?</\1>", "", text)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", text)).split())


def test_the_command_writes_into_the_folder_and_prints_the_path(run, command):
    run("cycle", "constant", rounds=5, repetitions=1, out="night", trusted=True)
    done = command("report", "night")
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, str(Path("night/report.html")), "")
    text = words(Path("night/report.html").read_text(encoding="utf-8"))
    assert "luck can't be measured" in text
    assert not re.search(r"\b(nan|None)\b|<NA>", text)


def test_an_earlier_report_is_replaced_and_no_other_file_is(league, report, monkeypatch):
    monkeypatch.setattr(html_page, "render", lambda _: "new")
    html_page.write(league, earlier := Path(shutil.copy(report, "old.html")))
    assert earlier.read_text() == "new"
    with pytest.raises(arena.InputError, match="not an earlier report"):
        html_page.write(league, league.folder / "arena.db")
    with pytest.raises(arena.InputError, match="is not a file"):
        html_page.write(league, league.folder)
    with pytest.raises(arena.InputError, match="can't write"):
        html_page.write(league, earlier / "report.html")


def test_the_page_holds_no_seed_source_traceback_or_path(league, report):
    text = report.read_text(encoding="utf-8")
    everything = html.unescape(text) + "".join(drawings(text))
    for secret in ("seed-marker", "source-marker", "raise ValueError", 'File "', league.folder.parent.name):
        assert secret not in everything


def test_student_ids_are_left_out_even_where_a_bot_is_named_by_one(run):
    with zipfile.ZipFile("class.zip", "w") as archive:
        archive.writestr("lee_70011_1_bot.py", "def move(view):\n    return 'rock'")
        archive.writestr("lee_70022_2_bot.py", "def move(view):\n    raise OSError('70022: /home/teacher/marks.csv')")
        archive.writestr("anon_70033_3_bot.py", "def move(view)")
    with pytest.warns(UserWarning, match="forfeited every match"):
        results = run("class.zip", rounds=5, trusted=True)
    assert set(results.entrants["bot"]) == {"lee (70011)", "lee (70022)"}
    text = html_page.render(results)
    assert not re.search(r"70011|70022|70033|teacher", words(text) + re.sub(r"\d+\.\d+", "", "".join(drawings(text))))
    assert all(alias in text for alias in ("lee (no. 1)", "lee (no. 2)", "anon_no. 3"))


def test_the_pictures_spell_hostile_names_as_text(report):
    heat_map = ElementTree.fromstring(drawings(report.read_text(encoding="utf-8"))[0])
    labels = {label.text[1:].strip() for label in heat_map.findall(".//{*}text")}
    assert {"<script>alert(1)</script>", '_under "it\'s" $x^$', r"石头, 剪刀 \x1b[31m"} <= labels


def test_cycles_forfeits_and_rejections_are_told_and_only_penney_has_a_luck_table(report):
    text = report.read_text(encoding="utf-8")
    assert re.findall(r'id="(e\d)-luck"', text) == ["e2"]
    assert "Crash in 3 matches, the earliest against <script>alert(1)</script> in round 7" in words(text)
    assert "faulty†" in words(text)
    assert "broken.py, line 1: SyntaxError" in words(text)
    assert ", which beats " in words(text)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"gauntlet": "frequency", "rounds": 10}, "Each bar is the mean score of frequency"),
        ({"best_of": 3}, "rpsls, best of 3"),
        ({"game": "rps101", "rounds": 10}, "rps101, 10 rounds a match"),
        ({"game": "penney", "length": 10, "rounds": 2}, "Expected score"),
    ],
    ids=["gauntlet", "best-of", "rps101", "penney-10"],
)
def test_every_kind_of_event_has_a_report(run, settings, expected):
    text = words(
        html_page.render(run("random", "frequency", *["cycle"] * ("gauntlet" in settings), trusted=True, **settings))
    )
    assert expected in text
    assert not re.search(r"\b(nan|None)\b|<NA>", text)


def test_an_unfinished_run_says_so_and_an_event_not_begun_is_empty(league):
    shutil.copytree(league.folder, "part")
    with closing(sqlite3.connect("part/arena.db")) as database, database:
        kept = "(SELECT min(id) FROM fixtures WHERE event = 'rpsls')"
        for table, key in (("moves", "fixture"), ("faults", "fixture"), ("matches", "fixture"), ("fixtures", "id")):
            database.execute(f"DELETE FROM {table} WHERE {key} != {kept}")
    text = words(html_page.render(arena.load("part")))
    assert all(said in text for said in ("Unfinished.", "No match of this event", "It has not played yet."))
    assert not re.search(r"\b(nan|None)\b|<NA>", text)


def test_a_bot_is_not_tied_with_one_whose_name_is_part_of_its_rivals(run, write):
    moves = {"Ada": "paper", "Bo": "rock", "Lovelace, Ada": "rock", "Lovelace": "scissors"}
    files = {move: write(f"{move}.py", f"def move(view): return '{move}'") for move in moves.values()}
    bots = [{"bot": files[move], "name": name} for name, move in moves.items()]
    results = run(*bots, game="rps", rounds=100, repetitions=10, rank_by="score", trusted=True)
    assert list(results.standings["bot"]) == ["Ada", "Bo", "Lovelace, Ada", "Lovelace"]
    assert html_tables.ties(results) == {"Ada": [], "Bo": [range(3, 4)], "Lovelace, Ada": [range(2, 3)], "Lovelace": []}


@pytest.mark.parametrize(
    ("best_of", "score", "verdict", "words"),
    [
        (0, -20, -1, "bo won, by 20."),
        (0, 3, 0, "It was a draw: ada was 3 ahead, which is too little to count as a win."),
        (3, 0, -1, "bo won, by 2 rounds to 1."),
    ],
)
def test_a_replay_ends_in_one_plain_verdict(best_of, score, verdict, words):
    game = built_in("rps")
    rules = replace(MatchRules.fixed(game, 3), best_of=best_of)
    throws = [("paper", "rock"), ("rock", "paper"), ("rock", "paper")]
    moves = game.pack([Round(a, b, "", game.outcome(a, b, "")) for a, b in throws])
    match = Match(0, 3, score, verdict, moves, BotReport(), BotReport())
    assert verdict_in_words(rules, match, ("ada", "bo")) == words
