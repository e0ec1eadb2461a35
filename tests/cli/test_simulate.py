def test_csv_has_a_row_for_each_outcome_and_a_fresh_seed_goes_to_stderr(command):
    done = command("simulate", "--first", "lizard", "--second", "paper", "--trials", 10, "--format", "csv")
    assert done.stdout.splitlines()[:2] == [
        "measure,estimate,standard_error,exact",
        "first_wins,1.000000000000,0.000000000000,1.000000000000",
    ]
    assert done.stderr.startswith("Seed: ")
