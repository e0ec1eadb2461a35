"""The real command, with its background processes."""

import errno
import shutil
import signal
import socket
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx2
import psutil
import pytest
from traces import eventually, processes_using
from visitors import bearer

from arena.errors import TooManyFiles
from arena.league import server_log
from arena.league.database import Database
from arena.league.nights import runner
from arena.league.nights.store import Nights, State
from arena.store import Reader

DICE = "import random\ndef move(view):  # {}\n    return random.choice(view.gestures[:3])"


def nothing_is_left(tmp_path):
    return eventually(lambda: not processes_using(tmp_path / "tmp") and not list((tmp_path / "tmp").iterdir()))


@pytest.mark.slow
def test_kill_9_loses_no_acknowledged_submission_and_the_night_resumes_to_the_same_standings(serve, tmp_path):
    server = serve()
    server.organiser.choose(rounds=20, repetitions=3, finalists=4)
    tokens, acknowledged = server.organiser.enrol(*"ABCDEF"), []

    def keep_submitting(token):
        with suppress(httpx2.TransportError):
            for attempt in range(4):
                source = DICE.format(f"{token[:9]} {attempt}")
                acknowledged.append((token, server.submit(token, source).json()["number"], source))
                if len(acknowledged) >= 12:
                    server.process.kill()

    students = [threading.Thread(target=keep_submitting, args=[token]) for token in tokens]
    for action in (threading.Thread.start, threading.Thread.join):
        for student in students:
            action(student)
    assert 12 <= len(acknowledged) < 24
    assert nothing_is_left(tmp_path)

    server = serve()
    for token, number, source in acknowledged:
        assert server.client.get(f"/s/{token}/versions/{number}").text == source
    for token in tokens:
        server.submit(token, DICE)
    server.step("freeze", "ready")
    assert all(server.checked(token, number)["status"] == "passed" for token, number, _ in acknowledged)
    Path("twin").mkdir()
    Database(Path("data")).rows("VACUUM INTO 'twin/league.db'")
    shutil.copytree("data/nights", "twin/nights")
    server.organiser.step("start")
    assert eventually(lambda: played("data") >= 3)
    server.process.kill()
    assert nothing_is_left(tmp_path)
    assert played("data") < 39

    server = serve()
    Nights(twin := Database(Path("twin"))).move((State.READY,), State.RUNNING)
    runner.advance_night(twin, 1)
    assert eventually(lambda: server.night()["state"] == "finished")
    for name in ("standings.csv", "matches.csv", "bouts.csv"):
        assert Path("data/nights/night-1", name).read_bytes() == Path("twin/nights/night-1", name).read_bytes()


def played(data):
    return Reader(Path(data, "nights/night-1")).fixture_count()


@pytest.mark.slow
def test_arena_submit_shows_the_check_and_ctrl_c_leaves_nothing_behind(serve, command, write, tmp_path):
    server = serve()
    server.organiser.choose(rounds=20)
    (token,) = server.organiser.enrol("Ada")
    link = f"{server.address}/s/{token}"
    broken = command("submit", write("bot.py", "def move(view):\n    return 1 / 0"), "--link", link)
    assert (broken.returncode, "bot.py, line 2: ZeroDivisionError" in broken.stdout) == (1, True)
    write("aid.py", DICE)
    good = command("submit", write("bot.py", "import aid\ndef move(view):\n    return aid.move(view)"), "--link", link)
    assert "Sent with aid.py." in good.stdout
    assert (good.returncode, "Version 2 is the one that plays." in good.stdout) == (0, True)
    wrong = command("submit", "bot.py", "--link", link[:-1])
    assert (wrong.returncode, "link isn't valid" in wrong.stderr) == (2, True)
    assert len(server.client.get("/api/v1/me", headers=bearer(token)).json()["versions"]) == 2
    assert "another server is using data" in command("serve", "--data", "data", "--port", 0).stderr
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait() == 0
    assert nothing_is_left(tmp_path)
    gone = command("submit", "bot.py", "--link", link)
    assert (gone.returncode, gone.stderr) == (1, f"arena: can't reach {server.address}: Connection refused\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
@pytest.mark.slow
def test_after_a_clean_stop_the_one_file_holds_the_league(serve, number):
    server = serve()
    server.organiser.enrol("Ada", "Bo")
    server.process.send_signal(number)
    assert server.process.wait() == 0
    Path("copy").mkdir()
    shutil.copy("data/league.db", "copy")
    assert Database(Path("copy")).value("SELECT count(*) FROM students") == 2


def test_running_out_of_files_is_one_warning_wherever_it_is_noticed(capsys):
    server_log.warn_once.cache_clear()
    server_log.warn_of(OSError(errno.EMFILE, "in any language"), "from the supervisor")
    server_log.warn_of(TooManyFiles("in any words"), "from a background process")
    server_log.warn_once(server_log.TOO_MANY_FILES)
    assert capsys.readouterr().err == f"arena: {server_log.TOO_MANY_FILES}\n"


@pytest.mark.slow
def test_a_stop_with_pages_open_is_quiet_and_too_many_files_is_one_warning(serve):
    server = serve()
    seat = server.client.post("/play", data={"against": "anyone"}).headers["location"]
    version = server.client.get(f"{seat}/state").json()["version"]
    with ExitStack() as stack:

        def connect():
            return stack.enter_context(socket.create_connection(("127.0.0.1", int(server.address.split(":")[2]))))

        connect().sendall(f"GET {seat}/state?after={version} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE, (60, 60))
        for _ in range(80):
            connect()
        assert eventually(Path("server.log").read_text)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0
    (warning,) = Path("server.log").read_text().splitlines()
    assert "limit of open files" in warning
