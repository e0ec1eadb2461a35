"""A report may have been written by the bot itself."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.records import Fault, FaultKind
from arena.seat import protocol
from arena.seat.protocol import Started, read_report

FAULT = {"kind": "crash", "message": "m", "file": "f", "traceback": "t"}


@pytest.mark.parametrize("news", [Started(("move",), "Bot"), Fault(FaultKind.EXIT, "é", "a.py", 3, "trace")])
def test_a_report_reads_back(news):
    assert read_report(protocol.report(news)[5:]) == news


@given(st.binary(max_size=60))
def test_other_bytes_are_no_report(body):
    assert read_report(body) is None


@pytest.mark.parametrize("body", [b"[" * 50_000, json.dumps({"fault": FAULT | {"kind": "win"}}).encode()])
def test_deep_nesting_and_an_invented_kind_are_no_report(body):
    assert read_report(body) is None


@pytest.mark.parametrize("line", [True, -1, 10**30, "3", 2.0])
def test_a_forged_line_or_round_is_dropped(line):
    fault = read_report(json.dumps({"fault": FAULT | {"line": line, "round": 9}}).encode())
    assert (fault.line, fault.round) == (None, 0)


def test_forged_text_is_cut_short_and_made_storable():
    fault = read_report(json.dumps({"fault": FAULT | {"message": "\ud800" + "x" * 9000}}).encode())
    assert fault.message == "?" + "x" * 596 + "..."
    assert read_report(b'{"started": {"functions": ["exec", "choose"], "entry": ""}}').functions == ("choose",)
