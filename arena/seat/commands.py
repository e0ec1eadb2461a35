"""A seat that turns into another program: a compiler, or a bot that is not Python."""

import os
import signal
import sys
import time
from typing import NoReturn

from arena.seat.protocol import COMMAND_STARTED, Command

_KEPT = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "MALLOC_ARENA_MAX", "PYTHONHASHSEED", "PYTHONUTF8")
_CREATE_SUSPENDED = 4
_COULD_NOT_START = 126


def become(command: Command, requests: int, replies: int, scratch: str) -> NoReturn:
    """Call this once the process is confined. Until it reports, whatever goes wrong is the machine's doing."""
    os.chdir(scratch)
    is_its_own = not os.path.isabs(command.words[0])
    if sys.platform == "linux" and is_its_own and os.statvfs(".").f_flag & os.ST_NOEXEC:
        raise OSError("no program may run from the temporary folder; set TMPDIR to another")
    environment = {name: os.environ[name] for name in _KEPT if name in os.environ}
    # The folder's own name differs from run to run, and so would anything that a program made of it.
    environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), ".")
    environment |= {"LC_ALL": "C.UTF-8", "OPENSSL_CONF": os.devnull, **dict(command.environment)}
    output = 2 if command.build_seconds else replies
    if sys.platform == "win32":
        _lay_out(command)
        _run_beside(command, environment, requests, replies, output)
    os.write(replies, COMMAND_STARTED.pack(os.getpid(), time.process_time()))
    os.dup2(requests, 0)
    os.dup2(output, 1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for descriptor in (requests, replies):
        os.close(descriptor)
    try:
        _lay_out(command)
        os.execve(command.words[0], command.words, environment)
    except (OSError, ValueError) as error:
        os.write(2, f"{command.words[0]} could not be started: {error}\n".encode(errors="replace"))
    os._exit(_COULD_NOT_START)


def _lay_out(command: Command) -> None:
    for path, content in command.files:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o700)) as file:
            file.write(content)


def _run_beside(command: Command, environment: dict[str, str], requests: int, replies: int, output: int) -> NoReturn:
    """Windows can't replace a process, so the program is a child, and the referee watches that."""
    import subprocess

    import psutil

    words = [os.path.abspath(command.words[0]), *command.words[1:]]
    child = subprocess.Popen(
        words, stdin=requests, stdout=output, stderr=2, env=environment, creationflags=_CREATE_SUSPENDED
    )
    os.write(replies, COMMAND_STARTED.pack(child.pid, 0))
    for descriptor in (requests, replies):
        os.close(descriptor)
    psutil.Process(child.pid).resume()
    os._exit(child.wait() & 0x7FFFFFFF)
