"""The JSON in a results folder. Its keys are the records' fields, so changing one of those needs a migration."""

import base64
import json

from pydantic import ConfigDict, TypeAdapter

from arena.games import from_record, to_record
from arena.records import Entrant, Event, Limits, Origin, Program, Rejection, StagePairings

_LIMITS = TypeAdapter(Limits)
_PROGRAM = TypeAdapter(Program)
_ORIGIN = TypeAdapter(Origin)
_REJECTION = TypeAdapter(Rejection)
_CHART = TypeAdapter(StagePairings)
_EVENTS = TypeAdapter(list[Event], config=ConfigDict(arbitrary_types_allowed=True))


def dump_limits(limits: Limits) -> str:
    return json.dumps(_LIMITS.dump_python(limits, exclude={"confinement"}))


def load_limits(text: str) -> Limits:
    return _LIMITS.validate_python(json.loads(text))


def dump_program(program: Program) -> str:
    return json.dumps(_PROGRAM.dump_python(program, exclude={"files", "from_a_folder"}))


def load_program(text: str, files: list[tuple[str, bytes]]) -> Program:
    return _PROGRAM.validate_python(json.loads(text) | {"files": files, "from_a_folder": True})


def dump_event(event: Event) -> str:
    (stored,) = _EVENTS.dump_python([event], exclude={0: {"rules": {"game"}}})
    stored["rules"]["game"] = to_record(event.rules.game)
    return json.dumps(stored)


def load_event(text: str) -> Event:
    stored = json.loads(text)
    stored["rules"]["game"] = from_record(stored["rules"]["game"])
    (event,) = _EVENTS.validate_python([stored])
    return event


def dump_chart(chart: StagePairings) -> str:
    return json.dumps(_CHART.dump_python(chart))


def load_chart(text: str) -> StagePairings:
    return _CHART.validate_python(json.loads(text))


def dump_entry(entry: Entrant | Rejection) -> str:
    """A whole submission with its files, to keep outside a tournament."""
    if isinstance(entry, Rejection):
        return json.dumps(_REJECTION.dump_python(entry))
    files = [(path, base64.b64encode(content).decode()) for path, content in entry.program.files]
    origin = _ORIGIN.dump_python(entry.origin)
    return json.dumps({"name": entry.name, "origin": origin, "program": dump_program(entry.program), "files": files})


def load_entry(text: str) -> Entrant | Rejection:
    stored = json.loads(text)
    if "program" not in stored:
        return _REJECTION.validate_python(stored)
    files = [(path, base64.b64decode(content)) for path, content in stored["files"]]
    return Entrant(stored["name"], load_program(stored["program"], files), _ORIGIN.validate_python(stored["origin"]))
