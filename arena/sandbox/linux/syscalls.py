"""The system calls that a bot may make on Linux. Every other one fails with "Operation not permitted"."""

import ctypes
import errno
import os
import struct
import sys
from contextlib import suppress
from functools import cache
from typing import Any, Literal

_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek _llseek close dup dup2 dup3 flock
    getdents getdents64 getcwd chdir fchdir access faccessat faccessat2 readlink readlinkat
    stat lstat fstat newfstatat statx stat64 lstat64 fstat64 fstatat64 statfs fstatfs
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate ftruncate64
    brk munmap mremap mprotect madvise mbind get_mempolicy membarrier
    futex futex_time64 futex_waitv set_robust_list rseq set_tid_address sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigreturn sigaltstack restart_syscall alarm setitimer getitimer pause
    clock_gettime clock_gettime64 clock_getres clock_nanosleep clock_nanosleep_time64 nanosleep gettimeofday
    time times getrusage getrlimit ugetrlimit poll ppoll select pselect6
    getpid gettid getppid getuid geteuid getgid getegid uname sysinfo getrandom exit exit_group
"""

Kind = Literal["python", "program", "compiler"]
_FOR_RUNTIMES = """
    execve arch_prctl pipe pipe2 eventfd2 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait umask capget
    creat mincore sched_getparam sched_getscheduler rt_sigsuspend rt_sigtimedwait getpgrp
"""
"""`execve` replaces the program, in the same process and under the same confinement."""
_FOR_COMPILERS = "clone fork vfork wait4 waitid"
_OWN_PID = 0x7ABCDEF1
"""Stands for the process's id in a compiled filter. No process has so high an id."""
# SIGABRT, which abort() raises, and those that Java, Go and the C library send to their own threads. None can stop
# the process, or look like a kill from outside.
_OWN_SIGNALS = (6, 8, 11, 12, 23, 32, 33, 62)

_AF_UNIX = _SOCK_STREAM = 1
_CLONE_THREAD = 0x10000
_MAP_SHARED = 0x01
_MAP_ANONYMOUS = 0x20
# Duplicating a descriptor, its flags and its locks. F_SETOWN is left out, since it can aim signals at another process.
_FCNTL_COMMANDS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)
# TCGETS, TIOCGWINSZ, FIONBIO, FIONCLEX and FIOCLEX.
_IOCTL_REQUESTS = (0x5401, 0x5413, 0x5421, 0x5450, 0x5451)
_FIONREAD = 0x541B
_PR_SET_PDEATHSIG = 1
_PR_SET_KEEPCAPS = 8
_PR_SET_SECCOMP = 22
_PR_SET_NO_NEW_PRIVS = 38
_SECCOMP_MODE_FILTER = 2


@cache
def filter_program(kind: Kind) -> bytes:
    """The compiled filter, or nothing where seccomp or its library is missing."""
    if sys.platform != "linux":
        return b""
    try:
        import pyseccomp

        with open("/proc/self/status") as status:
            if "Seccomp:" not in status.read():
                return b""
    except (ImportError, OSError, RuntimeError, AttributeError):
        return b""
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe:
        with open(writing, "wb") as file:
            _rules(pyseccomp, kind).export_bpf(file)
        return pipe.read()


def _rules(seccomp: Any, kind: Kind) -> Any:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(name: str, *conditions: object, action: int = seccomp.ALLOW) -> None:
        # Which calls exist depends on the processor and on the library's age.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(action, name, *conditions)

    for name in _ALLOWED.split():
        add(name)
    # Before Linux 6.2, Landlock lets a file that may only be read be emptied with O_RDONLY | O_TRUNC.
    for name, flags in (("open", 1), ("openat", 2)):
        add(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for access in (os.O_WRONLY, os.O_RDWR):
            add(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, access))
    # Shared memory with no file behind it outlasts its mapping, and so would escape the limit on address space.
    for name in ("mmap", "mmap2"):
        both = _MAP_SHARED | _MAP_ANONYMOUS
        for flags in (0, _MAP_SHARED, _MAP_ANONYMOUS):
            add(name, seccomp.Arg(3, seccomp.MASKED_EQ, both, flags))
        add(name, seccomp.Arg(3, seccomp.MASKED_EQ, both, both), action=seccomp.ERRNO(errno.ENOMEM))
    # Nothing in a scratch folder has to last, and waiting for the disk is not on a bot's clock.
    for name in ("fsync", "fdatasync", "msync"):
        add(name, action=seccomp.ERRNO(0))
    for command in _FCNTL_COMMANDS:
        add("fcntl", seccomp.Arg(1, seccomp.EQ, command))
        add("fcntl64", seccomp.Arg(1, seccomp.EQ, command))
    for request in _IOCTL_REQUESTS:
        add("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    add("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    if kind != "python":
        for name in _FOR_RUNTIMES.split():
            add(name)
        add("ioctl", seccomp.Arg(1, seccomp.EQ, _FIONREAD))
        # Java makes one before it reads any file. Its two ends can reach only each other.
        add("socketpair", seccomp.Arg(0, seccomp.EQ, _AF_UNIX), seccomp.Arg(1, seccomp.EQ, _SOCK_STREAM))
        for number in _OWN_SIGNALS:
            add("tgkill", seccomp.Arg(0, seccomp.EQ, _OWN_PID), seccomp.Arg(2, seccomp.EQ, number))
    if kind == "compiler":
        for name in _FOR_COMPILERS.split():
            add(name)
    else:
        add("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))  # Threads, but no processes.
    # A filter can't read clone3's flags, so the C library is sent back to clone.
    add("clone3", action=seccomp.ERRNO(errno.ENOSYS))
    return rules


def warm_up() -> None:
    """Do once, before forking, the work that is the same for every bot."""
    _prctl()
    _filter_header(filter_program("python"))


def install(program: bytes) -> None:
    """Put this process under the filter. Compiling once and loading here saves milliseconds a bot."""
    _control(_PR_SET_NO_NEW_PRIVS, 1)
    header, _ = _filter_header(program.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid())))
    _control(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(header))


def keep_niceness() -> None:
    """Linux shares the cores among sessions first, and a new session starts at full priority however nice it is."""
    with suppress(OSError):
        if sys.platform == "linux" and (niceness := os.nice(0)) > 0:
            with open("/proc/self/autogroup", "w") as session:
                session.write(str(niceness))


def keep_capabilities() -> None:
    """Have Linux leave this process its capabilities when it stops being root."""
    _control(_PR_SET_KEEPCAPS, 1)


def die_with_parent() -> None:
    """Have Linux kill this process when the one that started it ends."""
    _control(_PR_SET_PDEATHSIG, 9)


@cache
def _filter_header(program: bytes) -> tuple[Any, Any]:
    """The kernel's `sock_fprog`, and the instructions that it points to, which must be kept alive."""
    instructions = ctypes.create_string_buffer(program, len(program))
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    return ctypes.create_string_buffer(header), instructions


@cache
def _prctl() -> Any:
    function = ctypes.CDLL(None, use_errno=True).prctl
    function.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
    return function


def _control(option: int, first: int, second: int = 0) -> None:
    if _prctl()(option, first, second, 0, 0):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")
