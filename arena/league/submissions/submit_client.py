"""A student's side of the JSON API. It needs none of the server's libraries."""

import base64
import io
import json
import re
import ssl
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx

from arena.entrants import loose_files
from arena.errors import ArenaError, InputError
from arena.files import read_bytes
from arena.league.people.tokens import read_link
from arena.league.submissions.uploads import LARGEST_NOTEBOOK, LARGEST_UPLOAD, as_kept, safe_filename
from arena.league.submissions.versions import Status

_SECONDS = 20
_LONGEST_ANSWER = 1 << 20
_LONGEST_WAIT = 600


class Client:
    def __init__(self, link: str) -> None:
        if not (parts := read_link(link)):
            raise InputError("--link should be the address of your private page, like http://laptop:8000/s/t0a1b...")
        self._address, self._token = parts

    def submit(self, path: Path) -> tuple[int, list[str]]:
        """The new version's number, and the files beside it that went with it."""
        if path.is_dir():
            raise InputError(f"{path} is a folder; zip it, and submit the zip")
        name = safe_filename(path.name)
        largest = LARGEST_NOTEBOOK if name.endswith(".ipynb") else LARGEST_UPLOAD
        content = as_kept(name, read_bytes(path, largest))
        others = [] if name.endswith(".zip") else _files_it_uses(path)
        if others:
            content = _zipped(path.parent, others, name, content)
            name = f"{name.rpartition('.')[0]}.zip"
        upload = {"filename": name, "base64": base64.b64encode(content).decode()}
        return int(self._ask("versions", "number", upload)["number"]), others

    def checked(self, number: int) -> tuple[bool, str]:
        """Wait for whether that version passed, and its report."""
        deadline = time.monotonic() + _LONGEST_WAIT
        while (version := self._ask(f"versions/{number}", "status"))["status"] in (Status.WAITING, Status.CHECKING):
            if time.monotonic() > deadline:
                raise ArenaError(f"version {number} is still waiting for its check; your private page will show it")
            time.sleep(0.5)
        return version["status"] == Status.PASSED, str(version.get("report") or version.get("summary"))

    def playing(self) -> object:
        return self._ask("me", "playing")["playing"]

    def _ask(self, path: str, expected: str, content: object = None) -> dict[str, Any]:
        """The server's answer, which must have the key `expected`. With `content`, the request is a POST."""
        try:
            with httpx.stream(
                "GET" if content is None else "POST",
                f"{self._address}/api/v1/{path}",
                json=content,
                headers={"Authorization": f"Bearer {self._token}", "Accept-Encoding": "identity"},
                timeout=_SECONDS,
                trust_env=False,  # A campus proxy can't reach a laptop in the room, and must not see the token.
                verify=ssl.create_default_context(),  # The system's certificates may include the campus's own.
            ) as answer:
                body = next(answer.iter_raw(_LONGEST_ANSWER), b"")
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            cause = re.sub(r"^\[\w+ -?\d+\] ", "", str(error))
            raise ArenaError(f"can't reach {self._address}: {cause}") from None
        if answer.is_success:
            return self._understood(body, expected)
        raise (InputError if answer.status_code < 500 else ArenaError)(str(self._understood(body, "error")["error"]))

    def _understood(self, answer: bytes, expected: str) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            if isinstance(content := json.loads(answer), dict) and expected in content:
                return content
        raise InputError(f"{self._address} doesn't answer like a league's server; check the link")


def _files_it_uses(bot: Path) -> list[str]:
    """The helpers and data files in the bot's folder that it needs."""
    submission = loose_files.read(bot)[0]
    return [name for name in submission.tree if name != bot.name]


def _zipped(folder: Path, others: list[str], name: str, content: bytes) -> bytes:
    """A zip of the bot, whose name and content are given, and the `others` in its folder."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
        for other in others:
            archive.writestr(other, read_bytes(folder / other, LARGEST_NOTEBOOK))
    return packed.getvalue()
