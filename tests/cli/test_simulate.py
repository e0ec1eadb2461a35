def test_csv_has_a_row_for_each_outcome_and_a_fresh_seed_goes_to_stderr(command):
    done = command("simulate", "--first", "lizard", "--second", "paper", "--trials", 10, "--format", "csv")
    assert done.stdout.splitlines()[:2] == [
        "measure,estimate,standard_error,exact",
        "first_wins,1.000000000000,0.000000000000,1.000000000000",
    ]
    assert done.stderr.startswith("Seed: ")


def test_a_simulation_says_its_seed_and_when_there_is_no_exact_value(command):
    printed = command("simulate", "--game", "rps101", "--players", 5, "--trials", 100, "--seed", "owl").stdout
    assert "100 trials, seed owl" in printed
    assert "exact values are left out" in printed


def test_several_games_are_compared_in_the_terminal(command):
    printed = command("simulate", "--game", "rps", "--game", "rps7", "--trials", 10).stdout
    ties = printed.split("\ntie ")[1].splitlines()[2:4]
    assert [(row.split()[0], row.split()[-1]) for row in ties] == [("rps", "(1/3)"), ("rps7", "(1/7)")]


def test_a_compared_side_has_the_figures_that_it_has_alone(command):
    words = ["simulate", "--seed", 1, "--trials", 100, "--format", "csv", "--second", "rock"]
    alone = command(*words).stdout.splitlines()
    compared = command(*words, "--second", "paper").stdout.splitlines()
    assert compared[:4] == [f"game,second,{alone[0]}", *(f"rpsls,rock,{row}" for row in alone[1:])]
    assert command(*words, "--second", "rock").stdout.splitlines() == alone


def test_too_many_games_for_a_chart_are_refused(command):
    done = command("simulate", *(f"--game=rps{size}" for size in range(7, 29, 2)), "--chart", "ties.png")
    assert (done.returncode, done.stdout) == (2, "")
    assert "room for 10 side by side, and this has 11" in done.stderr
