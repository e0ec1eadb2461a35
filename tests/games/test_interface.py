"""A game defined only in the tests goes everywhere that a built-in one does."""

import ast
import base64
import gzip
import re
from pathlib import Path

import pytest
from picks import Picks
from traces import matches_of

import arena
from arena.cli.replay import replay
from arena.games import catalogue
from arena.play import screen
from arena.play.against_bot import play_against_bot
from arena.report import html_page


@pytest.fixture(autouse=True)
def _registered(monkeypatch, write):
    monkeypatch.setattr(catalogue, "GAMES", [*catalogue.GAMES, Picks()])
    write("greedy.py", "def move(view):\n    return view.left[-1]")
    write("modest.py", "def move(view):\n    return view.left[0]")


def test_a_new_game_is_played_in_the_sandbox_stored_replayed_and_reported(run, write, capsys):
    stubborn = write("stubborn.py", "def move(view):\n    return '12'")
    run("greedy.py", "modest.py", stubborn, game="picks", out="out")
    results = arena.load("out")
    _, rounds = next(matches_of(results))
    assert [(r.a, r.b) for r in rounds] == [("12", "1"), ("11", "2"), ("10", "3"), ("9", "4"), ("8", "5")]
    assert list(results.standings["bot"]) == ["greedy", "modest", "stubborn"]
    assert set(zip(results.faults["line"], results.faults["message"], strict=True)) == {
        (2, "returned '12'; that number is gone")
    }
    assert results.profile("modest").moves.query("share > 0")["move"].tolist() == ["1", "2", "3", "4", "5"]
    replay(Path("out"), "modest", "greedy", None, 0, True)
    printed = capsys.readouterr().out
    assert "9 tops 4" in printed
    assert "every round was the same" in printed
    packed = re.findall(r'data-replay="(.*?)"', html_page.render(results))
    assert any(b"9 tops 4" in gzip.decompress(base64.b64decode(each)) for each in packed)


def test_a_new_game_works_in_arena_testing():
    played = arena.testing.play("greedy.py", ["12", "1"], game="picks")
    assert (played.moves, played.outcomes) == (["11", "10"], [-1, 1])
    with pytest.raises(arena.InputError, match="the script holds '12'; that number is gone"):
        arena.testing.play("greedy.py", ["1", "12"], game="picks")


def test_a_person_can_play_a_new_game(monkeypatch, capsys):
    typed = iter(["12", "12", "11"])
    monkeypatch.setattr(screen, "_prompt", lambda prompt: next(typed, None))
    play_against_bot("modest.py", "picks", {"best_of": 3}, "1")
    printed = capsys.readouterr().out
    assert "that number is gone" in printed
    assert "You win the match!" in printed


def test_only_games_and_probability_test_a_games_class():
    root, classes = Path(arena.__file__).parent, {"HandGame", "CallingGame", "Penney", "HumbleNishiyama"}
    testers = {
        path.relative_to(root).parts[0]
        for path in root.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.MatchClass) or getattr(getattr(node, "func", None), "id", "") == "isinstance"
        if classes & {getattr(inner, "id", "") for inner in ast.walk(node)}
    }
    assert testers - {"games"} == {"probability"}
