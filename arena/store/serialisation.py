"""The JSON in a results folder. Every key is spelled out here, so that renaming a field changes no file."""

import json

from arena.games import MatchRules, from_record, to_record
from arena.records import Event, Limits, Program, Ranking, StagePairings


def dump_limits(limits: Limits) -> str:
    return json.dumps(
        {
            "move_time": limits.move_time,
            "match_time": limits.match_time,
            "memory": limits.memory,
            "lockstep": limits.lockstep,
            "libraries": limits.libraries,
            "trusted": limits.trusted,
        }
    )


def load_limits(text: str) -> Limits:
    stored = json.loads(text)
    return Limits(
        move_time=stored["move_time"],
        match_time=stored["match_time"],
        memory=stored["memory"],
        lockstep=stored["lockstep"],
        libraries=None if stored["libraries"] is None else tuple(stored["libraries"]),
        trusted=stored["trusted"],
    )


def dump_program(program: Program) -> str:
    return json.dumps(
        {
            "main": program.main,
            "convention": program.convention,
            "entry": program.entry,
            "params": program.params,
            "package": program.package,
            "libraries": program.libraries,
            "shareable": program.shareable,
            "players": program.players,
            "cells": program.cells,
            "set_up_only": program.set_up_only,
            "sandbox": program.sandbox,
            "refuse_house_imports": program.refuse_house_imports,
            "erased": program.erased,
            "twin": program.twin,
            "imported_entrant": program.imported_entrant,
        }
    )


def load_program(text: str, files: list[tuple[str, bytes]]) -> Program:
    stored = json.loads(text)
    return Program(
        main=stored["main"],
        files=tuple(files),
        convention=stored["convention"],
        entry=stored["entry"],
        params=stored["params"],
        package=stored["package"],
        libraries=tuple(stored["libraries"]),
        shareable=stored["shareable"],
        sandbox=stored.get("sandbox", "unknown"),
        players=tuple(stored.get("players", ())),
        cells=tuple(map(tuple, stored.get("cells", ()))),
        # That is how every notebook was run before format 3.
        set_up_only=stored.get("set_up_only", bool(stored.get("players"))),
        refuse_house_imports=stored.get("refuse_house_imports", False),
        erased=stored.get("erased", False),
        twin=stored.get("twin", ""),
        imported_entrant=stored.get("imported_entrant", ""),
        from_a_folder=True,
    )


def dump_event(event: Event) -> str:
    rules, ranking = event.rules, event.ranking
    length = {"rounds": rules.rounds, "draw_margin": rules.draw_margin, "best_of": rules.best_of}
    return json.dumps(
        {
            "name": event.name,
            "rules": {"game": to_record(rules.game), **length},
            "repetitions": event.repetitions,
            "ranking": {"win": ranking.win, "draw": ranking.draw, "loss": ranking.loss, "by": ranking.by},
            "field": event.field,
            "schedule": event.schedule,
            "challenger": event.challenger,
            "absent": event.absent,
            "stages": event.stages,
            "seeding": event.seeding,
            "listed": event.listed,
            "top": event.top,
            "replays": event.replays,
            "beyond_luck": event.beyond_luck,
            "luck_name": event.luck_name,
        }
    )


def load_event(text: str) -> Event:
    stored = json.loads(text)
    rules, ranking = stored["rules"], stored["ranking"]
    return Event(
        name=stored["name"],
        rules=MatchRules(from_record(rules["game"]), rules["rounds"], rules["draw_margin"], rules["best_of"]),
        repetitions=stored["repetitions"],
        ranking=Ranking(ranking["win"], ranking["draw"], ranking["loss"], ranking["by"]),
        field=tuple(stored["field"]),
        schedule=stored["schedule"],
        challenger=stored["challenger"],
        absent=tuple(map(tuple, stored["absent"])),
        stages=stored["stages"],
        seeding=stored["seeding"],
        listed=tuple(stored["listed"]),
        top=stored["top"],
        replays=stored["replays"],
        beyond_luck=stored.get("beyond_luck", False),
        luck_name=stored.get("luck_name", ""),
    )


def dump_chart(chart: StagePairings) -> str:
    return json.dumps({"order": chart.order, "stages": chart.stages})


def load_chart(text: str) -> StagePairings:
    stored = json.loads(text)
    stages = tuple(tuple(map(tuple, stage)) for stage in stored["stages"])
    return StagePairings(order=tuple(stored["order"]), stages=stages)
