"""A WebAssembly cache for one test, in which a build is only a copy of the real one."""

import shutil
from pathlib import Path

from arena.sandbox.wasm import building


def use_own_cache(monkeypatch):
    """Gives a list that grows by one with each build."""
    real = building.component()
    builds = []

    def copy_the_real_one(draft):
        builds.append(draft)
        return Path(shutil.copyfile(real, Path(draft, "seat.cwasm")))

    monkeypatch.setenv("ARENA_CACHE", str(Path("cache").absolute()))
    monkeypatch.setattr(building, "_compile_in", copy_the_real_one)
    return builds


def overwrite(build, start, size):
    """Invert some bytes in place. `start` is a fraction of the file's length."""
    with open(build, "r+b") as file:
        at = file.seek(int((build.stat().st_size - 1) * start))
        damaged = file.read(size).translate(bytes(range(255, -1, -1)))
        file.seek(at)
        file.write(damaged)
