import pytest

SHORT = ["--rounds", 100, "--repetitions", 2, "--seed", 1, "--jobs", 1, "--trusted", "--out", "out"]


def test_the_run_says_what_its_scores_points_and_ranges_mean(command):
    lines = command("run", "--game", "rpsls", "--bot", "markov", "--bot", "cycle", *SHORT).stdout.splitlines()
    # Four rounds in five of random play are decided, so two standard deviations are 2 * sqrt(80), or 18.
    assert lines[1:5] == [
        "rpsls, 100 rounds a match, 2 matches for each pair of bots",
        "The game: Rock, paper, scissors, lizard, Spock.",
        "A match's score is rounds won minus rounds lost. A score from -18 to +18 is a draw.",
        "Points: 3 for a win, 1 for a draw, 0 for a loss. Rank goes by points, then mean score.",
    ]
    assert any(line.startswith('"Likely" allows for luck') for line in lines)


def test_the_house_bots_at_three_games_fit_100_columns(command):
    done = command("run", *SHORT)
    assert done.returncode == 0
    assert [line for line in done.stdout.splitlines() if len(line) > 100] == []


def test_forfeits_are_explained_within_100_columns(command, write):
    late = write("late.py", "def move(view):\n    return 'stone' if view.round > 5 else 'rock'")
    printed = command("run", "--game", "rpsls", "--bot", late, "--bot", "second-guess", *SHORT).stdout
    assert '"Without forfeits" is the mean score' in " ".join(printed.split())
    assert max(map(len, printed.splitlines())) <= 100


@pytest.mark.parametrize(
    ("setting", "scoring"),
    [
        ("best_of = 3", "A match's score is rounds won minus rounds lost."),
        ("draw_margin = 5", "A match's score is rounds won minus rounds lost. A score from -5 to +5 is a draw."),
        (
            "draw_margin = 0\npayoffs = [[0, -1, 2], [1, 0, -3], [-2, 3, 0]]",
            "A match's score is the total of a bot's payoffs.",
        ),
    ],
)
def test_the_sentence_about_scores_follows_the_rules(command, write, setting, scoring):
    file = write("own.toml", f'game = "rps"\nbots = ["cycle", "random"]\nrepetitions = 1\n{setting}')
    assert scoring in command("run", file, "--trusted").stdout.splitlines()
