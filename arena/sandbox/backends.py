"""Which sandbox each bot gets on this machine."""

import sys
import sysconfig
from importlib.util import find_spec

from arena.errors import InputError, missing_extra
from arena.records import Limits, Program
from arena.sandbox.interface import Sandbox, SeatProcess
from arena.sandbox.linux.backend import LinuxSandbox
from arena.sandbox.process import ProcessSandbox
from arena.sandbox.wasm.backend import WasmSandbox
from arena.seat.protocol import SeatJob
from arena.text import suggestion

NativeSandbox: type[ProcessSandbox] = LinuxSandbox if sys.platform == "linux" else ProcessSandbox
CHOICES = ("auto", "native", "wasm")
_PYTHONS_WITHOUT_WASM = {"win-arm64": "Python for Windows on Arm", "win32": "32-bit Python"}
"""componentize-py has no wheel for these."""


def has_wasm() -> bool:
    return all(map(find_spec, ("wasmtime", "componentize_py")))


def missing_wasm() -> str:
    """What is missing and how to get it, to follow "needs"."""
    if python := _PYTHONS_WITHOUT_WASM.get(sysconfig.get_platform()):
        return f"the wasm extra, which {python} can't install; install it in a Python for x64, or use WSL2"
    return missing_extra("wasm")


def checked_choice(wanted: str) -> str:
    """What a user gave as `--sandbox`, if it can be had."""
    choice = str(wanted).lower()
    if choice not in CHOICES:
        raise InputError(f'unknown sandbox "{wanted}"' + suggestion(choice, CHOICES, f"there are {', '.join(CHOICES)}"))
    if choice == "wasm" and not has_wasm():
        raise InputError(f"--sandbox wasm needs {missing_wasm()}")
    return choice


def for_strangers(wanted: str) -> str:
    """Settle "auto" as "native" or "wasm"."""
    if wanted != "auto":
        return wanted
    return "wasm" if NativeSandbox.missing_protections() and has_wasm() else "native"


def sandbox_for(program: Program, wanted: str) -> str:
    """One of "wasm", "native" and, where the native sandbox is incomplete, "process".

    Under "auto", a stored bot keeps the sandbox that it had, unless it would now be less confined than it was.
    """
    if wanted == "auto" and program.sandbox == "wasm" and has_wasm():
        wanted = "wasm"
    elif wanted == "auto" and program.sandbox not in ("", "native"):
        wanted = "native"
    if program.is_submitted and for_strangers(wanted) == "wasm":
        return "wasm"
    return "process" if NativeSandbox.missing_protections() else "native"


class Sandboxes(Sandbox):
    """Starts each bot in the back end that it should have."""

    def __init__(self, root: str = "") -> None:
        super().__init__(root)
        self._native = NativeSandbox(self._root)
        self._wasm = WasmSandbox(self._root)

    def launch(self, job: SeatJob) -> SeatProcess:
        if sandbox_for(job.program, job.limits.sandbox) == "wasm":
            return self._wasm.launch(job)
        return self._native.launch(job)

    def prepare(self, program: Program, limits: Limits) -> None:
        if sandbox_for(program, limits.sandbox) != "wasm":
            self._native.prepare(program, limits)

    def close(self) -> None:
        self._native.close()
        self._wasm.close()
