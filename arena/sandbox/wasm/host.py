"""A process that runs bots in WebAssembly, one at a time, and speaks the seat's protocol for them.

The bot can change anything inside its instance, so the fuel, the limits and the shape of each reply are kept here.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from wasmtime import Config, Engine, Store, WasiConfig, WasmtimeError, _ffi
from wasmtime.component import Component, Linker

from arena.records import Fault, FaultKind
from arena.sandbox import limits, scratch
from arena.sandbox.linux.other_user import become_nobody, can_leave_root
from arena.sandbox.wasm import CANNOT_LOAD
from arena.sandbox.wasm.calls import prepared
from arena.seat import protocol

FUEL_A_SECOND = 20_000_000_000
"""Instructions that do about the work of a second of native Python. It was set with benchmarks/wasm.py."""
_PYTHON_MEGABYTES = 48
_STACK = 8 << 20
"""Enough for Python's usual limit on recursion. It comes out of the stack of the thread that runs the bot."""
_EXPORTS = ("prepare", "start", "answer", "finish", "trace")
_MOST_FUEL = 1 << 62
_OPEN_FILES = 2 * limits.OPEN_FILES
_GARBLED = Fault(FaultKind.ILLEGAL_MOVE, "sent something other than a move to the referee")


def new_engine() -> Engine:
    config = Config()
    config.consume_fuel = True
    _ffi.wasmtime_config_async_stack_size_set(config.ptr(), 2 * _STACK)
    config.max_wasm_stack = _STACK
    config.cranelift_nan_canonicalization = True
    return Engine(config)


def compile_component(source: str, target: str) -> None:
    with open(target, "wb") as file:
        file.write(Component.from_file(new_engine(), source).serialize())
        os.fsync(file.fileno())


def run(requests: int, replies: int, home: str, compiled: str) -> None:
    """Serve one job after another, until the referee hangs up."""
    threading.stack_size(2 * _STACK)
    with ThreadPoolExecutor(1) as roomy:
        roomy.submit(_run, requests, replies, home, compiled).result()


def _run(requests: int, replies: int, home: str, compiled: str) -> None:
    engine = new_engine()
    try:
        if sys.platform == "win32":
            component = Component.deserialize(engine, Path(compiled).read_bytes())
        else:
            component = Component.deserialize_file(engine, compiled)
    except (WasmtimeError, OSError) as error:
        print(f"{compiled} can't be loaded:", *str(error).split(), file=sys.stderr)
        sys.exit(CANNOT_LOAD)
    linker = Linker(engine)
    linker.add_wasip2()
    limits.limit_files(_OPEN_FILES)
    try:
        while True:
            job = pickle.loads(protocol.read_job(requests))
            if job.runs_as_nobody and can_leave_root():
                # That user can't pass through the folders above this one.
                os.chdir(home)
                home = os.curdir
                become_nobody(home)
            new_instance = partial(Instance, engine, linker, component, os.path.join(home, "bot"))
            _serve(requests, replies, job, new_instance)
            os.write(replies, protocol.LEAVE)
    finally:
        scratch.remove(home)


class Instance:
    """A new Python with a job, which has not yet loaded its bot."""

    def __init__(
        self, engine: Engine, linker: Linker, component: Component, folder: str, job: protocol.SeatJob, quiet: bool
    ) -> None:
        scratch.remove(folder)
        os.mkdir(folder, 0o700)
        wasi = WasiConfig()
        wasi.preopen_dir(folder, "/")
        if not quiet:
            wasi.inherit_stdout()
            wasi.inherit_stderr()
        self.folder = folder
        self.store = Store(engine)
        self.store.set_wasi(wasi)
        self.store.set_limits(memory_size=min(job.limits.memory + _PYTHON_MEGABYTES, 4096) * limits.MEGABYTE)
        self.store.set_fuel(_MOST_FUEL)
        instance = linker.instantiate(self.store, component)
        functions = {name: instance.get_func(self.store, name) for name in _EXPORTS}
        self._functions = {name: prepared(function, self.store) for name, function in functions.items() if function}
        self.call("prepare", _MOST_FUEL, pickle.dumps((job, sys.version_info[:2]), 5))

    def call(self, name: str, fuel: int, request: bytes = b"") -> bytes:
        """Raises `WasmtimeError` if the instance stops, after which it can't be called again."""
        self.store.set_fuel(fuel)
        return self._functions[name](request)


def _serve(requests: int, replies: int, job: protocol.SeatJob, new_instance: Callable[..., Instance]) -> None:
    bot = _MeteredBot(job, partial(new_instance, job))
    side = job.bot_side
    matches = len(job.seeds)
    try:
        os.write(replies, protocol.report(None))
        if protocol.read_exactly(requests, 1) == protocol.LEAVE:
            return
        os.write(replies, bot.step("start"))
        while (request := os.read(requests, 65536)) not in (protocol.LEAVE, b""):
            if request == protocol.FINISH:
                os.write(replies, bot.step("finish"))
            else:
                request += protocol.read_exactly(requests, side.size_of(request, matches) - len(request))
                os.write(replies, bot.step("answer", request))
    finally:
        bot.instance.store.close()


class _MeteredBot:
    """Gives each step its fuel, and turns whatever happens into one reply or one report."""

    def __init__(self, job: protocol.SeatJob, new_instance: Callable[[bool], Instance]) -> None:
        self._job = job
        self._new_instance = new_instance
        self.instance = new_instance(False)
        self._reply_size = job.bot_side.reply_size(len(job.seeds))
        self._match_time = job.limits.match_time * limits.match_length(job)
        self._used = 0
        self._steps: list[tuple[str, int, bytes]] = []

    def step(self, name: str, request: bytes = b"") -> bytes:
        allowed = self._job.limits.start_time if name == "start" else self._job.limits.move_time
        fuel = min(int(allowed * FUEL_A_SECOND), _MOST_FUEL)
        left = fuel if name == "start" else max(int(self._match_time * FUEL_A_SECOND) - self._used, 0)
        given = min(fuel, left)
        self._steps.append((name, given, request))
        try:
            reply = self.instance.call(name, given, request)
        except WasmtimeError as error:
            if "fuel" not in str(error).splitlines()[-1]:
                return protocol.report(_stopped(str(error)))
            if len(self._job.seeds) == 1 and self._used <= 2 * fuel + 2 * FUEL_A_SECOND:
                self._dump_line()
            if left < fuel:
                return protocol.report(limits.out_of_time(self._match_time, "in one match"))
            return protocol.report(limits.out_of_time(allowed, "to start" if name == "start" else "for a move"))
        self._used += given - self.instance.store.get_fuel()
        is_move = name == "answer" and len(reply) == self._reply_size and reply[0] < protocol.LEAVE[0]
        return reply if is_move or protocol.is_report(reply) else protocol.report(_GARBLED)

    def _dump_line(self) -> None:
        """A stopped instance can't be asked where it was, so a new one repeats its steps, and traces the last."""
        self.instance.store.close()
        again = self._new_instance(True)
        self.instance = again
        *earlier, last = self._steps
        with suppress(WasmtimeError):
            for step in earlier:
                again.call(*step)
            again.call("trace", last[1])
            again.call(*last)
        # The bot may have put a link there.
        with suppress(OSError):
            note = Path(again.folder, protocol.TRACED_LINE)
            if not note.is_symlink():
                with note.open("rb") as file:
                    os.write(2, file.read(2000))


def _stopped(trap: str) -> Fault:
    cause = trap.splitlines()[-1]
    if "exit" in cause.lower():
        return Fault(FaultKind.EXIT, "ended its own process")
    if "stack" in cause or "out of bounds" in cause:
        return Fault(FaultKind.CRASH, "its process crashed, perhaps from recursion that went too deep")
    return Fault(FaultKind.CRASH, "its process crashed")
