"""`setup.sh` on imitations of Gradescope's images, whose programs only record how they were called."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from traces import HANG_SECONDS

from arena.assignments.teachers_files import TEMPLATES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="an autograder runs on Linux")

OLD = (3, 10, 12, "final", 0)
CANDIDATE = (3, 11, 0, "candidate", 1)
RELEASED = (3, 11, 9, "final", 0)
PROGRAM = """#!{python} -S
import collections, os, pathlib, shutil, sys

name = os.path.basename(sys.argv[0])
words = sys.argv[1:]

def install(*paths):
    for path in map(pathlib.Path, paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy("released", path)

if words[0] == "-c":
    sys.modules["ensurepip"] = sys
    sys.version_info = collections.namedtuple("Version", "major minor micro releaselevel serial")(*{version})
    exec(words[1])
with open("calls", "a") as calls:
    print(name, *words, file=calls)
if "venv" in words:
    install(words[-1] + "/bin/pip", words[-1] + "/bin/arena")
elif name == "dnf":
    install("bin/python3.11")
elif "python3-pip" in words:
    os.remove("no-pip")
elif "pip" in words and os.path.exists("no-pip"):
    sys.exit(1)
elif "--target" in words:
    install(words[words.index("--target") + 1] + "/bin/uv")
"""


def set_up(programs, has_pip=True):
    """The finished process, and each call that it made."""
    for folder in ("bin", "source"):
        Path(folder).mkdir()
    for tool in ("dirname", "mktemp"):
        Path("bin", tool).symlink_to(shutil.which(tool))
    versions = {f"bin/{name}": version for name, version in programs.items()} | {"released": RELEASED}
    for path, version in versions.items():
        Path(path).write_text(PROGRAM.format(python=sys.executable, version=version))
        Path(path).chmod(0o755)
    if not has_pip:
        Path("no-pip").touch()
    script = TEMPLATES.get_template("setup.sh").render(wheel="arena.whl", libraries="", apt_packages="", python="3.12")
    Path("source/setup.sh").write_text(script)
    environment = {"PATH": str(Path("bin").absolute()), "TMPDIR": str(Path.cwd())}
    words = [shutil.which("bash"), "source/setup.sh"]
    done = subprocess.run(words, env=environment, capture_output=True, text=True, timeout=HANG_SECONDS)
    return done, Path("calls").read_text().splitlines()


@pytest.mark.parametrize(
    ("programs", "has_pip", "maker", "installs"),
    [
        ({"python3": RELEASED}, True, "python3", []),
        ({"python3": OLD, "apt-get": OLD}, True, "uv", []),
        ({"python3": OLD, "apt-get": OLD}, False, "uv", ["apt-get install -y python3-pip"]),
        ({"python3": OLD, "python3.11": CANDIDATE, "apt-get": OLD}, True, "uv", []),
        ({"python3": CANDIDATE}, True, "uv", []),
        ({"python3": OLD, "dnf": OLD}, False, "python3.11", ["dnf install -y python3.11"]),
    ],
)
def test_the_environment_gets_a_released_python_on_any_image(programs, has_pip, maker, installs):
    done, calls = set_up(programs, has_pip)
    assert done.returncode == 0, done.stderr
    assert [call.split()[0] for call in calls if " venv " in call] == [maker]
    assert [call for call in calls if " install -y " in call] == installs
    assert calls[-1].startswith("arena check")


def test_an_image_that_can_get_no_python_says_what_to_do():
    done, _ = set_up({"python3": OLD}, has_pip=False)
    assert done.returncode == 1
    assert "choose a newer base image" in done.stderr
