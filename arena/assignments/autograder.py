"""The zip for Gradescope. It holds this very arena, so that it grades as `arena grades` does here."""

import base64
import hashlib
import shlex
import sys
from importlib import metadata, resources
from pathlib import Path

from arena.assignments.portable_copy import portable_copy
from arena.assignments.teachers_files import TEMPLATES, Assignment
from arena.files import zipped
from arena.languages import LANGUAGES
from arena.tournament.libraries import requirements
from arena.version import __version__

_DISTRIBUTION = "rpsls-arena"
_PACKAGES = ("arena", "arena_docs", "arena_house", "arena_roshambo", "arena_tournaments")
_SCRIPTS = ("setup.sh", "run_autograder")


def autograder_zip(assignment: Assignment, accept_no_sandbox: bool = False) -> bytes:
    stem = f"{_DISTRIBUTION.replace('-', '_')}-{__version__}"
    wheel = f"{stem}-py3-none-any.whl"
    libraries = shlex.join(requirements(assignment.tournament.limits))
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    values = {"wheel": wheel, "python": python, "libraries": libraries, "accept_no_sandbox": accept_no_sandbox}
    languages = [LANGUAGES[name] for name in assignment.tournament.limits.languages or ()]
    values["apt_packages"] = " ".join(language.apt_packages for language in languages)
    values["dnf_packages"] = " ".join(language.dnf_packages for language in languages)
    files = {name: f"{TEMPLATES.get_template(name).render(values)}\n".encode() for name in _SCRIPTS}
    files[wheel] = _wheel(f"{stem}.dist-info")
    return zipped(files | portable_copy(assignment, with_secrets=True), executable=_SCRIPTS)


def _wheel(info: str) -> bytes:
    """The installed arena, packed again. A teacher may have no clone to build it from."""
    files = {}
    for package in _PACKAGES:
        folder = Path(str(resources.files(package)))
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix not in (".pyc", ".png"):
                files[f"{package}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()

    installed = metadata.distribution(_DISTRIBUTION)
    fields = ["Metadata-Version: 2.1", f"Name: {_DISTRIBUTION}", f"Version: {__version__}"]
    for field in ("Requires-Python", "Requires-Dist", "Provides-Extra"):
        fields += [f"{field}: {value}" for value in installed.metadata.get_all(field) or ()]
    files[f"{info}/METADATA"] = _lines(fields)
    files[f"{info}/WHEEL"] = _lines(["Wheel-Version: 1.0", "Root-Is-Purelib: true", "Tag: py3-none-any"])
    files[f"{info}/entry_points.txt"] = (installed.read_text("entry_points.txt") or "").encode()
    record = [f"{path},sha256={_hash(content)},{len(content)}" for path, content in files.items()]
    files[f"{info}/RECORD"] = _lines([*record, f"{info}/RECORD,,"])
    return zipped(files)


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
