"""Confinement on Linux: a process gives up, for good, everything that a bot has no need of.

Landlock limits the files it can open, seccomp the system calls it can make, and resource limits the rest.
None of them needs root.
"""

import ctypes
import os
import site
import sys
import sysconfig
import tempfile
from contextlib import suppress
from functools import cache
from importlib.util import find_spec

from arena.sandbox.limits import limit_resources
from arena.sandbox.linux import syscalls
from arena.sandbox.linux.other_user import seat_as_nobody
from arena.seat.protocol import Command, SeatJob

_SYSTEM_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store", "/usr/share/zoneinfo")
_SYSTEM_FACTS = ("/sys/devices/system/cpu", "/proc/cpuinfo", "/proc/meminfo", "/etc/ld.so.cache", "/etc/localtime")
_O_PATH = 0o10000000


def missing_protections() -> list[str]:
    """What a bot can still do on this machine that the full sandbox would stop."""
    missing = []
    if not landlock_works():
        missing.append("read and write your files")
    if not syscalls.filter_program("python"):
        missing += ["use the network", "start or signal processes"]
    return missing


def within_reach(path: str) -> bool:
    """Whether the path lies in a folder that bots may read."""
    real = os.path.join(os.path.realpath(path), "")
    return any(real.startswith(os.path.join(folder, "")) for folder in _readable())


def warm_up() -> None:
    """Do once, before forking, the work that is the same for every bot."""
    if _has_landlock():
        _rights()
    syscalls.warm_up()


def warm_up_for_commands() -> None:
    if _has_landlock():
        _systems_rights()
    syscalls.filter_program("program")


def confine(scratch: str, job: SeatJob) -> None:
    """Apply every protection that this machine has. An error here must stop the bot from running."""
    call_filter = syscalls.filter_program(_kind_of(job))
    limit_resources(job)
    _limit_files(scratch, job.program.package, job.command)
    if job.runs_as_nobody:
        seat_as_nobody(scratch, under_landlock=True, is_python=not job.command)
    if call_filter:
        syscalls.install(call_filter)


def confine_without_landlock(scratch: str, job: SeatJob) -> None:
    call_filter = syscalls.filter_program(_kind_of(job))
    limit_resources(job)
    if job.runs_as_nobody:
        seat_as_nobody(scratch, under_landlock=False, is_python=not job.command)
    if call_filter:
        syscalls.install(call_filter)


def _kind_of(job: SeatJob) -> syscalls.Kind:
    if job.command is None:
        return "python"
    return "compiler" if job.command.build_seconds else "program"


@cache
def landlock_works() -> bool:
    """Found by trying, since its rules don't take on some disks, such as those that WSL2 and Docker Desktop share."""
    if not _has_landlock():
        return False
    from concurrent.futures import ThreadPoolExecutor

    # Landlock confines only the thread that asks for it.
    with tempfile.TemporaryDirectory(prefix="arena-") as outside, ThreadPoolExecutor(1) as thread:
        inside = os.path.join(outside, "scratch")
        os.mkdir(inside)
        return thread.submit(_behaves_when_confined, inside, outside).result()


def _behaves_when_confined(inside: str, outside: str) -> bool:
    from landlock import LandlockError

    def may_open(path: str, flags: int) -> bool:
        with suppress(PermissionError):
            os.close(os.open(path, flags))
            return True
        return False

    try:
        _limit_files(inside, "")
    except (LandlockError, PermissionError):
        return False
    modules = (os.__file__, __file__, sys.modules["landlock"].__file__ or "")
    may_import = all(may_open(path, os.O_RDONLY) for path in modules)
    may_write_inside = may_open(os.path.join(inside, "file"), os.O_WRONLY | os.O_CREAT)
    may_write_outside = may_open(os.path.join(outside, "file"), os.O_WRONLY | os.O_CREAT)
    return may_import and may_write_inside and not may_write_outside


@cache
def _has_landlock() -> bool:
    if sys.platform != "linux":
        return False
    # conda-forge builds some Pythons for a Linux that is too old to have this flag, which the package uses.
    vars(os).setdefault("O_PATH", _O_PATH)
    import landlock

    # The package judges each call by errno, which a successful call leaves as it was.
    ctypes.set_errno(0)
    try:
        return bool(landlock.landlock_abi_version() >= 1)
    except (landlock.LandlockError, ValueError):
        return False


@cache
def _readable() -> list[str]:
    """Python and its installed libraries. Other folders on the import path may hold anything, so they are not."""
    paths = sysconfig.get_paths()
    python = [paths[name] for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    python += [
        *site.getsitepackages(),
        os.path.join(sys.base_prefix, "lib"),
        *sys.modules["arena"].__path__,
        *getattr(find_spec("arena_house"), "submodule_search_locations", ()),
    ]
    python += [folder for folder in sys.path if _holds_installed_packages(folder)]
    wanted = [*python, *_SYSTEM_FOLDERS, *_SYSTEM_FACTS, "/dev/urandom"]
    return sorted({os.path.realpath(path) for path in wanted if os.access(path, os.R_OK)})


def _holds_installed_packages(folder: str) -> bool:
    with suppress(OSError):
        return any(name.endswith(".dist-info") for name in os.listdir(folder))
    return False


@cache
def _rights() -> tuple[int, dict[str, int], int, int]:
    """All the rights that Landlock can take, those left on each shared path, and those to read and own a folder."""
    from landlock import FSAccess

    ctypes.set_errno(0)
    browse = FSAccess.READ_FILE | FSAccess.READ_DIR
    change = FSAccess.WRITE_FILE | (FSAccess.all() & FSAccess.TRUNCATE)
    arrange = FSAccess.MAKE_REG | FSAccess.MAKE_DIR | FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR
    arrange |= FSAccess.all() & FSAccess.REFER
    outermost = [path for path in _readable() if not within_reach(os.path.dirname(path))]
    shared = {path: browse if os.path.isdir(path) else FSAccess.READ_FILE for path in outermost}
    shared |= {"/proc/self/maps": FSAccess.READ_FILE, os.devnull: FSAccess.READ_FILE | change}
    plain = {path: int(rights) for path, rights in shared.items() if os.path.exists(path)}
    return int(FSAccess.all()), plain, int(browse), int(browse | change | arrange)


def _limit_files(scratch: str, package: str, command: Command | None = None) -> None:
    from landlock import FSAccess, Ruleset

    every, shared, browse, own = _rights()
    own_package = getattr(sys.modules.get(package.partition(".")[0]), "__path__", [])
    ctypes.set_errno(0)
    rules = Ruleset(every)
    if command:
        allowed = _for_a_command(command, browse)
        # A compiler can't run what it has made, and a bot can't start another process.
        own |= 0 if command.build_seconds else int(FSAccess.EXECUTE)
    else:
        allowed = list(shared.items())
        allowed += [(folder, browse) for folder in own_package if os.path.isdir(folder)]
    allowed.append((scratch, own))
    for path, rights in allowed:
        ctypes.set_errno(0)
        rules.allow(path, rules=rights)
    rules.apply()


def _for_a_command(command: Command, browse: int) -> list[tuple[str, int]]:
    """The system's libraries and the command's own installation, in place of Python's."""
    from landlock import FSAccess

    run = int(FSAccess.EXECUTE)
    read = int(FSAccess.READ_FILE)
    own = [(path, run | (browse if os.path.isdir(path) else read)) for path in command.readable]
    return [*_systems_rights(), *own]


@cache
def _systems_rights() -> list[tuple[str, int]]:
    from landlock import FSAccess

    _, shared, browse, _ = _rights()
    folders = {os.path.realpath(folder) for folder in _SYSTEM_FOLDERS if os.path.isdir(folder)}
    facts = [*map(os.path.realpath, _SYSTEM_FACTS), "/dev/urandom", "/proc/self/maps", os.devnull]
    to_run = [(folder, browse | int(FSAccess.EXECUTE)) for folder in sorted(folders) if os.access(folder, os.R_OK)]
    return to_run + [(path, shared[path]) for path in facts if path in shared]
