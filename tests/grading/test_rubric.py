import pytest

from arena.errors import InputError
from arena.grading.rubric import read_rubric


def test_the_opponents_share_what_taking_part_and_rank_leave():
    rubric = read_rubric(
        b'Total = 20\nrank = 2\nlate-penalty = 1\nopponents = ["cycle", "markov"]', "r.toml", credit="smooth"
    )
    assert (rubric.for_taking_part, rubric.for_opponents, rubric.late_penalty) == (8, 10, 1)
    assert rubric.opponents == {"cycle": 1, "markov": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("totl = 5", 'unknown key "totl"; did you mean "total"'),
        ("late_penalty = 5", 'add credit = "smooth"'),
        ('opponents = ["cycle", "puzzle-song"]', 'add credit = "smooth"'),
        ('[[opponent]]\nbot = "a.py"\nmarks = 60', 'add credit = "smooth"'),
        ("total = 0", "total should be greater than 0"),
        ("total = nan", "total should be a finite number"),
        ("total = 10\ntaking_part = 40", "taking_part is 40, more than the total of 10"),
        ("taking_part = 60\nrank = 60", "add up to more than the total"),
        ('missing = "zero"', 'missing should be a number or "leave"'),
        ("[opponents]\nmarkof = 1", 'did you mean "markov"'),
        ("[opponents]\nmarkov = -1", "markov in opponents should be greater than 0"),
        ("[opponents]\nmarkov = 1\ntotal = 5", r"move it above \[opponents\]"),
        ('opponents = ["../bot.py"]', "is not an installed bot"),
        ("opponents = []", "opponents is empty"),
        ('[[opponent]]\nbot = "a.py"\nmark = 5', 'unknown key "mark" in opponent 1; did you mean "marks"'),
        ('[[opponent]]\nbot = "a.py"', '"marks" is missing in opponent 1'),
        ("[[opponent]]\nmarks = 5", '"bot" is missing in opponent 1'),
        ('[[opponent]]\nbot = "a.py"\nmarks = 5\nreference = "b.py"', r"move it above \[\[opponent\]\]"),
        ('opponents = "cycle"\n[[opponent]]\nbot = "cycle.py"\nmarks = 5', 'two opponents are called "cycle"'),
        ('opponents = "cycle"\n[by_hand]\nreport = 60', "leave none for opponents"),
        ("[by_hand]\nreport = 101", "add up to more than the total"),
        ("[by_hand]\nGrade = 5", "another column of the overrides file"),
        ('credit = "threshold"\nreference = "b.py"', 'needs credit = "smooth"'),
        ("missing = \u201cleave\u201d", "straight quotes"),
    ],
)
def test_a_mistake_is_explained(text, message):
    with pytest.raises(InputError, match=rf"^r\.toml.*{message}"):
        read_rubric(text.encode(), "r.toml")


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf\r\n", b"# to do\n"])
def test_a_rubric_that_sets_nothing_is_refused(content):
    with pytest.raises(InputError, match="sets nothing"):
        read_rubric(content, "rubric.toml")


@pytest.mark.parametrize("text", ['opponents = "puzzle-song"', '[[opponent]]\nbot = "a.py"\nmarks = 60\nfull = 300'])
def test_credit_may_be_left_out_where_it_would_change_no_mark(text):
    assert read_rubric(text.encode(), "r.toml").for_taking_part == 40
