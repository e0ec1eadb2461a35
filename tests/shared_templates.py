"""Keeping the Linux sandbox's templates from one run to the next, since starting one is most of a small run's time.

Every bot still gets a new, confined process. A test marked `cold_start` gets new templates too, as a user's run does.
"""

import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, replace

from arena.errors import ArenaError
from arena.sandbox.linux import backend
from arena.sandbox.scheduling import taking_turns

RealTemplate = backend._Template
MOST_KEPT = 8


@dataclass(frozen=True)
class Kind:
    """Templates of one kind can stand in for each other."""

    role: str
    libraries: tuple
    import_path: tuple


@dataclass(eq=False)
class Kept:
    kind: Kind
    template: RealTemplate

    def close(self):
        self.template.close()
        shutil.rmtree(os.path.dirname(self.template._home), ignore_errors=True)


_idle = []
_folder = tempfile.gettempdir()


def _import_path():
    return tuple(filter(None, sys.path))


def _take(role, libraries):
    kind = Kind(role, libraries, _import_path())
    for kept in list(_idle):
        if kept.kind == kind:
            try:
                _idle.remove(kept)
            except ValueError:
                continue  # Another thread took it.
            return kept
    # A template removes the folder above its home when it ends.
    home = tempfile.mkdtemp(dir=tempfile.mkdtemp(prefix="templates-", dir=_folder))
    return Kept(kind, RealTemplate(role, home, libraries))


def _give_back(kept):
    _idle.append(kept)
    if len(_idle) > MOST_KEPT:
        _idle.pop(0).close()


class SharedTemplate:
    """Stands in for the back end's template. Closing it keeps the real one, unless that has failed or has seats."""

    def __init__(self, role, home, libraries):
        os.rmdir(home)
        self._kept = _take(role, libraries)
        self._seats = set()
        self._failed = False

    def fork(self):
        try:
            seat = self._kept.template.fork()
        except (ArenaError, KeyboardInterrupt):
            self._failed = True
            raise
        self._seats.add(seat.pid)

        def end(idle):
            ending = seat.end(idle)
            self._seats.remove(seat.pid)
            return ending

        return replace(seat, end=end)

    def close(self):
        if self._failed or self._seats:
            self._kept.close()
        else:
            _give_back(self._kept)


def share(wanted):
    backend._Template = SharedTemplate if wanted else RealTemplate


def close_all():
    while _idle:
        _idle.pop().close()


class LentTemplate(RealTemplate):
    """Another process's template. It can be pickled, and its owner closes it."""

    def __init__(self, template):
        self._home = template._home
        self._control = template._control

    def close(self):
        self._control.close()


class Lent(Kept):
    def close(self):
        self.template.close()


@contextmanager
def lending():
    """The idle templates, for a child process to `borrow`. They are kept only if the block ends without an error."""
    if sys.platform != "linux" or backend._Template is RealTemplate:
        yield []
        return
    with taking_turns():
        taken = [_take(backend.LinuxSandbox()._role(), ())]
    others = {kept.kind: kept for kept in _idle if kept.kind.import_path == _import_path() and kept.kind.libraries}
    taken += [_take(kind.role, kind.libraries) for kind in others]
    try:
        yield [Lent(kept.kind, LentTemplate(kept.template)) for kept in taken]
    except BaseException:
        for kept in taken:
            kept.close()
        raise
    for kept in reversed(taken):
        _give_back(kept)


def borrow(lent):
    share(bool(lent))
    for kept in lent:
        kept.template._control.set_inheritable(False)
        _idle.append(Lent(replace(kept.kind, import_path=_import_path()), kept.template))
