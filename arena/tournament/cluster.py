"""Playing on a Dask cluster. A fixture carries its bots' sources with it."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import metadata
from itertools import islice
from typing import Any, TypeVar

from distributed import Client, Future, wait
from distributed.comm import get_address_host_port

from arena.errors import ArenaError, InputError
from arena.sandbox.backends import NativeSandbox, Sandboxes
from arena.sandbox.interface import Sandbox
from arena.tournament.workers import WorkerLost, Workers

T = TypeVar("T")

SECONDS_TO_CONNECT = 4
SECONDS_FOR_A_WORKER = 20
"""How long the scheduler may have nobody working before the run gives up."""
_TASKS_A_THREAD = 4
_DISTRIBUTION = "rpsls-arena"

_idle: list[Sandbox] = []
"""In a worker, the sandboxes that no thread is using."""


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
        """Only a few tasks are handed over at a time, since later ones are chosen by earlier results."""
        waiting = iter(arguments)
        under_way: set[Future] = set()
        while True:
            for each in islice(waiting, _TASKS_A_THREAD * self.jobs - len(under_way)):
                under_way.add(self._submit(work, each))
            if not under_way:
                return
            for finished in self._next_finished(under_way):
                under_way.remove(finished)
                yield self._result(finished)

    def _submit(self, work: Callable[..., T], arguments: tuple[Any, ...]) -> Future:
        # Dask searches its arguments for other tasks, which a partial spares it.
        with self._failures():
            return self._client.submit(partial(_perform, work, arguments), pure=False)

    def _result(self, finished: Future) -> Any:
        with self._failures():
            return finished.result(timeout=SECONDS_FOR_A_WORKER)

    def _next_finished(self, under_way: set[Future]) -> set[Future]:
        """Dask would wait for ever on a cluster that has lost its workers."""
        idle = 0
        while idle < SECONDS_FOR_A_WORKER:
            with self._failures(), suppress(TimeoutError):
                return set(wait(list(under_way), timeout=1, return_when="FIRST_COMPLETED").done)
            tasks = self._busy()
            idle = 0 if any(tasks.values()) else idle + 1
        if not tasks:
            raise ArenaError(f"the Dask scheduler at {self._address} has lost all its workers")
        raise WorkerLost("the cluster dropped some of the work")

    @contextmanager
    def _failures(self) -> Iterator[None]:
        """A worker's own refusal passes through. Any other failure can be tried again, if the scheduler is there."""
        try:
            with self._client.as_current():
                yield
        except ArenaError:
            raise
        except Exception as error:
            self._busy()
            raise WorkerLost(f"the cluster failed: {error!r}") from None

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
