"""A league's season as a site."""

import io
import zipfile
from pathlib import Path

import pytest
from visitors import enter, play_night

from arena.cli.report import report


@pytest.mark.slow
def test_the_download_follows_the_setting_for_pseudonyms_and_the_command_agrees(league, organiser):
    def download():
        with zipfile.ZipFile(io.BytesIO(organiser.client.get("/organiser/site.zip").content)) as site:
            return {name: site.read(name).decode() for name in site.namelist()}

    enter(league, Zinnia="paper", Quill="rock")
    play_night(league)
    assert "shows real names" in organiser.client.get("/organiser/results").text
    assert "Zinnia" in download()["index.html"]
    report([Path("data")], Path("site"), pseudonyms=True)
    league.commands.set_policy(pseudonyms=True, best_nights=None)
    pages = download()
    assert ("Zinnia" in str(pages), "Quill" in str(pages)) == (False, False)
    assert league.people.student(1).pseudonym in pages["index.html"]
    assert pages["index.html"] == Path("site/index.html").read_text(encoding="utf-8")
    assert f"Zinnia,001,,{league.people.student(1).pseudonym}" in Path("site-pseudonyms.csv").read_text()
