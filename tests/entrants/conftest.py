import io
import zipfile
from dataclasses import dataclass

import pytest

from arena.entrants.intake import BotRequest, Intake
from arena.records import Entrant, Rejection


@dataclass(frozen=True)
class Taken:
    entrants: dict[str, Entrant]
    reasons: dict[str, str]
    notices: list[str]

    def source(self, name):
        return self.entrants[name].program.source.decode()

    def files(self, name):
        return [path for path, _ in self.entrants[name].program.files]


@pytest.fixture
def take():
    def name_entries(*specs):
        intake = Intake({})
        for spec in specs:
            intake.add(BotRequest(spec))
        entries, notices = intake.name_entries()
        return Taken(
            {entry.name: entry for entry in entries if isinstance(entry, Entrant)},
            {entry.name: entry.reason for entry in entries if isinstance(entry, Rejection)},
            [notice.text for notice in notices],
        )

    return name_entries


@pytest.fixture
def zipped():
    def pack(files, method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return packed.getvalue()

    return pack


@pytest.fixture
def as_zip(tmp_path, zipped):
    def write(files):
        (tmp_path / "class.zip").write_bytes(zipped(files))
        return tmp_path / "class.zip"

    return write


@pytest.fixture
def as_folder(tmp_path):
    def write(files):
        for name, content in files.items():
            (path := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "class"

    return write


@pytest.fixture(params=["as_zip", "as_folder"])
def take_class(request, take):
    """Takes in the same files as a zip and as a folder."""
    write = request.getfixturevalue(request.param)
    return lambda files: take(write(files))
