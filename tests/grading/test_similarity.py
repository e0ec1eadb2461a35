from pathlib import Path

import pytest

from arena.entrants import starter
from arena.grading.similarity import pairs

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


def scores(*starters):
    found = pairs.compare(pairs.submissions(Path("class"))[0], list(map(Path, starters))).pairs
    return {(pair.a.name, pair.b.name): pair.similarity for pair in found}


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
    assert (lines[0], lines[1][:6]) == ("bot_a,bot_b,similarity", "'=a,b,")
    page = Path("pairs.html").read_text()
    assert ("<script>" in page, "<mark>    for g in v.gestures:" in page) == (False, True)
