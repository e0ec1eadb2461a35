import warnings
from dataclasses import dataclass, field

import pytest

import arena
from arena.report import html_page

NAMES = ("<script>alert(1)</script>", '_under "it\'s" $x^$', "石头, 剪刀 \x1b[31m")
MESSAGE = "</script><img src=x onerror=alert(2)> $x^$ 石头 \x1b[2J"
FAULTY = f"""
def move(view):
    if view.round == 7 and list(view.theirs) == ["rock"] * 7:
        raise ValueError({MESSAGE!r})  # source-marker
    return "paper"
"""
LEAGUE = """
rounds = 30
repetitions = 3

[[event]]
game = "rpsls"

[[event]]
game = "penney"
bots = ["random", "counter-sequence"]
"""


@pytest.fixture(scope="session")
def league(tmp_path_factory):
    """Awkward names for a rock, a lizard and a Spock; a paper that crashes against the rock; and a rejected file."""
    home = tmp_path_factory.mktemp("league")
    files = {f"{g}.py": f"def move(view):\n    return {g!r}" for g in ("rock", "lizard", "spock")}
    files |= {"faulty.py": FAULTY, "broken.py": "def move(view)"}
    for name, source in files.items():
        (home / name).write_text(source, encoding="utf-8")
    entries = [f"{{bot = '{file}', name = {_toml(name)}}}" for file, name in zip(files, NAMES, strict=False)]
    bots = f"bots = [{', '.join(entries)}, 'faulty.py', 'broken.py']"
    (home / "league.toml").write_text(LEAGUE.replace('"rpsls"', f'"rpsls"\n{bots}'), encoding="utf-8")
    with warnings.catch_warnings(action="ignore"):
        return arena.run(home / "league.toml", seed="seed-marker", out=home / "out", trusted=True, progress=False)


def _toml(text):
    return '"' + "".join(f"\\u{ord(letter):04x}" for letter in text) + '"'


@pytest.fixture(scope="session")
def report(league):
    with warnings.catch_warnings(action="error"):
        html_page.write(league, league.folder / "report.html")
    return league.folder / "report.html"


@dataclass
class Visit:
    tab: object
    requests: list = field(default_factory=list)
    complaints: list = field(default_factory=list)


@pytest.fixture(scope="module")
def watched(browser):
    visit = Visit(tab := browser.new_page(offline=True))
    tab.on("request", lambda request: visit.requests.append(request.url))
    tab.on("console", lambda message: visit.complaints.append(message.text))
    tab.on("pageerror", lambda error: visit.complaints.append(error.message))
    tab.on("dialog", lambda dialog: (visit.complaints.append(dialog.message), dialog.dismiss()))
    return visit


@pytest.fixture
def visit(watched, report):
    """The report, newly opened. Any console message, error, dialog or request for something else fails the test."""
    watched.requests.clear()
    watched.complaints.clear()
    watched.tab.set_viewport_size({"width": 1100, "height": 700})
    watched.tab.goto(report.as_uri())
    watched.tab.wait_for_selector(".story:empty", state="detached")
    yield watched
    assert watched.complaints == []
    assert [url for url in watched.requests if not url.startswith("data:")] == [report.as_uri()]
