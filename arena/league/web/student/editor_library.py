"""Serving CodeMirror. Until it has been fetched, or if it can't be, students have a plain text box."""

import os
import threading
from concurrent.futures import Future

from fastapi import APIRouter, Request, Response

from arena.browser import libraries
from arena.league.server_log import warn_once

router = APIRouter()


def fetch_meanwhile() -> "Future[bytes]":
    """The server starts at once, whether or not there is a network."""
    script: Future[bytes] = Future()

    def fetch() -> None:
        try:
            script.set_result(libraries.codemirror().read_bytes())
        except libraries.NotFetched as error:
            if os.environ.get(libraries.SWITCH) != "off":
                warn_once(f"students have a plain text box for an editor: {error}")

    threading.Thread(target=fetch, name="arena-fetching", daemon=True).start()
    return script


@router.get("/codemirror.js")
def codemirror(request: Request) -> Response:
    script: Future[bytes] = request.app.state.codemirror
    if not script.done():
        return Response(media_type="text/javascript")
    return Response(script.result(), media_type="text/javascript", headers={"Cache-Control": "max-age=3600"})
