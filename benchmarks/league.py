"""A class against a real `arena serve` on loopback: 200 students submit within a minute while 200 viewers watch.

    python -m benchmarks.league [--students 200] [--watch 60]

Then the night is frozen and started, and everyone keeps watching. Each page asks as often as its script would.
"""

import argparse
import asyncio
import json
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median, quantiles
from urllib.parse import urlencode

from benchmarks import field

WITHIN = 55
"""Seconds over which the submissions are spread."""


class Browser:
    """One connection, kept open. A client library would cost more CPU time than the server does."""

    def __init__(self, port: int, times: "Times") -> None:
        self._port, self._times = port, times
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._used = 0.0

    async def ask(self, path: str, content: object = None, token: str = "") -> str:
        began, body = time.perf_counter(), b"" if content is None else json.dumps(content).encode()
        if self._streams is None or began - self._used > 4:
            self.close()
            self._streams = await asyncio.open_connection("127.0.0.1", self._port)
        reader, writer = self._streams
        head = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
        writer.write(f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
        headers = (await reader.readuntil(b"\r\n\r\n")).decode()
        answer = await reader.readexactly(int(found(r"(?i)content-length: (\d+)", headers)))
        if not headers.startswith("HTTP/1.1 2"):
            raise SystemExit(f"{path} was refused: {headers}")
        self._used = time.perf_counter()
        self._times.taken[self._times.phase].append(self._used - began)
        return answer.decode()

    async def watch(self, page: str, part: str, luck: Random) -> None:
        await asyncio.sleep(2 * luck.random())
        markup = await self.ask(page)
        while True:
            await asyncio.sleep(int(found(r'data-every="(\d+)"', markup)))
            markup = await self.ask(part)

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()


class Times:
    def __init__(self) -> None:
        self.phase = "joining and submitting"
        self.taken: dict[str, list[float]] = defaultdict(list)
        self.checks: list[float] = []


class Organiser:
    def __init__(self, port: int, link: str) -> None:
        self._port, self._cookie = port, ""
        self.ask(link)
        self._key = found(r'name="key" value="(\w+)"', self.ask("/organiser"))

    def ask(self, path: str, **form: str) -> str:
        connection = HTTPConnection("127.0.0.1", self._port)
        headers = {"Cookie": self._cookie, "Content-Type": "application/x-www-form-urlencoded"}
        body = urlencode(form | {"key": self._key}) if form else None
        connection.request("POST" if form else "GET", path, body, headers)
        answer = connection.getresponse()
        self._cookie = answer.getheader("set-cookie", self._cookie).partition(";")[0]
        return answer.read().decode()


def found(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    assert match, f"{pattern} is not in {text[:500]}"
    return match[1]


async def submit(browser: Browser, code: str, name: str, source: str, times: Times) -> str:
    """Join, submit, wait for the check, and give the token."""
    await asyncio.sleep(WITHIN * Random(name).random())
    token: str = json.loads(await browser.ask("/api/v1/join", {"code": code, "name": name}))["token"]
    await browser.ask(f"/s/{token}")
    began = time.perf_counter()
    await browser.ask("/api/v1/versions", {"source": source}, token)
    while "Version 1 plays" not in await browser.ask(f"/s/{token}/news"):
        await asyncio.sleep(1)
    times.checks.append(time.perf_counter() - began)
    return token


async def evening(port: int, organiser: Organiser, students: int, watch: float) -> None:
    times, sources, luck = Times(), field.sources(students), Random(0)
    organiser.ask("/organiser/joining", wanted="true")
    code = found(r'class="code">([\w-]+)', organiser.ask("/organiser/students"))
    own, viewers = ([Browser(port, times) for _ in sources] for _ in range(2))
    watching = [asyncio.create_task(viewer.watch("/projector", "/projector/board", luck)) for viewer in viewers]
    tokens = await asyncio.gather(*(submit(b, code, *bot, times) for b, bot in zip(own, sources.items(), strict=True)))
    kept = [await b.ask(f"/s/{token}/versions/1") for b, token in zip(own, tokens, strict=True)]
    print(f"{sum(map(str.__eq__, kept, sources.values()))} of {students} submissions came back whole")
    print(
        f"from submitting to seeing the check: median {median(times.checks):.1f} s, longest {max(times.checks):.1f} s"
    )
    watching += [
        asyncio.create_task(b.watch(f"/s/{t}", f"/s/{t}/news", luck)) for b, t in zip(own, tokens, strict=True)
    ]

    times.phase, watcher = "freezing", Browser(port, Times())
    await asyncio.to_thread(organiser.ask, "/organiser/step", night="1", step="freeze")
    while (night := json.loads(await watcher.ask("/api/v1/nights/1")))["state"] != "ready":
        await asyncio.sleep(1)
    estimate, times.phase, began = night["seconds_left"], "playing", time.perf_counter()
    await asyncio.to_thread(organiser.ask, "/organiser/step", night="1", step="start")
    while night["state"] != "finished" and time.perf_counter() - began < watch:
        await asyncio.sleep(1)
        night = json.loads(await watcher.ask("/api/v1/nights/1"))
    pace = (time.perf_counter() - began) / night["played"] * night["fixtures"]
    print(
        f"{night['played']:,} of {night['fixtures']:,} fixtures played: "
        f"{pace:.0f} s for all, and {estimate:.0f} s estimated"
    )
    for task in watching:
        if not task.cancel():
            task.result()
    for browser in (*own, *viewers, watcher):
        browser.close()
    for phase, taken in times.taken.items():
        middle, high = (1000 * quantiles(taken, n=100)[percent - 1] for percent in (50, 95))
        print(
            f"{phase}: {len(taken):,} requests; "
            f"median {middle:.0f} ms, 95th percentile {high:.0f} ms, longest {1000 * max(taken):.0f} ms"
        )


@contextmanager
def serving() -> Iterator[tuple[int, Organiser]]:
    """A new league's port and organiser."""
    with tempfile.TemporaryDirectory() as scratch:
        line = [sys.executable, "-m", "arena", "serve", "--data", str(Path(scratch, "league")), "--port", "0"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            try:
                link = server.stdout.readline()
                port = int(found(r":(\d+)/", link))
                yield port, Organiser(port, found(r"(/o/\w+)", link))
            finally:
                server.send_signal(signal.SIGINT)
                server.communicate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--watch", type=float, default=60, help="seconds of play to watch, at most")
    options = parser.parse_args()
    with serving() as (port, organiser):
        asyncio.run(evening(port, organiser, options.students, options.watch))


if __name__ == "__main__":
    main()
