"""The names that the user docs show. Taking one away needs an upgrade step in the changelog."""

import pytest
import typer.main

import arena
from arena import cli
from arena.grading.rubric import Rubric
from arena.tournament.settings import Settings

PYTHON = """
    ArenaError CallingView HandGame HandView InputError Results bots compare env evolve hookimpl load metrics odds
    parallel_env run season simulate standings sweep
"""
COMMANDS = """
    analyse assignment bots check compare erase grades new odds play profile replay report reproduce run season serve
    similar simulate submit sweep
"""
RESULTS = """
    bouts crosstable cycles entrants event events faults finished folder gauntlet matches metrics pairings profile
    provenance rejected rounds seed standings
"""
TOURNAMENT_KEYS = """
    allow_imports best_of beyond_luck blind bots conditions deadline draw_margin event game gauntlet heads hints
    languages length libraries lockstep match_time max_replays memory move_time name noise payoffs points rank_by
    repetitions replays rounds rubric schedule scoring seed seeding stages top without
"""
RUBRIC_KEYS = """
    allow_house_imports by_hand credit events late_penalty late_penalty_per_day matches missing opponent opponents rank
    reference rejected taking_part total
"""


@pytest.mark.parametrize(
    ("listed", "offered"),
    [
        (PYTHON, arena.__all__),
        (COMMANDS, typer.main.get_command(cli.app).commands),
        (TOURNAMENT_KEYS, Settings.model_fields),
        (RUBRIC_KEYS, Rubric.model_fields),
    ],
    ids=["python", "commands", "tournament keys", "rubric keys"],
)
def test_the_names_on_offer_are_those_listed(listed, offered):
    assert sorted(offered) == listed.split()


def test_results_have_the_attributes_that_the_docs_show(run):
    assert set(RESULTS.split()) <= set(dir(run("cycle", "constant", rounds=1, trusted=True)))
