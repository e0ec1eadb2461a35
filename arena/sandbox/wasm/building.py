"""Building the component, which is CPython with the seat's code, and keeping it in the user's cache."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import zlib
from contextlib import suppress
from functools import cache
from importlib import metadata, resources
from pathlib import Path

from arena.errors import ArenaError
from arena.files import cache_folder

_ARENA = Path(__file__).parents[2]
_INSIDE = ("__init__.py", "errors.py", "records.py", "text.py", "version.py", "formats", "games", "seat", "sandbox")
_BUILDS_KEPT = 3
_COMPILE = """
from arena.sandbox.wasm import processor
processor.report_pythons_own()
from arena.sandbox.wasm import host
host.compile_component("seat.wasm", "seat.cwasm")
"""


_ASSEMBLE = """
import pathlib, sys
from arena.sandbox.wasm import processor
processor.report_pythons_own()
import wasmtime
pathlib.Path(sys.argv[2]).write_bytes(wasmtime.wat2wasm(pathlib.Path(sys.argv[1]).read_text()))
"""


def component() -> Path:
    """The compiled component for this version of the arena, built now if there is none that is undamaged."""
    from filelock import FileLock

    folder = cache_folder()
    try:
        if found := _undamaged(folder):
            return found
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(folder / "building.lock"):
            return _undamaged(folder) or _build(folder)
    except OSError as error:
        cause = error.strerror or error
        raise ArenaError(f"can't keep the WebAssembly sandbox in {folder}: {cause}; set ARENA_CACHE") from None


def _builds_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"seat-{_fingerprint()}-*.cwasm"))


def _undamaged(folder: Path) -> Path | None:
    for build in _builds_in(folder):
        with suppress(FileNotFoundError):
            if build.name == _name_for(build):
                return build
    return None


def _name_for(build: Path) -> str:
    """The name holds a checksum of the whole file. Wasmtime checks only a few parts, and would run the rest."""
    checksum = 0
    with build.open("rb") as file:
        while part := file.read(1 << 18):
            checksum = zlib.crc32(part, checksum)
    return f"seat-{_fingerprint()}-{checksum:08x}.cwasm"


def _sources() -> list[Path]:
    found: list[Path] = []
    for name in _INSIDE:
        found.append(_ARENA / name)
        found += (_ARENA / name).rglob("*")
    return sorted(path for path in found if path.suffix in (".py", ".json", ".wit", ".wat"))


def _house_folder() -> Path:
    return Path(str(resources.files("arena_house")))


def _house_bots() -> list[Path]:
    """A submitted bot may import them, where the rules allow that."""
    return sorted(_house_folder().rglob("*.py"))


@cache
def _fingerprint() -> str:
    """The processor's features are not in this: Wasmtime refuses code that needs more, and it is then built again."""
    made_by = [sys.platform, platform.machine(), *map(metadata.version, ("wasmtime", "componentize-py"))]
    digest = hashlib.sha256(repr(made_by).encode())
    for source in (*_sources(), *_house_bots()):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _build(folder: Path) -> Path:
    if damaged := _builds_in(folder):
        print("The WebAssembly sandbox is damaged. Building it again takes under a minute.", file=sys.stderr)
    else:
        print("Building the WebAssembly sandbox. This is done once, and takes under a minute.", file=sys.stderr)
    for build in damaged:
        discard(build)
    for stale in folder.glob("draft-*"):
        shutil.rmtree(stale, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="draft-", dir=folder, ignore_cleanup_errors=True) as draft:
        compiled = _compile_in(draft)
        target = compiled.replace(folder / _name_for(compiled))
    others = sorted(set(folder.glob("seat-*.cwasm")) - {target}, key=os.path.getmtime, reverse=True)
    for old in others[_BUILDS_KEPT - 1 :]:
        discard(old)
    return target


def discard(build: Path) -> None:
    with suppress(OSError):
        build.unlink()


def _compile_in(draft: str) -> Path:
    for source in _sources():
        copy = Path(draft, "python", "arena", source.relative_to(_ARENA))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    Path(draft, "python", "arena_guest.py").write_text("from arena.sandbox.wasm.guest import WitWorld\n")
    for source in _house_bots():
        copy = Path(draft, "python", "arena_house", source.relative_to(_house_folder()))
        copy.parent.mkdir(parents=True, exist_ok=True)
        # Two packages only offer their bots to pluggy, which is not in WebAssembly.
        copy.write_bytes(b"" if b"hookimpl" in source.read_bytes() else source.read_bytes())
    fixed_hashes = str(Path(__file__).with_name("fixed_hashes.wat"))
    _run(_ASSEMBLE, [fixed_hashes, "python/fixed_hashes.cpython-314-wasm32-wasi.so"], draft)
    wit = str(Path(__file__).with_name("seat.wit"))
    componentize = ["-d", wit, "-w", "seat", "componentize", "-p", "python", "arena_guest", "-o", "seat.wasm"]
    _run("import componentize_py; componentize_py.script()", componentize, draft)
    _run(_COMPILE, [], draft)
    return Path(draft, "seat.cwasm")


def _run(code: str, arguments: list[str], folder: str) -> None:
    # componentize-py adds the packages of VIRTUAL_ENV, or else runs `pipenv` and `python3` to find this machine's.
    empty = Path(folder, "no-packages")
    (empty / "lib" / "site-packages").mkdir(parents=True, exist_ok=True)
    environment = {
        **os.environ,
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder),
        # A backtrace would push the cause out of the part that is shown.
        **dict.fromkeys(("RUST_BACKTRACE", "RUST_LIB_BACKTRACE"), "0"),
        "VIRTUAL_ENV": str(empty),
        "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path)),
    }
    line = [sys.executable, "-P", "-c", code, *arguments]
    done = subprocess.run(line, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()[-1500:]
        raise ArenaError(f"the WebAssembly sandbox could not be built: {said or f'status {done.returncode}'}")
