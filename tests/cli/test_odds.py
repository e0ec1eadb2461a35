def test_csv_is_five_columns_of_twelve_decimals_for_every_ordered_pair(command):
    lines = command("odds", "--game", "penney", "--format", "csv").stdout.splitlines()
    assert (lines[0], len(lines)) == ("first,second,first_wins,draw,second_wins", 1 + 8 * 7)
    assert "HHH,THH,0.125000000000,0.000000000000,0.875000000000" in lines


def test_a_bad_format_gets_one_line_and_status_2(command):
    done = command("odds", "--format", "xml")
    assert (done.returncode, done.stdout, done.stderr) == (2, "", 'arena: format should be text or csv, not "xml"\n')


def test_a_chart_leaves_the_csv_as_it_is(command, tmp_path):
    chart = tmp_path / "replies.svg"
    words = ["odds", "--game", "penney", "--format", "csv"]
    assert command(*words, "--chart", chart).stdout == command(*words).stdout
    assert "7/8" in chart.read_text(encoding="utf-8")
