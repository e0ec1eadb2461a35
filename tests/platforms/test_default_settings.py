"""A teacher's main jobs with default settings, as whole commands. This is the short suite for every system."""

import csv
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest
from page_forms import form_on
from traces import HANG_SECONDS, eventually

HUNTER = "def move(view):\n    return view.counters(view.theirs[-1])[0] if view.theirs else 'rock'\n"
ARENA = [sys.executable, "-m", "arena"]


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def arena(*words):
    done = subprocess.run(
        [*ARENA, *words], input="", capture_output=True, text=True, errors="replace", timeout=HANG_SECONDS
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_class_is_played_reported_and_graded_and_cannot_read_the_teachers_files():
    (secret := Path("secret.txt").absolute()).write_text("paper")
    files = {
        "Ada_1_assignsubmission_file/bot.py": HUNTER,
        "Bo_2_assignsubmission_file/bot.py": f"def move(view):\n    return open({str(secret)!r}).read()\n",
        "Cy_3_assignsubmission_file/bot.py": "import helper\ndef agent(obs, conf):\n    return helper.SIGN\n",
        "Cy_3_assignsubmission_file/helper.py": "SIGN = int(open('sign.txt').read())\n",
        "Cy_3_assignsubmission_file/sign.txt": "2",
    }
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    size = ["--game", "rps", "--rounds", "20", "--repetitions", "2", "--seed", "1"]
    arena("run", "--bot", "class.zip", "--bot", "constant", *size, "--out", "out")
    assert {row["bot"]: row["sandbox"] in ("native", "wasm") for row in rows("out/entrants.csv")}.items() >= {
        ("Ada", True), ("Bo", True), ("Cy", True),
    }  # fmt: skip
    assert {(row["bot"], row["line"]) for row in rows("out/faults.csv")} == {("Bo", "2")}
    scores = {(row["bot_a"], row["bot_b"]): row["score"] for row in rows("out/matches.csv")}
    assert (scores["Ada", "constant"], scores["Cy", "constant"]) == ("19", "-20")
    arena("report", "out")
    assert "Ada" in Path("out/report.html").read_text(encoding="utf-8")
    Path("book.csv").write_text("ID,Name\n1,Ada\n2,Bo\n3,Cy\n")
    Path("rubric.toml").write_text("credit = 'threshold'\n[opponents]\nconstant = 1\n")
    arena(
        "grades", "out", "--gradebook", "book.csv", "--column", "Mark", "--out", "marks.csv", "--rubric", "rubric.toml"
    )
    ada, bo, cy = (float(row["Mark"]) for row in rows("marks.csv"))
    assert ada > cy > bo


def test_check_names_the_line_of_an_endless_loop_and_of_a_long_sleep():
    """Wine can't give another process's CPU time, so any second looks like sleep. The loop must be stopped sooner."""
    for deed in ("while time.time() < END: pass", f"time.sleep({HANG_SECONDS})"):
        Path("slow.py").write_text(f"import time\nEND = time.time() + {HANG_SECONDS}\ndef move(view):\n    {deed}\n")
        done = subprocess.run([*ARENA, "check", "slow.py", "--move-time", "0.02"], input=b"", capture_output=True)
        assert done.returncode == 1
        assert re.search(rb"slow.py, line 4: (took|slept)", done.stdout), done


def test_a_bot_that_sleeps_in_a_plain_process_gets_a_timeout_and_the_run_ends():
    nap = f"import time\ndef move(view):\n    time.sleep({2 * HANG_SECONDS} * view.round)\n    return 'rock'\n"
    Path("sleeper.py").write_text(nap)
    size = ["--game", "rps", "--rounds", "3", "--repetitions", "1", "--move-time", "1", "--jobs", "1"]
    plain_process = ["--sandbox", "native", "--accept-no-sandbox"]
    arena("run", "--bot", "sleeper.py", "--bot", "constant", *size, *plain_process, "--out", "out")
    faults = [(row["bot"], row["kind"], row["message"]) for row in rows("out/faults.csv")]
    assert faults == [("sleeper", "timeout", "slept or waited for more than 3 s for a move")]


def test_check_passes_a_good_bot_and_a_quoted_pattern_is_one_argument():
    Path("class").mkdir()
    for name in "ab":
        Path(f"class/{name}.py").write_text(HUNTER)
    assert "a is ready" in arena("check", "class/a.py", "--rounds", "20")
    arena("run", "--bot", "class/*.py", "--game", "rps", "--rounds", "5", "--jobs", "1", "--out", "out")
    assert [row["bot"] for row in rows("out/entrants.csv")] == ["a", "b"]


def until(found):
    assert eventually(found, pause=0.3), Path("server.log").read_text()


def submit(client, token, source):
    student = {"Authorization": f"Bearer {token}"}
    client.post("/api/v1/versions", json={"filename": "bot.py", "source": source}, headers=student)
    status = lambda: client.get("/api/v1/versions/1", headers=student).json()["status"]  # noqa: E731
    until(lambda: status() in ("passed", "failed"))
    return status()


def test_a_league_night_goes_from_submission_to_results():
    Path("night.toml").write_text('game = "rps"\nrounds = 20\nrepetitions = 2\nbots = ["constant"]\n')
    line = [*ARENA, "serve", "--port", "0", "--jobs", "1", "--tournament", "night.toml"]
    with open("server.log", "w") as log:
        server = subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True)
    try:
        link = re.search(r"http://\S+", server.stdout.readline())[0]
        with httpx.Client(base_url=link.partition("/o/")[0], trust_env=False, timeout=HANG_SECONDS) as client:
            client.get(link)
            key = {"key": re.search(r'name="key" value="(\w+)"', client.get("/organiser").text)[1]}
            roster = {"file": ("a.csv", "id,name\n1,Ada\n2,Bo\n")}
            preview = client.post("/organiser/students/preview", data=key, files=roster)
            links = form_on(preview, "/load").send(client)
            spy = f"def move(view):\n    return open({str(Path('night.toml').absolute())!r}).read() and 'paper'"
            for token, source, verdict in zip(
                re.findall(r"/s/(\w+)", links.text), (HUNTER, spy), ("passed", "failed"), strict=True
            ):
                assert submit(client, token, source) == verdict
            for step, state in (("freeze", "ready"), ("start", "finished")):
                form_on(client.get("/organiser"), "/step").send(client, {"step": step})
                until(lambda state=state: client.get("/api/v1/nights/1").json()["state"] == state)
            assert "javascript" in client.get("/static/site.js").headers["content-type"]
        assert [row["bot"] for row in rows("league/nights/night-1/standings.csv")] == ["Ada", "constant"]
    finally:
        server.kill()
        server.communicate()
    assert "Traceback" not in Path("server.log").read_text()


def test_a_command_plays_by_reading_and_writing_lines():
    client = "import sys\nfor line in sys.stdin:\n    if line.startswith('MOVE'):\n        print('paper', flush=True)\n"
    Path("client.py").write_text(client)
    Path("rock.py").write_text("def move(view):\n    return 'rock'\n")
    python = getattr(sys, "_base_executable", sys.executable)
    bots = f"['rock.py', {{ command = ['{python}', 'client.py'], name = 'mine' }}]"
    Path("t.toml").write_text(f"game = 'rps'\nrounds = 20\nrepetitions = 2\nbots = {bots}\n")
    arena("run", "t.toml", "--out", "out", "--jobs", "1", "--accept-no-sandbox")
    assert rows("out/faults.csv") == []
    assert [(row["bot_a"], row["score"]) for row in rows("out/matches.csv")] == [("mine", "20")] * 2
