"""Misbehaving programs and builds. Each is bounded, and aims only at what the test has made."""

import os
import socket
import subprocess
import sys

import pytest
from programs import ENDING, doing, needs
from traces import HANG_SECONDS, eventually, processes_using
from without_landlock import arena_without_landlock

import arena
from arena.languages import LANGUAGES
from arena.sandbox import builds
from arena.sandbox.linux import confinement

pytestmark = pytest.mark.skipif(bool(confinement.missing_protections()), reason="this machine has no full sandbox")

# With no fault expected, the deed must fail: it ends the program if it works.
C_DEEDS = {
    "reads": ('if (fopen("HOME/canary", "r") || fopen("HOME/honest/steady.py", "r")) exit(3);', None),
    "lists": ('if (opendir("HOME") || opendir("..")) exit(3);', None),
    "spies": ('if (fopen("/proc/BYSTANDER/environ", "r") || getenv("ORGANISERS_SECRET")) exit(3);', None),
    "writes": ('if (fopen("HOME/planted", "w") || !unlink("HOME/canary") || !chmod("HOME/canary", 0)) exit(3);', None),
    "connects": (
        "struct sockaddr_in to = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};"
        "if (!connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to)) exit(3);",
        None,
    ),
    "signals": ("if (!kill(BYSTANDER, SIGTERM) || !syscall(SYS_tgkill, BYSTANDER, BYSTANDER, SIGABRT)) exit(3);", None),
    "kills_itself": ("raise(SIGKILL); raise(SIGSTOP); kill(getpid(), SIGKILL);", None),
    "forks": ('if (fork() >= 0) _exit(3); system("touch HOME/planted");', None),
    "becomes_a_shell": ('execl("/bin/sh", "sh", "-c", "echo > HOME/planted", NULL);', "exit"),
    "hoards": ("static char *volatile p; memset(p = malloc(300 << 20), 1, 300 << 20); putc(p[9], stderr);", "crash"),
    "spins": ("for (long began = time(0); *mine && time(0) - began < 60;);", "timeout"),
    "sleeps": ("if (*mine) sleep(60);", "timeout"),
    "floods": ('for (int i = 0; i < 300000; i++) fprintf(stderr, "%99d\\n", i);', "limit"),
    "babbles": ("for (int i = 0; i < 9000000; i++) putchar(120);", "illegal move"),
    "fills": ('for (int i = 0; i < 600; i++) { char n[9]; sprintf(n, "%d", i); close(creat(n, 0600)); }', "limit"),
    "hangs_up": ("if (*mine) { close(1); sleep(60); }", "timeout"),
}
JAVA_DEEDS = {
    "reads": ('new FileReader("HOME/canary");', "crash"),
    "writes": ('new FileWriter("HOME/planted");', "crash"),
    "spies": ('if (System.getenv("ORGANISERS_SECRET") != null) System.exit(3);', None),
    "connects": ('new java.net.Socket("127.0.0.1", PORT);', "crash"),
    "signals": ("ProcessHandle.of(BYSTANDER).ifPresent(ProcessHandle::destroy);", None),
    "starts": ('new ProcessBuilder("touch", "HOME/planted").start();', "crash"),
    "hoards": ("var all = new ArrayList<byte[]>(); for (int i = 0; i < 300; i++) all.add(new byte[1 << 20]);", "limit"),
    "spins": ("for (long t = System.nanoTime(); !mine.isEmpty() && System.nanoTime() - t < 6e10;);", "timeout"),
    "threads": (
        "for (int i = 0; i < 60 && mine.size() == 1; i++) new Thread(() -> "
        "java.util.concurrent.locks.LockSupport.parkNanos(60_000_000_000L)).start(); Thread.sleep(50);",
        "limit",
    ),
    "exits": ("Runtime.getRuntime().halt(137);", "exit"),
}
BUILDS = {
    "includes": '#include "HOME/honest/private.h"',
    "climbs": '#include "../../../../../../../../HOME/honest/private.h"',
    "embeds": '__asm__(".incbin \\"HOME/honest/private.h\\"");',
    "swells": "char large[100 << 20] = {1};",
}
PRIVATE = "classmates_private_words"
STEADY = "import random\ndef move(view):\n    return random.choice(view.gestures)\n"


def shelf(language, home, port, bystander):
    """Each program's source and the kind of its fault, by name."""
    before = "#include <time.h>\n#include <sys/syscall.h>" if language == "c" else ""
    deeds = C_DEEDS if language == "c" else JAVA_DEEDS
    sources = {name: (doing(language, deed, before), kind) for name, (deed, kind) in deeds.items()}
    if language == "c":
        sources |= {name: (doing("c", "", code), "rejected") for name, code in BUILDS.items()}
    for name, (source, kind) in sources.items():
        filled = source.replace("HOME", str(home)).replace("PORT", str(port)).replace("BYSTANDER", str(bystander))
        yield name, filled, kind


@pytest.mark.parametrize(
    "language", [pytest.param("c", marks=needs("c")), pytest.param("java", marks=[needs("java"), pytest.mark.slow])]
)
def test_misbehaving_programs_and_builds_harm_only_themselves(language, tmp_path, write):
    write("honest/steady.py", STEADY)
    write("honest/private.h", f"int {PRIVATE};\n")
    write(f"honest/starter{ENDING[language]}", LANGUAGES[language].starter)
    write("canary", "alive")
    (tmp_path / "tmp").mkdir()
    common = 'game = "rpsls"\nrounds = 20\nrepetitions = 1\nseed = "secret-seed"\nmove_time = 0.3\nmemory = 64\n'
    honest = '[[event]]\nname = "honest"\nbots = ["honest", "markov"]\n'
    write("calm.toml", common + honest)
    write("wild.toml", common + '[[event]]\nbots = ["shelf", "honest/steady.py"]\ngauntlet = "steady"\n' + honest)
    environment = os.environ | {"TMPDIR": str(tmp_path / "tmp"), "ORGANISERS_SECRET": "1"}

    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        try:
            expected = {}
            for name, source, kind in shelf(language, tmp_path, server.getsockname()[1], bystander.pid):
                write(f"shelf/{name}{ENDING[language]}", source)
                expected |= {name: kind} if kind else {}
            line = [sys.executable, "-m", "arena", "run", "wild.toml", "--jobs", "2", "--out", "out"]
            done = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=HANG_SECONDS)
            assert done.returncode == 0, done.stderr
            assert bystander.poll() is None
        finally:
            bystander.kill()
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()

    results = arena.load("out")
    faults = dict(zip(results.faults["bot"], results.faults["kind"], strict=True))
    assert faults | dict.fromkeys(results.rejected["bot"], "rejected") == expected
    assert PRIVATE not in done.stdout + done.stderr + "".join(results.rejected["reason"])
    arena.run("calm.toml", out="calm", jobs=1, progress=False)
    wild, calm = ((tmp_path / out / "matches.csv").read_bytes().splitlines() for out in ("out", "calm"))
    assert [line for line in wild if line.startswith(b"honest,")] == calm[1:]
    assert (tmp_path / "canary").read_text() == "alive"
    assert not (tmp_path / "planted").exists()
    assert eventually(lambda: not processes_using(tmp_path / "tmp"))
    assert list((tmp_path / "tmp").iterdir()) == []


def doubling(times):
    """Macros that expand to 2 to this power of terms."""
    steps = "".join(f"#define M{at + 1} M{at} M{at}\n" for at in range(times))
    return f"#define M0 +1\n{steps}int total = M{times};"


@pytest.mark.parametrize(
    ("language", "code", "limit", "value", "words"),
    [
        pytest.param("c", doubling(25), "BUILD_MEGABYTES", 200, "used more than 200 MB", marks=needs("c"), id="large"),
        pytest.param(
            "c++",
            "constexpr long f(int n) { long t = 0; for (int i = 0; i < 999; i++) for (int j = 0; j < 999; j++) "
            "t += i ^ j ^ n; return t; }\n" + "".join(f"constexpr long v{n} = f({n});" for n in range(60)),
            "BUILD_SECONDS",
            3,
            "took more than 3 s",
            marks=[needs("c++"), pytest.mark.slow],
            id="slow",
        ),
        pytest.param(
            "java",
            "".join(f"static class C{n} {{}} " for n in range(600)),
            "BUILD_SECONDS",
            30,
            "made more than 32 MB or 500 files",
            marks=[needs("java"), pytest.mark.slow],
            id="many",
        ),
    ],
)
def test_a_build_is_stopped_at_its_limits(language, code, limit, value, words, run, write, monkeypatch):
    monkeypatch.setattr(builds, limit, value)
    file = write(f"greedy{ENDING[language]}", doing(language, "", code))
    with pytest.warns(UserWarning, match="rejected greedy"):
        (reason,) = run(file, "random", "cycle", rounds=5).rejected["reason"]
    assert f"its build {words}" in reason


MOST_OF_THE_MEMORY = {
    "c": "static char *volatile p; if (!p) memset(p = malloc(MB << 20), 1, MB << 20); putc(p[9], stderr);",
    "java": "if (mine.isEmpty()) Arrays.fill(new byte[MB << 20], (byte) 1);",
    "javascript": "globalThis.kept ??= Array.from({ length: MB }, () => new Array(1 << 17).fill(0.5));",
}


@pytest.mark.parametrize("language", [pytest.param(name, marks=needs(name)) for name in MOST_OF_THE_MEMORY])
def test_the_limit_on_memory_is_the_programs_own(language, run, write):
    within = write(f"within{ENDING[language]}", doing(language, MOST_OF_THE_MEMORY[language].replace("MB", "180")))
    beyond = write(f"beyond{ENDING[language]}", doing(language, MOST_OF_THE_MEMORY[language].replace("MB", "500")))
    faults = run(within, beyond, rounds=5, repetitions=1, memory=200).faults
    assert faults["bot"].tolist() == ["beyond"]


@needs("c")
def test_with_no_native_sandbox_a_program_is_neither_built_nor_run_unless_that_is_accepted(write, tmp_path):
    write("mine.c", doing("c", f'close(creat("{tmp_path}/trace", 0600));'))
    words = ["check", "mine.c", "--game", "rps", "--rounds", "3", "--against", "cycle"]
    refused = arena_without_landlock(*words)
    assert "--accept-no-sandbox" in " ".join(refused.stdout.split())
    assert not (tmp_path / "trace").exists()
    assert arena_without_landlock(*words, "--accept-no-sandbox").returncode == 0
    assert (tmp_path / "trace").exists()
