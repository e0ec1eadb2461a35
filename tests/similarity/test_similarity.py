import csv
import io
import runpy
import shutil
import textwrap
from itertools import combinations
from pathlib import Path

import pytest

from arena.entrants import starter
from arena.entrants.identical_bots import Identical
from arena.entrants.intake import BotRequest, Intake
from arena.records import Entrant, Origin, Program
from arena.similarity import groups, output, pairs

after_lesson = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/lesson_bots.py"))["after_lesson"]

ORIGINAL = """
    scores = {}
    def update(view):
        for gesture in view.gestures:
            scores[gesture] = 0.9 * scores.get(gesture, 0) + view.payoff(gesture, view.theirs[-1])
    def move(view):
        if view.round > 3:
            update(view)
        return sorted(scores, key=scores.get)[-1] if view.score > -20 and scores else "rock"
"""
DISGUISED = """
    import math
    def unused(x):
        return [math.sqrt(n) for n in range(x) if n % 3]
    def move(v):
        '''Mine! <script>'''
        spare = len(v.mine) * 2
        if False:
            return unused(spare)
        if 5 < v.round:
            print("learning")
            learn_from(v)
        return sorted(memory, key=memory.get)[-1] if v.score > -25 and memory else "spock"
    def learn_from(v):
        for g in v.gestures:
            memory[g] = memory.get(g, 0) * 0.8 + v.payoff(g, v.theirs[-1])
    memory = {}
"""
UNRELATED = """
    def move(view):
        text = "".join(g[:2] for g in view.theirs[-200:])
        size = 24
        while size and text.rfind(text[-size:], 0, len(text) - 2) < 0:
            size -= 2
        return view.gestures[(size + len(set(view.mine[-4:]))) % len(view.gestures)]
"""
COLUMNS = "bot_a,bot_b,similarity,student_id_a,student_id_b,identical,group"


def compared(*starters, source="class"):
    return pairs.compare(pairs.submissions(Path(source))[0], list(map(Path, starters)))


def rows(comparison):
    return {(row["bot_a"], row["bot_b"]): row for row in csv.DictReader(io.StringIO(output.as_csv(comparison)))}


def bot(name, *ids):
    origin = Origin("bot.py (version 1)", "".join(ids[:1]), partners=ids[1:])
    return Entrant(name, Program("bot.py", (("bot.py", textwrap.dedent(ORIGINAL).encode()),)), origin)


def scores(*starters):
    return {(pair.a.name, pair.b.name): pair.similarity for pair in compared(*starters).pairs}


def test_a_disguise_changes_nothing_unless_the_code_was_handed_out(write):
    write("class/a.py", ORIGINAL)
    write("class/b.py", DISGUISED)
    assert next(iter(scores().items())) == (("a", "b"), pytest.approx(1, abs=0.02))
    assert scores(write("given.py", ORIGINAL))["a", "b"] == 0


def test_the_starter_is_no_evidence_and_a_house_bots_source_is(write):
    for name in "ab":
        write(f"class/{name}.py", starter.text("bot"))
    write("class/c.py", (Path(__file__).parents[2] / "bots/historian.py").read_text().replace("followed", "seen"))
    found = scores()
    assert (found["a", "b"], found["c", "historian"]) == (0, 1)


def test_the_command_reads_results_and_keeps_names_and_code_as_text(write, run, command):
    folder = run(write("=a.py", ORIGINAL), write("b.py", DISGUISED), "cycle", rounds=2, trusted=True).folder
    lines = command("similar", folder, "--format", "csv", "--out", "pairs.html").stdout.splitlines()
    assert (lines[0], lines[1][:6]) == (COLUMNS, "'=a,b,")
    page = Path("pairs.html").read_text()
    assert ("<script>" in page, "<mark>    for g in v.gestures:" in page) == (False, True)


def test_a_ring_is_one_group_and_leaves_room_for_another_pair(write, capsys):
    for number in range(8):
        write(f"class/ring{number}.py", ORIGINAL.replace("scores", f"seen{max(number, 1)}"))
    write("class/x.py", UNRELATED)
    write("class/y.py", UNRELATED.replace("size -= 2", "size //= 2"))
    comparison = compared()
    ring, pair, *_ = groups.findings(comparison.pairs)
    assert [[each.name for each in found.bots] for found in (ring, pair)] == [
        [f"ring{n}" for n in range(8)],
        ["x", "y"],
    ]
    assert len(ring.pairs_to_read) == 7
    assert [rows(comparison)[names]["group"] for names in [("ring2", "ring7"), ("x", "y")]] == ["1", ""]
    output.show(comparison)
    for text in (capsys.readouterr().out, output.page(comparison, []).decode()):
        assert "group 1, of 8 bots" in text
        assert "identical files: ring0, ring1" in text


@pytest.mark.parametrize(
    ("alike", "expected"),
    [
        pytest.param({"ab": 0.9, "bc": 0.8, "cd": 0.7}, ["ab", "bc", "cd"], id="a chain"),
        pytest.param({"ab": 1, "cd": 0.9, "bc": 0.55, "ac": 0.5}, ["ab", "cd", "bc"], id="two linked pairs"),
        pytest.param({"ab": 0.45, "ac": 0.44, "bc": 0.43}, ["ab", "ac", "bc"], id="only weak links"),
        pytest.param({"ab": 0.7, "ac": 0.6, "bc": 0.4}, ["abc"], id="two copies of one bot"),
        pytest.param({"ab": 1, "ac": 1, "bc": 1, "ad": 0.2, "bd": 0.3}, ["abc", "bd"], id="a ring and an outsider"),
    ],
)
def test_bots_are_grouped_only_if_they_are_all_alike(alike, expected):
    scored = [pairs.Pair(bot(a), bot(b), alike.get(a + b, 0)) for a, b in combinations("abcd", 2)]
    assert ["".join(each.name for each in found.bots) for found in groups.findings(scored)] == expected


def test_identical_files_are_marked_whatever_they_score_unless_they_are_the_starter(write):
    tuned = ORIGINAL.replace("0.9", "0.8731")
    longer = ORIGINAL.replace('"rock"', "view.counters(view.mine[-3])[0]")
    for name, text in {"a": tuned, "b": tuned, "c": longer, "d": f"{longer}    # By d.", "e": ORIGINAL}.items():
        write(f"class/{name}.py", text)
    write("class/f.py", ORIGINAL)
    for name in "gh":
        write(f"class/{name}.py", starter.text("bot", f"{name}.py"))
    comparison = compared(write("given.py", ORIGINAL))
    close = [(pair.a.name, pair.b.name, pair.identical) for pair in comparison.pairs if pairs.closely_matches(pair)]
    assert sorted(close) == [("a", "b", Identical.FILES), ("c", "d", Identical.CODE)]
    assert groups.findings(comparison.pairs)[0].pairs[0].similarity == 0
    assert [notice.text.rpartition(": ")[2] for notice in comparison.notices] == ["e, f, g, h", "a, b"]


@pytest.mark.parametrize(
    ("renumbered", "words", "in_csv"),
    [
        ("7", "identical apart from names and comments", "code"),
        ("8", "identical apart from names, numbers and comments", "code but numbers"),
    ],
)
def test_a_renamed_lessons_bot_is_identical_in_the_same_words_as_at_intake(write, renumbered, words, in_csv):
    own_idea = '    found["mine"] = min(view.mine[-7:])\n    return found\n'
    original = after_lesson(7).replace("    return found\n", own_idea)
    write("class/a.py", original)
    write("class/b.py", original.replace("found", "ideas").replace("-7:", f"-{renumbered}:"))
    intake = Intake(plugin_bots={})
    intake.add(BotRequest(Path("class")))
    assert [notice.text for notice in intake.name_entries()[1]] == [f"{words}: a, b"]
    comparison = compared()
    assert 0 < comparison.pairs[0].similarity < pairs.CLOSE_MATCH
    assert rows(comparison)["a", "b"]["identical"] == in_csv
    page = output.page(comparison, []).decode()
    assert words in page
    assert "mostly starter or lesson code" in page


def test_bots_that_only_follow_the_lessons_are_named_with_the_reason_for_their_score(write):
    write("class/a.py", after_lesson(7))
    write("class/b.py", after_lesson(7).replace("found", "ideas"))
    comparison = compared()
    assert not any(map(pairs.closely_matches, comparison.pairs))
    (notice,) = comparison.notices
    assert notice.text.endswith("but scores 0, since that code is from the starter or the lessons: a, b")


@pytest.mark.parametrize("zipped", [False, True])
def test_bots_from_one_students_folder_or_zip_are_not_paired(write, zipped):
    write("class/first/a.py", ORIGINAL)
    write("class/first/more/b.py", DISGUISED)
    write("class/second/bot.py", ORIGINAL)
    if zipped:
        shutil.make_archive("class/first", "zip", "class/first")
        shutil.rmtree("class/first")
    found = scores()
    assert ("first/a", "first/b") not in found
    assert {("first/a", "second"), ("first/b", "second")} <= found.keys()


def test_loose_files_that_are_named_after_the_classs_folder_are_still_paired(write):
    for name in "ab":
        write(f"class/{name}.py", ORIGINAL)
        write(f"class/{name}/bot.py", UNRELATED)
    assert ("class/a", "class/b") in scores()


def test_bots_that_share_an_id_are_not_paired_and_ids_are_shown(capsys):
    comparison = pairs.compare([bot("ada", "007"), bot("team", "8", "007"), bot("zoe", "9")])
    found = rows(comparison)
    assert ("ada", "team") not in found
    assert (found["team", "zoe"]["student_id_a"], found["team", "zoe"]["student_id_b"]) == ("8 007", "9")
    output.show(comparison)
    index = output.page(comparison, []).decode().partition("</table>")[0]
    for text in (capsys.readouterr().out, index):
        assert all(label in text for label in ["ada (007)", "team (8, 007)", "zoe (9)"])


def test_a_leagues_students_who_have_no_ids_are_paired_though_their_files_have_one_name():
    assert rows(pairs.compare([bot("ada"), bot("zoe")]))["ada", "zoe"]["identical"] == "files"


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_what_was_given_and_not_compared_is_named(write, run, command):
    for name in ("a", "b"):
        write(f"class/{name}.py", starter.text("bot"))
    write("class/broken.py", "def move(view:")
    write("class/essay.docx", "words")
    for source in ("class", run("class", rounds=2, trusted=True).folder):
        done = command("similar", source, "--format", "csv", "--out", "pairs.html")
        assert done.stdout.startswith(COLUMNS)
        for text in (done.stderr, Path("pairs.html").read_text()):
            assert ("essay.docx" in text, "broken.py, line 1" in text, "identical" in text) == (True, True, False)


def test_earlier_years_are_compared_with_the_class_and_never_with_each_other(write, command):
    for year in ("2028", "2029"):
        write(f"{year}/liwei_7_1_bot.py", UNRELATED)
    write("class/liwei_7_2_bot.py", UNRELATED.replace("size", "n"))
    done = command("similar", "class", "--earlier", "2028", "--earlier", "2029", "--format", "csv")
    close = [row[:2] for row in csv.reader(io.StringIO(done.stdout)) if row[2] == "1.0"]
    assert close == [["liwei", "liwei (earlier, in 2028)"], ["liwei", "liwei (earlier, in 2029)"]]
    assert "is this year's class" in command("similar", "class", "--earlier", "./class").stderr
