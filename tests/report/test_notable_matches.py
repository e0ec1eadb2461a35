from arena.report.notable_matches import notable_matches
from arena.store import Reader


def test_the_notable_matches_are_those_that_a_hand_count_picks(run, write):
    # By hand, over 10 rounds: late beats paper by 4, and rock by 2 from 4 behind; paper beats rock by 10.
    scripts = {"rock": "'rock'", "paper": "'paper'", "late": "'scissors' if view.round < 4 else 'paper'"}
    bots = [write(f"{name}.py", f"def move(view):\n    return {move}") for name, move in scripts.items()]
    results = run(*bots, game="rps", rounds=10, repetitions=1, draw_margin=0, trusted=True)
    reader = Reader(results.folder)
    found = notable_matches(results, reader, reader.tournament.events[0])
    assert [(notable.title, notable.bots) for notable in found] == [
        ("Top of the table", ("late", "paper")),
        ("Comeback", ("late", "rock")),
        ("Heaviest win", ("paper", "rock")),
    ]
    assert found[1].why == "The winner was once 4 behind."
