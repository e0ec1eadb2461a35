"""Which sandbox each bot gets on this machine. No stranger's code starts unconfined unless the user accepts that."""

import sys
import sysconfig
from importlib.util import find_spec

from arena.entrants.plugin_bots import is_installed
from arena.errors import InputError, missing_extra
from arena.records import Confinement, Limits, Program
from arena.sandbox.interface import Sandbox, SeatProcess
from arena.sandbox.linux.backend import LinuxSandbox
from arena.sandbox.process import ProcessSandbox
from arena.sandbox.wasm.backend import WasmSandbox
from arena.seat.protocol import SeatJob
from arena.text import suggestion

NativeSandbox: type[ProcessSandbox] = LinuxSandbox if sys.platform == "linux" else ProcessSandbox

CHOICES = ("auto", "native", "wasm")
_WAYS = "Use Linux or WSL2 or, if you trust its author, add --accept-no-sandbox"

_PYTHONS_WITHOUT_WASM = {"win-arm64": "Python for Windows on Arm", "win32": "32-bit Python"}
"""componentize-py has no wheel for these."""


def has_wasm() -> bool:
    return all(map(find_spec, ("wasmtime", "componentize_py")))


def missing_wasm() -> str:
    """What is missing and how to get it, to follow "needs"."""
    if python := _PYTHONS_WITHOUT_WASM.get(sysconfig.get_platform()):
        return f"the wasm extra, which {python} can't install; install it in a Python for x64, or use WSL2"
    return missing_extra("wasm")


def confinement_of(sandbox: str = "auto", accept_no_sandbox: bool = False) -> Confinement:
    """What a user asked for with `--sandbox` and `--accept-no-sandbox`, if it can be had."""
    choice = str(sandbox).lower()
    if choice not in CHOICES:
        advice = suggestion(choice, CHOICES, f"there are {', '.join(CHOICES)}")
        raise InputError(f'unknown sandbox "{sandbox}"{advice}')
    if choice == "wasm" and not has_wasm():
        raise InputError(f"--sandbox wasm needs {missing_wasm()}")
    if not isinstance(accept_no_sandbox, bool):
        raise InputError(f"accept_no_sandbox should be True or False, not {accept_no_sandbox!r}")
    return Confinement(choice, accept_no_sandbox)


def usual_sandbox(confinement: Confinement) -> str:
    """Where a submitted bot that needs nothing more runs: "native", "wasm" or "process", which confines nothing."""
    if confinement.sandbox == "wasm":
        return "wasm"
    if not NativeSandbox.missing_protections():
        return "native"
    return "wasm" if confinement.sandbox == "auto" and has_wasm() else "process"


def sandbox_for(program: Program, confinement: Confinement) -> str:
    """One of "native", "wasm" and "process". Under "auto", a bot that has played keeps its sandbox where it can."""
    native = "process" if NativeSandbox.missing_protections() else "native"
    if not program.is_python:
        return native
    if not program.is_submitted:
        is_confined_or_ours = native == "native" or not _is_a_strangers(program)
        if is_confined_or_ours or not program.is_house or program.libraries:
            return native
        return usual_sandbox(confinement)
    if confinement.sandbox == "auto" and program.sandbox == "wasm" and has_wasm():
        return "wasm"
    has_played_natively = program.sandbox not in ("", "wasm")
    needs_more_than_wasm = program.sandbox == "process" or (has_played_natively and bool(program.libraries))
    if confinement.sandbox == "auto" and needs_more_than_wasm:
        return native
    return usual_sandbox(confinement)


def why_it_may_not_run(program: Program, confinement: Confinement) -> str:
    """Nothing, unless it is a stranger's code that would be unconfined, and the user has not accepted that."""
    if not program.is_python and confinement.sandbox == "wasm":
        return "only Python bots can run in WebAssembly; leave out --sandbox wasm"
    if confinement.accept_no_sandbox or sandbox_for(program, confinement) != "process":
        return ""
    if not program.is_python:
        return f"it is not Python, and {_risk()}. {_WAYS}"
    return ways_to_confine(confinement) if _is_a_strangers(program) else ""


def ways_to_confine(confinement: Confinement) -> str:
    """Why this machine does not run a bot outside WebAssembly, and what to do."""
    risk = _risk()
    if confinement.sandbox == "native":
        return f"{risk}. Leave out --sandbox native or, if you trust its author, add --accept-no-sandbox"
    if not has_wasm():
        return f"{risk}. {_WAYS}. A bot that uses no library can be confined with {missing_wasm()}"
    return f"{risk}. {_WAYS}"


def _risk() -> str:
    return f"this machine can't confine it, so it could {', '.join(NativeSandbox.missing_protections())}"


def _is_a_strangers(program: Program) -> bool:
    """A results folder may be anyone's, so its word that a bot is a plugin's, or the user's own, is not taken."""
    return program.is_submitted or (program.from_a_folder and not is_installed(program))


class Sandboxes(Sandbox):
    """Starts each bot in the back end that it should have."""

    def __init__(self, root: str = "") -> None:
        super().__init__(root)
        self._native = NativeSandbox(self._root)
        self._wasm = WasmSandbox(self._root)

    def launch(self, job: SeatJob) -> SeatProcess:
        program = job.program
        confinement = job.limits.confinement
        if why := why_it_may_not_run(program, confinement):
            raise InputError(f"{program.main} was not run: {why}")
        if sandbox_for(program, confinement) == "wasm":
            return self._wasm.launch(job)
        return self._native.launch(job)

    def prepare(self, program: Program, limits: Limits) -> None:
        if sandbox_for(program, limits.confinement) != "wasm":
            self._native.prepare(program, limits)

    def close(self) -> None:
        self._native.close()
        self._wasm.close()
