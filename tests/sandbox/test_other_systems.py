"""What other systems do differently, imitated by giving the arena their answers."""

import errno
import os
import platform
import sys
import sysconfig
import threading
import time
import tomllib
from pathlib import Path

import psutil
import pytest
from packaging.requirements import Requirement
from traces import HANG_SECONDS, eventually

import arena
from arena.records import Limits, Program
from arena.referee import sandboxed_player
from arena.sandbox import backends, pipes, process
from arena.sandbox.wasm import processor
from arena.seat.protocol import SeatJob

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


def test_on_windows_a_pipe_is_never_peeked_at_while_it_is_being_read(monkeypatch):
    peeks = []
    monkeypatch.setattr(pipes, "_peek", lambda pipe: peeks.append(pipe) or 1)
    ours, theirs = os.pipe()
    with pipes.WindowsReplies(ours) as replies, open(theirs, "wb", buffering=0) as seat:
        (reading := threading.Thread(target=replies.readinto, args=[bytearray(1)])).start()
        assert eventually(replies._in_use.locked)
        assert (replies.has_unread_bytes(), peeks) == (False, [])
        seat.write(b"ab")
        reading.join(HANG_SECONDS)
        assert (replies.has_unread_bytes(), peeks) == (True, [ours])


def test_windows_error_for_writing_to_a_dead_seat_does_not_hide_why_it_died(monkeypatch, tmp_path):
    def refuse(*arguments, **options):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sandboxed_player, "open", refuse, raising=False)
    monkeypatch.setattr(process.ProcessSandbox, "_role", lambda self: "no such role")
    job = SeatJob(Program("bot.py", (("bot.py", b""),)), None, (0,), Limits())
    player = sandboxed_player.SandboxedPlayer(job, process.ProcessSandbox(str(tmp_path)))
    with pytest.raises(arena.ArenaError, match="no such role"):
        player.start()
    player.leave()


@pytest.mark.parametrize("reported", [5.0, 0.12], ids=["natively", "under Rosetta"])
def test_cpu_time_on_a_mac_is_in_seconds(monkeypatch, reported):
    monkeypatch.setattr(process, "_psutil_correction", process._psutil_correction.__wrapped__)
    monkeypatch.setattr(psutil.Process, "cpu_times", lambda self: (reported, 0.0))
    monkeypatch.setattr(time, "process_time", lambda: 5.0)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        seconds = process.cpu_seconds(os.getpid())
    assert seconds == pytest.approx(5)


@pytest.mark.parametrize(
    ("system", "machine", "installed"),
    [
        ("win32", "AMD64", True),
        ("darwin", "arm64", True),
        ("darwin", "x86_64", True),
        ("win32", "ARM64", False),
        ("linux", "x86_64", False),
    ],
)
def test_webassembly_is_required_only_where_it_is_needed_and_can_be_installed(system, machine, installed):
    there = {"sys_platform": system, "platform_machine": machine}
    requirements = map(Requirement, PROJECT["dependencies"])
    names = {each.name for each in requirements if not each.marker or each.marker.evaluate(there)}
    assert ("wasmtime" in names, "componentize-py" in names) == (installed, installed)


def test_windows_on_arm_is_told_what_is_missing_and_not_to_run_a_command_that_fails(monkeypatch):
    monkeypatch.setattr(backends, "has_wasm", lambda: False)
    monkeypatch.setattr(sysconfig, "get_platform", lambda: "win-arm64")
    with pytest.raises(arena.InputError, match=r"Windows on Arm can't install; .* x64, or use WSL2$"):
        backends.confinement_of("wasm")


def test_python_for_x64_on_an_arm_laptop_asks_wasmtime_for_the_x64_library(monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "ARM64")
    monkeypatch.setattr(sysconfig, "get_platform", lambda: "win-amd64")
    processor.report_pythons_own()
    assert platform.machine() == "AMD64"
