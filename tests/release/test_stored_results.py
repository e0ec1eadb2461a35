"""`run-2/night` is a finished results folder, with the tables that its release wrote."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.report import csv_files

RELEASED = Path(__file__).with_name("run-2") / "night"
WORKED_OUT_AFRESH = "_low|_high|tied_with|rating"


@pytest.mark.parametrize("table", sorted(path.name for path in RELEASED.glob("*.csv")))
def test_a_released_folder_gives_the_tables_that_it_was_written_with(table):
    shutil.copytree(RELEASED, "night", ignore=shutil.ignore_patterns("*.csv"))
    csv_files.write(arena.load("night"))
    then = pd.read_csv(RELEASED / table, dtype=str)
    now = pd.read_csv(Path("night", table), dtype=str)
    assert list(now)[: then.shape[1]] == list(then)
    played = then.columns.drop(then.filter(regex=WORKED_OUT_AFRESH).columns)
    assert now[played].equals(then[played])
