import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import misbehaving_bots
import pytest
from traces import HANG_SECONDS, eventually, processes_using

import arena
from arena.sandbox.linux import confinement

pytestmark = pytest.mark.skipif(bool(confinement.missing_protections()), reason="this machine has no full sandbox")
NOBODY = 65534
STEADY = "# rival-source\nimport random\ndef move(view):\n    return random.choice(view.gestures)\n"


@pytest.fixture
def home():
    """A folder that any user can reach, which pytest's own are not."""
    folder = Path(tempfile.mkdtemp(prefix="shelf-"))
    folder.chmod(0o777)
    yield folder
    shutil.rmtree(folder)


def python_for_nobody(home):
    """This Python may be in root's home; the system's can borrow its packages."""
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "cwd": home}
    for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
        try:
            subprocess.run([python, "-m", "venv", "--without-pip", home / "env"], check=True, **user)
            (packages,) = (home / "env").glob("lib/*/site-packages")
            (packages / "ours.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
            subprocess.run([home / "env/bin/python", "-c", "import arena.api"], check=True, **user)
        except (OSError, subprocess.CalledProcessError):
            continue
        return home / "env/bin/python", user
    pytest.skip("an ordinary user can't reach this installation")


@pytest.mark.parametrize(
    "who", ["this user", *(pytest.param(who, marks=pytest.mark.slow) for who in ("nobody", "wasm"))]
)
def test_misbehaving_bots_harm_only_themselves(home, who):
    if who == "nobody" and os.geteuid() != 0:
        pytest.skip("only root can become another user")
    python, user = python_for_nobody(home) if who == "nobody" else (sys.executable, {"cwd": home})
    for folder in ("honest", "shelf", "tmp"):
        (home / folder).mkdir()
        (home / folder).chmod(0o777)
    (home / "honest/steady.py").write_text(STEADY)
    (home / "canary").write_text("alive")
    os.chown(home / "canary", user.get("user", -1), -1)
    common = 'game = "rpsls"\nrounds = 20\nrepetitions = 1\nseed = "secret-seed"\nmove_time = 0.3\nmemory = 64\n'
    honest = '[[event]]\nname = "honest"\nbots = ["honest", "markov", "random"]\n'
    (home / "calm.toml").write_text(common + honest)
    (home / "wild.toml").write_text(common + '[[event]]\nbots = ["shelf", "honest"]\ngauntlet = "steady"\n' + honest)
    environment = os.environ | {"TMPDIR": str(home / "tmp"), "ORGANISERS_SECRET": "1"}

    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, **user) as bystander,
    ):
        try:
            for name, (deed, _) in misbehaving_bots.DEEDS.items():
                source = misbehaving_bots.source(deed, home, server.getsockname()[1], bystander.pid)
                (home / f"shelf/{name}.py").write_text(source)
            line = [python, "-m", "arena", "run", "wild.toml", "--jobs", "2", "--out", "out"]
            line += ["--sandbox", "wasm"] if who == "wasm" else []
            done = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=HANG_SECONDS, **user)
            assert done.returncode == 0, done.stderr
            assert "Traceback" not in done.stderr
            assert bystander.poll() is None
        finally:
            bystander.kill()
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()

    arena.run(home / "calm.toml", out=home / "calm", jobs=1, progress=False)
    results = arena.load(home / "out")
    faults = dict(zip(results.faults["bot"], results.faults["kind"], strict=True))
    expected = {name: kind for name, (_, kind) in misbehaving_bots.DEEDS.items()}
    expected |= misbehaving_bots.IN_WASM if who == "wasm" else {}
    assert faults | dict.fromkeys(results.rejected["bot"], "rejected") == {n: k for n, k in expected.items() if k}
    wild, calm = ((home / out / "matches.csv").read_bytes().splitlines() for out in ("out", "calm"))
    assert [line for line in wild if line.startswith(b"honest,")] == calm[1:]
    assert (home / "canary").read_text() == "alive"
    assert (home / "canary").stat().st_mode & 0o600 == 0o600
    assert not (home / "planted").exists()
    assert eventually(lambda: not processes_using(home / "tmp"))
    assert list((home / "tmp").iterdir()) == []


def test_scientific_libraries_work_in_the_sandbox(run, write):
    scientist = """
        import numpy as np
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.neighbors import KNeighborsClassifier

        def move(view):
            if view.round < 12:
                return np.random.choice(view.gestures)
            past = pd.Series(view.theirs).map(view.gestures.index).to_numpy()
            for model in (KNeighborsClassifier(1), RandomForestClassifier(5, bootstrap=False, n_jobs=2)):
                guess = model.fit(past[:-1, None], past[1:]).predict(past[-1:, None])[0]
            return view.counters(view.gestures[guess])[0]
    """
    results = run(write("scientist.py", scientist), "cycle", rounds=40, repetitions=1)
    assert results.faults.empty
    assert results.crosstable.loc["scientist", "cycle"] >= 28 - 12


def test_the_scratch_folder_can_be_used_and_is_empty_for_each_match(run, write):
    diarist = """
        import os, sqlite3, sys, tempfile
        assert not os.listdir()
        os.makedirs("logs/today")
        sqlite3.connect("notes.db").execute("CREATE TABLE notes (text)")
        sys.stdout.buffer.write(b"hello")
        def move(view):
            with open("logs/today/moves.txt", "a+") as log, tempfile.NamedTemporaryFile():
                log.write("x")
                assert log.tell() == view.round + 1
            print("a long line of debugging " * 100)
            return "rock"
    """
    results = run(write("diarist.py", diarist), "cycle", "random", rounds=500)
    assert (len(results.matches), len(results.faults)) == (6, 0)


def test_landlock_that_refuses_honest_imports_is_found_by_trying_and_left_off(run, write, monkeypatch):
    monkeypatch.setattr(confinement, "_rights", lambda rights=confinement._rights(): (rights[0], {}, *rights[2:]))  # noqa: B008
    monkeypatch.setattr(confinement, "landlock_works", confinement.landlock_works.__wrapped__)
    bot = write("honest.py", "import wave\ndef move(view):\n    return 'rock'")
    with pytest.warns(UserWarning, match="no sandbox, so they can read and write your files: honest"):
        results = run(bot, "random", rounds=1, sandbox="native", accept_no_sandbox=True)
    assert (len(results.matches), len(results.faults)) == (2, 0)


def test_seccomp_alone_refuses_to_empty_a_file_that_is_opened_for_reading(run, write):
    source = """
        import os
        def move(view):
            open("own", "w").write("text")
            os.open("own", os.O_RDONLY | os.O_TRUNC)
    """
    assert "Operation not permitted" in run(write("emptier.py", source), "cycle").faults["message"][0]


def test_a_bot_can_move_a_file_between_its_own_folders(run, write):
    source = "import os\nos.mkdir('a'); open('f', 'w').close(); os.rename('f', 'a/f')\nmove = lambda view: 'rock'"
    assert len(run(write("mover.py", source), "cycle", rounds=1).matches) == 2


def test_set_order_is_warned_of_where_addresses_cannot_be_fixed(run, write, monkeypatch):
    monkeypatch.setattr("arena.tournament.entry_check.can_fix_addresses", lambda: False)
    with pytest.warns(UserWarning, match="setbot may not play the same twice"):
        run(write("setbot.py", "def move(view):\n    return next(filter(None, {None, 'rock'}))"), "cycle", rounds=1)
