"""Slow work on the nights' folders, such as grading and erasing. One piece runs at a time, so none meets another."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from fastapi import Request

from arena.league.server.background_task import BackgroundTask

T = TypeVar("T")


class ResultsWork:
    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._latest: dict[int, tuple[object, Future[Any]]] = {}
        """By night, what its last table of marks was made from, and that table."""

    def run(self, work: Callable[[], T]) -> T:
        """Do it in a background process, and wait."""
        with self._turn:
            return BackgroundTask(work).result()

    def marks(self, night: int, made_from: object, work: Callable[[], T]) -> "Future[T]":
        """Start the work, unless that has been done for the same `made_from`."""
        if night not in self._latest or self._latest[night][0] != made_from:
            future: Future[T] = Future()
            self._latest[night] = made_from, future
            # A daemon, so that Ctrl-C doesn't wait for a class to be graded.
            threading.Thread(target=self._fulfil, args=[future, work], daemon=True).start()
        return self._latest[night][1]

    def forget_marks(self, night: int) -> None:
        self._latest.pop(night, None)

    def _fulfil(self, future: "Future[T]", work: Callable[[], T]) -> None:
        try:
            future.set_result(self.run(work))
        except Exception as error:
            future.set_exception(error)


def results_work(request: Request) -> ResultsWork:
    work: ResultsWork = request.app.state.results_work
    return work
