"""The parts of the league's server that are different on Windows."""

import asyncio
import sys
import time
from functools import partial

import pytest
from traces import HANG_SECONDS, eventually

from arena.league.server import background_task
from arena.league.server.event_loop import new_loop


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has this event loop")
def test_the_server_still_answers_after_a_failed_accept(monkeypatch):
    failures = [OSError(22, "The specified network name is no longer available", None, 64)]

    def fail_once(proactor, listener, accept=asyncio.IocpProactor.accept):
        if not failures:
            return accept(proactor, listener)
        failed = asyncio.get_running_loop().create_future()
        failed.set_exception(failures.pop())
        return failed

    async def visit():
        async with await asyncio.start_server(lambda _, to: (to.write(b"hello"), to.close()), "127.0.0.1", 0) as server:
            reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
            answer = await asyncio.wait_for(reader.read(), HANG_SECONDS)
            writer.close()
            return answer

    monkeypatch.setattr(asyncio.IocpProactor, "accept", fail_once)
    with asyncio.Runner(loop_factory=new_loop) as runner:
        assert (runner.run(visit()), failures) == (b"hello", [])


def test_a_task_that_is_ended_clears_up(monkeypatch, tmp_path):
    def work(note):
        try:
            note.write_text("working")
            time.sleep(HANG_SECONDS)
        except KeyboardInterrupt:
            note.write_text("cleared up")

    note = tmp_path / "note"
    monkeypatch.setattr(background_task, "_SECONDS_TO_CLEAR_UP", HANG_SECONDS)
    task = background_task.BackgroundTask(partial(work, note))
    assert eventually(lambda: note.exists() and note.read_text())
    task.end()
    assert note.read_text() == "cleared up"
