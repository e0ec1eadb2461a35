"""Whether this machine can play the libraries that a tournament allows, and how another installs them."""

from importlib import metadata

from arena.errors import InputError
from arena.records import Confinement, Limits
from arena.sandbox.backends import usual_sandbox
from arena.seat.allowed_libraries import PACKAGES


def requirements(limits: Limits) -> list[str]:
    """For pip: each allowed library, no newer than it is here. Raises `InputError` for one that isn't installed."""
    if not limits.libraries:
        return []
    installed = {module.lower(): packages[0] for module, packages in metadata.packages_distributions().items()}
    found = []
    for library in limits.libraries:
        if library not in installed:
            advice = f"check its spelling, or run: pip install {PACKAGES.get(library, library)}"
            raise InputError(f'libraries allows "{library}", which is not installed here; {advice}')
        public_version = metadata.version(installed[library]).partition("+")[0]
        found.append(f"{installed[library]}<={public_version}")
    return found


def why_libraries_are_unconfined(limits: Limits, confinement: Confinement) -> str:
    """Nothing if this machine can confine every bot that the tournament allows, or has been told that it need not."""
    can_leave_wasm = confinement.accept_no_sandbox and confinement.sandbox != "wasm"
    if not limits.libraries or usual_sandbox(confinement) == "native" or can_leave_wasm:
        return ""
    return (
        f"this machine can't confine a bot that imports {', '.join(limits.libraries)}, which libraries allows. "
        "Set libraries = [], or use the native sandbox on Linux or WSL2 or, if you trust the class, add "
        "--accept-no-sandbox"
    )
