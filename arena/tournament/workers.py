"""Spreading entry checks and fixtures over processes with joblib, and leaving nothing behind.

joblib is imported where it is used, so that work done in this process doesn't wait for it to load.
"""

import os
import signal
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import partial
from multiprocessing.pool import ThreadPool
from queue import SimpleQueue
from typing import Any, TypeVar

from arena.errors import ArenaError, InputError
from arena.records import Tournament
from arena.sandbox import scratch
from arena.sandbox.backends import Sandboxes
from arena.sandbox.interface import Sandbox, temporary_root
from arena.sandbox.process import exit_with_parent
from arena.schedules import fixture_count
from arena.tournament.cpu_pinning import pin_to_core

T = TypeVar("T")

MOST_JOBS = 256
_MOST_ROUNDS_IN_A_TINY_RUN = 10_000
"""A longer fixture gains more from a worker that is pinned to a core than the worker takes to start."""

_sandboxes: dict[str, Sandbox] = {}
"""Each process's sandbox for each run under way, which keeps its templates warm from one fixture to the next."""


def job_count(jobs: int | None, trusted: bool) -> int:
    """Trusted play stays in this process unless told otherwise, where a debugger can reach it."""
    if jobs is None and trusted:
        return 1
    if jobs is None or jobs == -1:
        import joblib

        return int(joblib.cpu_count())
    if not isinstance(jobs, int) or not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"jobs should be from 1 to {MOST_JOBS}, or -1 for every core, not {jobs!r}")
    return jobs


def one_core() -> AbstractContextManager[None]:
    """Within this, "every core" means one. It is for a container that shows more cores than it has memory for."""
    return _one_unless_set("LOKY_MAX_CPU_COUNT")


def is_tiny(tournament: Tournament) -> bool:
    """Whether it is one short fixture, which workers could not share out and would only delay."""
    if len(tournament.entrants) > 2 or fixture_count(tournament.events) > 1:
        return False
    rounds = sum((event.rules.best_of or event.rules.rounds) * event.repetitions for event in tournament.events)
    return rounds <= _MOST_ROUNDS_IN_A_TINY_RUN


class Workers:
    """With one job, the work is done in this process."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._root = temporary_root()
        self._cleanup = ExitStack()
        self._started = False

    def __enter__(self) -> "Workers":
        if self.jobs > 1:
            self._cleanup.enter_context(_safe_path())
        return self

    def __exit__(self, *error: object) -> None:
        with self._cleanup:
            if self._started:
                from joblib.externals.loky import get_reusable_executor

                get_reusable_executor(reuse=True).shutdown(wait=True)
        if sandbox := _sandboxes.pop(self._root, None):
            sandbox.close()
        scratch.remove(self._root)

    @property
    def sandbox(self) -> Sandbox:
        """This process's own."""
        return _sandbox_in(self._root)

    def numbered(self, work: Callable[..., T], arguments: Iterable[Any]) -> Generator[tuple[int, T], None, None]:
        """As `map`, with the position of each result's arguments. With one job, they come in order and on demand."""
        return self.map(_numbered, ((at, work, *each) for at, each in enumerate(arguments)))

    def map(self, work: Callable[..., T], arguments: Iterable[tuple[Any, ...]]) -> Generator[T, None, None]:
        """`work(*each, sandbox)` for each of the arguments, in the order that they finish."""
        if self.jobs == 1:
            yield from (_perform(self._root, work, each) for each in arguments)
            return
        import joblib

        self._started = True
        parallel = joblib.Parallel(
            self.jobs,
            backend="loky",
            return_as="generator_unordered",
            batch_size=1,
            max_nbytes=None,
            initializer=_prepare_worker,
            initargs=(os.getpid(), self._root, self.jobs),
        )
        try:
            with _interrupts_held():
                results = parallel(joblib.delayed(_perform)(self._root, work, each, True) for each in arguments)
            # joblib warns of the work it drops when it is interrupted, which a resume picks up.
            with warnings.catch_warnings(), closing(results):
                warnings.filterwarnings("ignore", module="joblib")
                yield from results
        except BrokenExecutor:
            raise WorkerLost("a worker process was killed, perhaps for want of memory") from None


class WorkerThreads(Workers):
    """They start at once, and share the referee's one core. So they suit a short job whose bots do most of the work."""

    def __enter__(self) -> "WorkerThreads":
        self._idle: SimpleQueue[Sandbox] = SimpleQueue()
        for _ in range(self.jobs):
            self._idle.put(self._cleanup.enter_context(closing(Sandboxes(self._root))))
        # Leaving this pool doesn't wait for its threads, so Ctrl-C acts at once.
        self._pool = self._cleanup.enter_context(ThreadPool(self.jobs))
        return self

    def map(self, work: Callable[..., T], arguments: Iterable[tuple[Any, ...]]) -> Generator[T, None, None]:
        yield from self._pool.imap_unordered(partial(self._in_a_free_sandbox, work), list(arguments))

    def _in_a_free_sandbox(self, work: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        sandbox = self._idle.get()
        try:
            return work(*arguments, sandbox)
        finally:
            self._idle.put(sandbox)


class WorkerLost(ArenaError):
    """The work that hadn't finished can be tried again."""


def _numbered(position: int, work: Callable[..., T], *arguments: object) -> tuple[int, T]:
    return position, work(*arguments)


def _perform(root: str, work: Callable[..., T], arguments: tuple[Any, ...], among_others: bool = False) -> T:
    sandbox = _sandbox_in(root)
    if among_others:
        sandbox.shared_folder = _builds_in(root)
    return work(*arguments, sandbox)


def _builds_in(root: str) -> str:
    return os.path.join(root, "builds")


def _sandbox_in(root: str) -> Sandbox:
    if root not in _sandboxes:
        _sandboxes[root] = Sandboxes(root)
    return _sandboxes[root]


def _prepare_worker(parent: int, root: str, jobs: int) -> None:
    """Ctrl-C is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    pin_to_core(os.path.basename(root), jobs)
    exit_with_parent(parent, lambda: scratch.remove(_builds_in(root)))


def _safe_path() -> AbstractContextManager[None]:
    """A new Python imports from the working folder first, and that may be full of students' files."""
    return _one_unless_set("PYTHONSAFEPATH")


@contextmanager
def _one_unless_set(variable: str) -> Iterator[None]:
    """Set an environment variable to 1 for a while, unless the user has given it a value."""
    before = os.environ.get(variable)
    os.environ[variable] = before or "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ[variable]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit an ignored Ctrl-C, and so print no traceback if it comes while they are starting."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
