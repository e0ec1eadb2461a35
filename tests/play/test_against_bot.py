import signal
import subprocess
import sys

import psutil
import pytest
from traces import HANG_SECONDS

from arena.errors import InputError
from arena.play import ascii_art, screen
from arena.play.against_bot import play_against_bot
from arena.play.table_settings import public_game


@pytest.fixture
def played(monkeypatch, capsys):
    def played(bot, typed, game=None, seed=None, **wishes):
        lines = iter(typed.split())
        monkeypatch.setattr(screen, "_prompt", lambda prompt: next(lines, None))
        play_against_bot(bot, game, wishes, seed)
        return capsys.readouterr().out

    return played


def test_piped_throws_play_a_match_and_nonsense_is_asked_again(command):
    done = command("play", "cycle", input="s\n\nbanana\nSP\n3\n")
    for text in ("could be scissors or spock", "not a gesture", "Spock vaporizes rock", "Scissors cuts paper", ">()<"):
        assert text in done.stdout
    assert done.stdout.endswith("Score: you 2, cycle 0\n\nYou win the match!\n")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_bot_sees_the_persons_calls_and_a_seed_repeats_the_deals(played, write):
    write("echo.py", "def choose(view):\n    print(view.opponent, view.theirs)\n    return 'RRR'")
    shown = [played("echo.py", "BBR RRR BRR", "humble-nishiyama", seed="1", rounds=2) for _ in range(2)]
    assert shown[0] == shown[1]
    assert "RRR is taken" in shown[0]
    assert "  | BBR []\n  | None ['BBR']\n" in shown[0]


def test_a_bots_fault_is_reported_with_its_file_and_line(played, write):
    shown = played(write("slip.py", "def move(view):\n    return ['rock'][view.round]"), "scissors")
    assert "slip.py, line 2: IndexError" in shown
    assert shown.endswith("You win the match!\n")


def test_with_no_game_named_a_bot_plays_one_that_it_knows(played, write):
    write("three.py", "def move(view):\n    assert len(view.gestures) == 3\n    return 'rock'")
    assert "three: rps," in played("three.py", "quit")
    assert "penney-optimal: penney," in played("penney-optimal", "")


def test_another_platforms_bot_plays_too(played, write):
    write("kaggler.py", "def agent(observation, configuration):\n    return 0")
    assert "Paper covers rock" in played("kaggler.py", "paper", "rps", best_of=1)


def test_a_rules_file_gives_its_own_verbs_and_lettered_cards(played, write):
    write("elements.txt", "fire melts ice\nice freezes water\nwater douses fire")
    shown = played("constant", "w", "elements.txt", best_of=1)
    assert "Water douses fire" in shown
    assert "| W  " in shown


@pytest.mark.parametrize(
    ("source", "cause"), [("def move(view)", "line 1"), ("def choose(view):\n    return 'HHH'", "can't play rps")]
)
def test_a_bot_that_cannot_play_is_explained(played, write, source, cause):
    with pytest.raises(InputError, match=cause):
        played(write("bot.py", source), "", "rps")


def test_ctrl_c_ends_politely_and_leaves_no_process():
    line = [sys.executable, "-m", "arena", "play"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(line, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes) as process:
        shown = b""
        while not shown.endswith(b"Your throw: "):
            shown += process.stdout.read1() or pytest.fail(shown.decode())
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert (process.wait(HANG_SECONDS), process.stderr.read()) == (130, b"")
        assert b"Thanks for playing" in process.stdout.read()
    assert children
    assert not any(child.is_running() for child in children)


def test_every_gestures_picture_is_ascii_of_one_size():
    pictures = [ascii_art.gesture(name) for name in (*public_game("rps7").gestures, "a very long gesture indeed")]
    assert {(len(picture), len(line), line.isascii()) for picture in pictures for line in picture} == {(7, 20, True)}
