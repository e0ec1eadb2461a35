"""Playing on a Dask cluster, through joblib's backend for it. A fixture carries its bots' sources with it."""

import logging
import queue
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from importlib import metadata
from itertools import takewhile
from typing import Any, TypeVar

import joblib
from distributed import Client
from distributed.comm import get_address_host_port
from joblib._dask import DaskDistributedBackend

from arena.errors import ArenaError, InputError
from arena.sandbox.backends import NativeSandbox, Sandboxes
from arena.sandbox.interface import Sandbox
from arena.tournament.workers import WorkerLost, Workers

T = TypeVar("T")

SECONDS_TO_CONNECT = 4
SECONDS_FOR_A_WORKER = 20
"""How long the scheduler may have nobody working before the run gives up."""
_DISTRIBUTION = "rpsls-arena"

_idle: list[Sandbox] = []
"""In a worker, the sandboxes that no thread is using."""


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    def effective_n_jobs(self, n_jobs: int) -> int:
        """joblib would take a cluster with one thread as a reason to do the work at home."""
        return max(2, int(n_jobs))


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        self._address = address

    def __enter__(self) -> "Cluster":
        # Whatever Dask would log here is explained by an error of ours.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            # A client that is given a malformed address hangs as it is collected.
            _, port = get_address_host_port(self._address, strict=False)
            if not 0 < port < 1 << 16:
                raise ValueError("that is not a port")
            self._client = Client(self._address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            cause = "nothing answers there" if isinstance(error, OSError) else str(error)
            advice = "start `dask scheduler`, and pass the address that it prints"
            raise InputError(f"can't reach a Dask scheduler at {self._address}: {cause}; {advice}") from None
        try:
            self._check_workers()
        except BaseException:
            self._client.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(Exception):
            if self._client.status == "running":
                self._client.run(_tidy, on_error="ignore", callback_timeout=SECONDS_TO_CONNECT)
        with suppress(Exception):
            self._client.close(timeout=SECONDS_TO_CONNECT)

    def map(self, work: Callable[..., T], arguments: Iterable[tuple[Any, ...]]) -> Generator[T, None, None]:
        """joblib waits in a thread of its own, since it would wait for ever on a cluster that has gone."""
        arrivals: queue.SimpleQueue[tuple[T] | BaseException | None] = queue.SimpleQueue()
        abandoned = threading.Event()

        def collect() -> None:
            parallel = joblib.Parallel(
                self.jobs, _Backend(client=self._client), "generator_unordered", batch_size=1, pre_dispatch="4*n_jobs"
            )
            wanted = takewhile(lambda _: not abandoned.is_set(), arguments)
            try:
                for result in parallel(joblib.delayed(_perform)(work, each) for each in wanted):
                    arrivals.put((result,))
                arrivals.put(None)
            except BaseException as error:
                arrivals.put(error)

        threading.Thread(target=collect, name="arena-cluster", daemon=True).start()
        try:
            while isinstance(arrival := self._next(arrivals), tuple):
                yield arrival[0]
        finally:
            abandoned.set()
        if isinstance(arrival, ArenaError):
            raise ArenaError(str(arrival))
        if arrival is not None:
            self._busy()
            raise WorkerLost(f"the cluster failed: {arrival!r}")

    def _next(self, arrivals: "queue.SimpleQueue[T]") -> T:
        idle = 0
        while idle < SECONDS_FOR_A_WORKER:
            with suppress(queue.Empty):
                return arrivals.get(timeout=1)
            tasks = self._busy()
            idle = 0 if any(tasks.values()) else idle + 1
        if not tasks:
            raise ArenaError(f"the Dask scheduler at {self._address} has lost all its workers")
        raise WorkerLost("the cluster dropped some of the work")

    def _busy(self) -> dict[str, Any]:
        """What each worker is doing."""
        with suppress(Exception):
            if self._client.status == "running":
                return dict(self._client.sync(self._client.scheduler.processing, callback_timeout=SECONDS_FOR_A_WORKER))
        raise ArenaError(f"the Dask scheduler at {self._address} has stopped answering")

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise InputError(f"the Dask scheduler has no workers; start `dask worker {self._address}`") from None
        ours = metadata.version(_DISTRIBUTION)
        for worker, theirs in self._client.run(metadata.version, _DISTRIBUTION, on_error="return").items():
            if theirs != ours and not isinstance(theirs, OSError):
                raise InputError(f"the Dask worker at {worker} needs {_DISTRIBUTION} {ours} installed, as here")
        self.jobs = sum(self._client.nthreads().values())


def _perform(work: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    """Nobody reads a worker's warnings, so one with an incomplete sandbox refuses."""
    if missing := NativeSandbox.missing_protections():
        raise ArenaError(f"a worker's sandbox is incomplete: bots there could {', '.join(missing)}")
    try:
        sandbox = _idle.pop()
    except IndexError:
        sandbox = Sandboxes()
    try:
        return work(*arguments, sandbox)
    finally:
        _idle.append(sandbox)


def _tidy() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().close()
