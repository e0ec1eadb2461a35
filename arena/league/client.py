"""A student's side of the JSON API. It needs none of the server's libraries."""

import base64
import json
import re
import time
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from arena.errors import ArenaError, InputError
from arena.league.versions import LARGEST_UPLOAD, Status, safe_filename

_SECONDS = 20
_LONGEST_ANSWER = 1 << 20
_LONGEST_WAIT = 600


class Client:
    def __init__(self, link: str) -> None:
        if not (parts := re.fullmatch(r"(https?://[^/\s]+)/s/(\w+)/?", link.strip(), re.ASCII)):
            raise InputError("--link should be the address of your private page, like http://laptop:8000/s/t0a1b...")
        self._address, self._token = parts.groups()

    def submit(self, path: Path) -> int:
        """The new version's number."""
        if path.is_dir():
            raise InputError(f"{path} is a folder; zip it, and submit the zip")
        try:
            with path.open("rb") as file:
                content = file.read(LARGEST_UPLOAD + 1)
        except OSError as error:
            raise InputError(f"{path} can't be read: {error.strerror}") from None
        if len(content) > LARGEST_UPLOAD:
            raise InputError(f"{path} is larger than the limit of {LARGEST_UPLOAD >> 20} MB")
        upload = {"filename": safe_filename(path.name), "base64": base64.b64encode(content).decode()}
        return int(self._ask("versions", "number", upload)["number"])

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
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        body = None if content is None else json.dumps(content).encode()
        # A campus proxy can't reach a laptop in the room, and has no business seeing the token.
        opener = build_opener(ProxyHandler({}))
        try:
            with opener.open(Request(f"{self._address}/api/v1/{path}", body, headers), timeout=_SECONDS) as answer:
                return self._understood(answer.read(_LONGEST_ANSWER), expected)
        except HTTPError as refusal:
            with refusal:
                message = self._understood(refusal.read(_LONGEST_ANSWER), "error")["error"]
            raise (InputError if refusal.code < 500 else ArenaError)(str(message)) from None
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise ArenaError(f"can't reach {self._address}: {getattr(cause, 'strerror', None) or cause}") from None

    def _understood(self, answer: bytes, expected: str) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            if isinstance(content := json.loads(answer), dict) and expected in content:
                return content
        raise InputError(f"{self._address} doesn't answer like a league's server; check the link")
