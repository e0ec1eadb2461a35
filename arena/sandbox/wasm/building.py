"""Building the component, which is CPython with the seat's code, and keeping it in the user's cache."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from arena.errors import ArenaError

_ARENA = Path(__file__).parents[2]
_INSIDE = ("__init__.py", "errors.py", "records.py", "text.py", "version.py", "formats", "games", "seat", "sandbox")
_BUILDS_KEPT = 3


@cache
def component() -> Path:
    """The compiled component for this version of the arena on this machine, built now if need be."""
    from filelock import FileLock
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("ARENA_CACHE") or user_cache_path("rpsls-arena", appauthor=False)).absolute()
    target = folder / f"seat-{_fingerprint()}.cwasm"
    if not target.exists():
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            with FileLock(folder / "building.lock"):
                if not target.exists():
                    _build(target)
        except OSError as error:
            cause = error.strerror or error
            raise ArenaError(f"can't keep the WebAssembly sandbox in {folder}: {cause}; set ARENA_CACHE") from None
    return target


def _sources() -> list[Path]:
    found: list[Path] = []
    for name in _INSIDE:
        found.append(_ARENA / name)
        found += (_ARENA / name).rglob("*")
    return sorted(path for path in found if path.suffix in (".py", ".json", ".wit"))


def _fingerprint() -> str:
    """Machine code suits only the kind of processor that it was made for, and a home folder may be shared."""
    made_by = [
        sys.platform,
        platform.machine(),
        platform.node(),
        *map(metadata.version, ("wasmtime", "componentize-py")),
    ]
    digest = hashlib.sha256(repr(made_by).encode())
    for source in _sources():
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _build(target: Path) -> None:
    print("Building the WebAssembly sandbox. This is done once, and takes under a minute.", file=sys.stderr)
    for stale in target.parent.glob("draft-*"):
        shutil.rmtree(stale, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="draft-", dir=target.parent, ignore_cleanup_errors=True) as draft:
        for source in _sources():
            copy = Path(draft, "python", "arena", source.relative_to(_ARENA))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        Path(draft, "python", "arena_guest.py").write_text("from arena.sandbox.wasm.guest import WitWorld\n")
        wit = str(Path(__file__).with_name("seat.wit"))
        componentize = ["-d", wit, "-w", "seat", "componentize", "-p", "python", "arena_guest", "-o", "seat.wasm"]
        _run("import componentize_py; componentize_py.script()", componentize, draft)
        _run("from arena.sandbox.wasm.host import compile_component as c; c('seat.wasm', 'seat.cwasm')", [], draft)
        os.replace(Path(draft, "seat.cwasm"), target)
    for old in sorted(target.parent.glob("seat-*.cwasm"), key=os.path.getmtime)[:-_BUILDS_KEPT]:
        with suppress(OSError):
            old.unlink()


def _run(code: str, arguments: list[str], folder: str) -> None:
    # componentize-py would put an active virtual environment's packages, which are this machine's, on the path.
    environment = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    environment["PYTHONPATH"] = os.pathsep.join(filter(os.path.isabs, sys.path))
    environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder)
    line = [sys.executable, "-P", "-c", code, *arguments]
    done = subprocess.run(line, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()[-1500:]
        raise ArenaError(f"the WebAssembly sandbox could not be built: {said or f'status {done.returncode}'}")
