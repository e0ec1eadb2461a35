"""Other people's code that runs in a browser. Each is fetched once, at a pinned version, into the arena's cache."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from arena.errors import ArenaError, described
from arena.files import cache_folder

SWITCH = "ARENA_BROWSER_LIBRARIES"
"""Set to "off", it makes the arena do without them."""
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")

_PYODIDE = {"pyodide": "314.0.8"}
_NUMPY = ("numpy==2.6.0", "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")
"""The platform and the version are those of that Pyodide."""
_CODEMIRROR = {
    "@codemirror/autocomplete": "6.20.4",
    "@codemirror/commands": "6.11.2",
    "@codemirror/lang-python": "6.2.1",
    "@codemirror/language": "6.13.1",
    "@codemirror/state": "6.7.6",
    "@codemirror/view": "6.44.5",
    "@lezer/common": "1.5.7",
    "@lezer/highlight": "1.2.5",
    "@lezer/lr": "1.4.14",
    "@lezer/python": "1.1.21",
    "@marijn/find-cluster-break": "1.0.4",
    "crelt": "1.0.7",
    "style-mod": "4.1.5",
    "w3c-keyname": "2.2.8",
}
"""With all that it depends on, so that nothing is left to the newest version."""
_SECONDS_TO_FETCH = 600


class NotFetched(ArenaError):
    """Its message says why, and what to do."""


def codemirror() -> Path:
    """One script, which sets the global `CodeMirror`."""
    entry = resources.files(__package__).joinpath("codemirror_parts.js").read_bytes()

    def fetch(draft: Path, wanted: Path) -> None:
        _install(_CODEMIRROR, draft)
        (draft / "parts.js").write_bytes(entry)
        as_one_script = ("--platform=browser", "--format=iife", "--minify")
        _deno(draft, "bundle", *as_one_script, "--output", wanted / "codemirror.js", "parts.js")

    return _cached("CodeMirror", (_CODEMIRROR, entry), fetch) / "codemirror.js"


def pyodide() -> Path:
    """The folder with `PYODIDE_FILES`."""

    def fetch(draft: Path, wanted: Path) -> None:
        _install(_PYODIDE, draft)
        for name in PYODIDE_FILES:
            shutil.copyfile(draft / "node_modules" / "pyodide" / name, wanted / name)

    return _cached("Pyodide", _PYODIDE, fetch)


def numpy_for_pyodide() -> Path:
    """Its wheel."""

    def fetch(draft: Path, wanted: Path) -> None:
        _run([sys.executable, "-m", "pip", "download", "--no-deps", "--dest", wanted, *_NUMPY], draft, {})

    return next(_cached("numpy", _NUMPY, fetch).glob("*.whl"))


def _cached(name: str, versions: object, fetch: Callable[[Path, Path], None]) -> Path:
    """`fetch` is given a folder to work in, and one for what is to be kept. That appears whole or not at all."""
    if os.environ.get(SWITCH) == "off":
        raise NotFetched(f"{SWITCH} is off")
    cache = cache_folder()
    folder = cache / f"{name.lower()}-{hashlib.sha256(repr(versions).encode()).hexdigest()[:16]}"
    if folder.is_dir():
        return folder
    if find_spec("deno") is None:
        raise NotFetched("the arena's web part is not installed; in the arena's folder, run: pip install \".[web]\"")
    try:
        cache.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(cache / "fetching.lock"), tempfile.TemporaryDirectory(prefix="fetching-", dir=cache) as draft:
            if not folder.is_dir():
                print(f"Fetching {name}. This is done once.", file=sys.stderr)
                wanted = Path(draft, "wanted")
                wanted.mkdir()
                fetch(Path(draft), wanted)
                wanted.rename(folder)
    except (OSError, subprocess.TimeoutExpired, NotFetched) as error:
        raise NotFetched(f"{name} could not be fetched ({described(error)}); try again when you are online") from None
    return folder


def _install(packages: Mapping[str, str], folder: Path) -> None:
    (folder / "package.json").write_text(json.dumps({"dependencies": packages}), encoding="utf-8")
    _deno(folder, "install")


def _deno(folder: Path, *arguments: str | Path) -> None:
    from deno import find_deno_bin

    settings = {"DENO_DIR": str(folder / "deno"), "DENO_NO_UPDATE_CHECK": "1", "DENO_TLS_CA_STORE": "system,mozilla"}
    _run([find_deno_bin(), *arguments], folder, settings | {"NO_COLOR": "1"})


def _run(line: list[str | Path], folder: Path, settings: dict[str, str]) -> None:
    environment = os.environ | settings
    done = subprocess.run(
        line, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS_TO_FETCH
    )
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        raise NotFetched(lines[-1].strip() if lines else f"status {done.returncode}")
