import shutil
import subprocess
from pathlib import Path

import pytest
from traces import HANG_SECONDS

RUN = Path(__file__).parents[1] / ".ci" / "run"


@pytest.mark.parametrize(
    ("present", "installed"),
    [
        (["chromium", "firefox", "npm", "g++", "javac"], []),
        ([], ["chromium", "firefox-esr", "nodejs", "npm", "g++", "default-jdk-headless"]),
    ],
    ids=["GitHub's Ubuntu", "bare Debian"],
)
def test_the_checks_install_only_the_programs_that_are_missing(write, tmp_path, present, installed):
    write(".ci/run", RUN.read_text())
    Path(write("scripts/apt_install.sh", '#!/bin/sh\necho "$@"\n')).chmod(0o755)
    for name in ("make", *present):
        Path(write(f"bin/{name}", "#!/bin/sh\n")).chmod(0o755)
    Path("bin/dirname").symlink_to(shutil.which("dirname"))
    line = [shutil.which("bash"), ".ci/run"]
    only_these = {"PATH": str(tmp_path / "bin")}
    done = subprocess.run(line, env=only_these, capture_output=True, text=True, timeout=HANG_SECONDS, check=True)
    assert done.stdout.partition("Skipped")[0].split() == installed
