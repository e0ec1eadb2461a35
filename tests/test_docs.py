"""A page's blocks are followed in order: one that starts with `# name.ext` is saved, and sh and python are run."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import warm

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def shell(block):
    environment = os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    for line in block.replace("\\\n", "").splitlines():
        if line.startswith("arena ") and not re.search(r"[|<>$;&*]", line):
            yield warm.command(*shlex.split(line, comments=True)[1:])
        else:
            yield subprocess.run(line, shell=True, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_work_and_its_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text):
        if named := re.match(r"# (\w+\.\w+)\n", block):
            Path(named[1]).write_text(block, encoding="utf-8")
        elif language in ("sh", "python"):
            for done in shell(block) if language == "sh" else [warm.python(block)]:
                assert done.returncode == 0, f"{block}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
    links = re.findall(r"\]\((?!http|#)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
