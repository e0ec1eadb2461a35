"""`league-2` is a league with a finished night and a paused one, and its release's answers to the JSON API."""

import json
import shutil
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from visitors import bearer

from arena.league.database import Database
from arena.league.league import League
from arena.league.server_options import ServerOptions
from arena.league.web.app import build

LEAGUE = Path(__file__).with_name("league-2")
RELEASED = json.loads((LEAGUE / "answers.json").read_bytes())


def without_additions(answer, released):
    """An answer may gain keys, at any depth."""
    if isinstance(answer, dict) and isinstance(released, dict):
        kept = {key: without_additions(answer[key], released[key]) for key in released if key in answer}
        # The release's intervals for rank were too narrow, so one may have widened.
        if released.get("ranks") and kept["ranks"][0] <= released["ranks"][0] <= released["ranks"][1] <= kept["ranks"][1]:
            kept["ranks"] = released["ranks"]
        return kept
    if isinstance(answer, list) and isinstance(released, list) and len(answer) == len(released):
        return list(map(without_additions, answer, released))
    return answer


@pytest.mark.parametrize("path", RELEASED["answers"])
def test_the_api_answers_as_it_did(path):
    database = Database(Path(shutil.copytree(LEAGUE, "old")))
    database.prepare()
    site = TestClient(build(League(database, ServerOptions("http://testserver"))))
    answer = site.get(f"/api/v1/{path}", headers=bearer(RELEASED["token"])).json()
    assert without_additions(answer, RELEASED["answers"][path]) == RELEASED["answers"][path]
