import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from arena.analysis.standings import crosstable, outcomes, standings
from arena.records import Event, Ranking, StagePairings

COLUMNS = ["bot_a", "bot_b", "score", "verdict", "fault_a", "fault_b"]
FAULT = st.sampled_from([None, None, None, "crash"])


@st.composite
def matches(draw):
    a, b = sorted(draw(st.permutations("abcd"))[:2])
    score, fault_a, fault_b = draw(st.integers(-20, 20)), draw(FAULT), draw(FAULT)
    verdict = bool(fault_b) - bool(fault_a) if fault_a or fault_b else (score > 5) - (score < -5)
    return a, b, score, verdict, fault_a, fault_b


def table_of(rows, **ranking):
    event = Event("e", None, 1, Ranking(**ranking), tuple("abcd"))
    return standings(event, StagePairings(), outcomes(pd.DataFrame(rows, columns=COLUMNS)))


@given(st.lists(matches(), min_size=1, max_size=25))
def test_the_standings_add_up_to_the_matches(rows):
    table = table_of(rows)
    for line in table.itertuples():
        own = [(s, v, f) for a, _, s, v, f, _ in rows if a == line.bot]
        own += [(-s, -v, f) for _, b, s, v, _, f in rows if b == line.bot]
        wins, draws = sum(v > 0 for _, v, _ in own), sum(v == 0 and not f for _, v, f in own)
        assert (line.played, line.wins, line.draws, line.losses) == (len(own), wins, draws, len(own) - wins - draws)
        assert (line.points, line.forfeits) == (3 * wins + draws, sum(bool(f) for _, _, f in own))
        assert line.rank == 1 + sum(
            (o.points, o.mean_score) > (line.points, line.mean_score) for o in table.itertuples()
        )
    assert abs((table["mean_score"] * table["played"]).sum()) < 0.01
    means = crosstable(outcomes(pd.DataFrame(rows, columns=COLUMNS)), list("abcd")).fillna(0).to_numpy()
    assert (means == -means.T).all()


def test_points_and_the_ranking_key_can_be_set():
    rows = [("a", "c", 6, 1, None, None)] * 2 + [("b", "d", 90, 1, None, None), ("b", "d", 0, 0, None, None)]
    assert list(table_of(rows)["bot"]) == ["a", "b", "d", "c"]
    assert list(table_of(rows, by="score")["bot"]) == ["b", "a", "c", "d"]
    assert list(table_of(rows, win=1, draw=0.5)["points"]) == [2, 1.5, 0.5, 0]
