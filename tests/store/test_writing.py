import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from arena import InputError
from arena.games import MatchRules, built_in
from arena.records import (
    BotReport,
    Entrant,
    Event,
    Fault,
    FaultKind,
    FixtureResult,
    Limits,
    Match,
    Notice,
    Origin,
    Program,
    Ranking,
    Rejection,
    StagePairings,
    Tournament,
)  # fmt: skip
from arena.store import Reader, Writer
from arena.store.serialisation import dump_event, dump_limits, dump_program

FOLDER = Path("out")
PROGRAM = Program("a.py", (("a.py", b"\0\xff"), ("b", b"")), "Kaggle", "e", '{"n": 1}', "p", ("torch",), True)
EVENT = Event(
    "e", MatchRules(built_in("rps7"), 9, 2, 3), 2, Ranking(2, 0.5, -1, "score"), ("a", "b"), "knockout", "a",
    (("c", "why"),), 4, "earlier", ("b", "a"), 2, 1,
)  # fmt: skip
TOURNAMENT = Tournament(
    "t", "seed", Limits(1.5, 7, 99, 3, ("numpy",), True), (EVENT,),
    (Entrant("a", PROGRAM, Origin("<plugin x>", "007", True)), Entrant("b", PROGRAM, Origin("b", plugin="house"))),
    (Rejection("c", "no", Origin("c", "8", False, "pack"), True),), (Notice("note", "a"),), marking_seed="secret",
)  # fmt: skip
FAULT = Fault(FaultKind.TIMEOUT, "slow", "a.py", 4, "trace", 5)
MATCHES = (
    Match(0, 9, -2, -1, b"moves", BotReport(FAULT, 0.5), BotReport(None, 0.25)),
    Match(1, 9, 0, 0, b"", BotReport(replace(FAULT, round=2)), BotReport(replace(FAULT, line=None))),
)
RESULT = FixtureResult("e", "a", "b", MATCHES)


@pytest.fixture
def writer():
    with closing(Writer(FOLDER)) as writer:
        writer.begin(TOURNAMENT, {})
        yield writer


def test_every_field_reads_back_while_the_writer_is_still_open(writer):
    writer.add([RESULT])
    writer.chart("e", stages := StagePairings(("b", "a"), ((("b", None),),)))
    reader = Reader(FOLDER)
    assert (reader.tournament, reader.chart("e")) == (TOURNAMENT, stages)
    assert tuple(reader.matches("e", "a", "b", range(2))) == MATCHES
    assert reader.match("e", "b", "a", 0) is reader.match("e", "a", "b", 2) is None


def test_faults_at_one_line_are_counted_together_under_the_earliest(writer):
    writer.add([RESULT])
    found = [(each.bot, each.opponent, each.fault, each.times) for each in Reader(FOLDER).fault_examples("e")]
    assert found == [("a", "b", MATCHES[1].a.fault, 2), ("b", "a", MATCHES[1].b.fault, 1)]
    assert Reader(FOLDER).fault_examples("other") == []


def test_a_fixture_is_stored_whole_or_not_at_all(writer):
    with pytest.raises(sqlite3.IntegrityError):
        writer.add([replace(RESULT, matches=MATCHES * 2)])
    assert (Reader(FOLDER).fixture_count(), Reader(FOLDER).match_rows()) == (0, [])


def test_a_reader_that_is_kept_open_sees_one_moment(writer):
    reader = Reader(FOLDER)
    with reader.kept_open():
        before = reader.fixture_count()
        writer.add([RESULT])
        assert before == reader.fixture_count() == 0
    assert reader.fixture_count() == 1


@pytest.mark.usefixtures("writer")
def test_a_second_writer_is_refused():
    with pytest.raises(InputError, match="another run is using"):
        Writer(FOLDER)


def test_a_run_stopped_before_its_first_write_leaves_no_tournament():
    Writer(FOLDER).close()
    assert not Reader.finds_tournament(FOLDER)


def test_a_path_that_is_not_unicode_is_stored_and_one_file_is_left():
    with closing(Writer(FOLDER)) as writer:
        writer.begin(replace(TOURNAMENT, rejections=(Rejection("c", "no", Origin("caf\udce9.py")),)), {})
    assert Reader(FOLDER).tournament.rejections[0].origin.place == "caf?.py"
    assert [path.name for path in FOLDER.glob("arena*")] == ["arena.db"]


def test_the_stored_keys_are_those_of_the_format():
    """If this fails, a record's field has changed, and the results format needs a migration."""
    stored = {
        dump_limits(TOURNAMENT.limits): "move_time match_time memory lockstep libraries trusted languages",
        dump_program(PROGRAM): """main convention entry params package libraries shareable sandbox players cells
            set_up_only refuse_house_imports erased twin imported_entrant language""",
        dump_event(EVENT): """name rules repetitions ranking field schedule challenger absent stages seeding listed top
            replays beyond_luck luck_name""",
    }
    assert [list(json.loads(text)) for text in stored] == [keys.split() for keys in stored.values()]
