import re
from pathlib import Path

import pytest
from browsing import look

from arena.cli.assignment import assignment

MORE_LINES = '\n[by_hand]\nreport = 5\n"explaining it aloud" = 5\n'
INSTRUCTIONS = """Upload `bot.py` to the course's page, under **Week 6**. The last upload counts.

- You may talk about ideas, but write your own code.
- Say in a comment what help you had, from people or from programs.
"""


def handout_for(game, **added):
    """`added` is the text to put at the end of each of the teacher's files, by its stem."""
    assignment(Path("course"), game=game)
    for stem, text in added.items():
        (path,) = Path("course/teacher").glob(f"{stem}.*")
        path.write_text(path.read_text().replace("# deadline", "deadline").replace("# late_", "late_") + text)
    if added:
        assignment(Path("course"))
    return Path("course/students/handout.html")


@pytest.mark.slow
@pytest.mark.parametrize("game", ["rps7", "rps9", "rps15", "blind-penney"])
def test_page_one_is_one_page_on_a4_and_on_letter(browser, game):
    handout = handout_for(game, rubric=MORE_LINES, instructions=INSTRUCTIONS, assignment="")
    page = browser.new_page(viewport={"width": 700, "height": 960})
    page.goto(handout.resolve().as_uri())
    page.emulate_media(media="print")
    assert all(words in page.inner_text(".first") for words in ("How to start", "may import", "2030", "Week 6"))
    page.evaluate("document.querySelectorAll('section:not(.first)').forEach((section) => section.remove())")
    look(page, f"handout-{game}")
    sheets = [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")]
    page.evaluate("document.body.append(document.querySelector('table').cloneNode(true))")
    page.evaluate("document.body.append(document.querySelector('table').cloneNode(true))")
    too_full = len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter")))
    page.close()
    assert (sheets, too_full) == ([1, 1], 2)


@pytest.mark.slow
def test_the_teachers_words_stay_text():
    text = handout_for("rps", instructions="<script>alert(1)</script> [x](javascript:alert(1))").read_text()
    assert "&lt;script&gt;" in text
    assert not re.search(r'<script|href="javascript|What you write below', text)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "has", "lacks"),
    [
        ("rps", ["def move(", "Lesson 8", "challenge-marker"], ["view.opponent", "coin", "only for"]),
        (
            "blind-penney",
            ["def choose(", "Lesson 8", "THH"],
            ["def overlap", "Calling in turns", "view.payoff(mine, g"],
        ),
        ("penney", ["view.opponent", "Calling in turns"], ["def choose(view):\n    calls", "def overlap", "Lesson 1"]),
        ("humble-nishiyama", ["view.opponent", "BRR"], ["coin", "flips", "def overlap"]),
    ],
)
def test_a_handout_has_only_what_applies_to_its_game(game, has, lacks, capsys):
    text, _, _ = handout_for(game).read_text().partition("<h2>The opponents")
    assert [words for words in has if words not in text] + [words for words in lacks if words in text] == []
    said = " ".join("".join(capsys.readouterr()).split())
    assert ("is solved" in said) == (game in ("penney", "humble-nishiyama"))
