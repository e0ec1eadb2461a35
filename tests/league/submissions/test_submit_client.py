"""`arena submit`'s client, against a server that answers as each test tells it to."""

import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import repeat

import pytest

from arena.errors import ArenaError, InputError
from arena.league.submissions.submit_client import Client


@pytest.fixture
def answering():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            # A request that is meant for a proxy has the whole address as its path.
            self.send_response(server.status if self.path == "/api/v1/me" else 502)
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.writelines(server.chunks)

    def answer(status, chunks):
        server.status, server.chunks = status, chunks
        return f"http://127.0.0.1:{server.server_port}"

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield answer
        server.shutdown()


@pytest.mark.parametrize(
    ("status", "chunks", "kind", "message"),
    [
        (403, [b'{"error": "too late"}'], InputError, "^too late$"),
        (503, [b'{"error": "disk full"}'], ArenaError, "^disk full$"),
        (200, [b"<html>"], InputError, "doesn't answer like a league's server"),
        (302, [], InputError, "doesn't answer like a league's server"),
        (200, repeat(b" " * 4096), InputError, "doesn't answer like a league's server"),
    ],
)
def test_a_refusal_or_a_strange_answer_is_explained(answering, status, chunks, kind, message):
    with pytest.raises(kind, match=message) as raised:
        Client(answering(status, chunks) + "/s/token").playing()
    assert raised.type is kind


def test_a_proxy_in_the_environment_is_not_used(answering, monkeypatch):
    address = answering(200, [b'{"playing": 3}'])
    monkeypatch.setenv("http_proxy", address)
    monkeypatch.setenv("no_proxy", "")
    assert Client(address + "/s/token").playing() == 3


def test_the_client_needs_none_of_the_servers_libraries(answering):
    link = answering(200, [b'{"playing": 3}']) + "/s/token"
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['fastapi', 'starlette', 'uvicorn', 'httpx2']));"
        "import arena.cli; from arena.league.submissions.submit_client import Client;"
        f"assert Client({link!r}).playing() == 3"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
