"""Time and memory as the field grows: a round robin of 200 bots against one of 64, a tenth of the work.

    python -m benchmarks.scale                       # about ten minutes on two cores
    python -m benchmarks.scale --swiss 1000 10000    # Swiss events of those sizes instead

Memory is the peak, over the whole command, of the sum over all of its processes. It needs Linux.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from arena.store import Reader
from benchmarks import field

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """Resident memory, in which a page that processes share counts once for each of them."""

    def __str__(self) -> str:
        return f"{self.seconds:,.1f} s and {self.megabytes:,.0f} MB"


def cost_of(*words: object) -> Cost:
    began, peak = time.perf_counter(), 0
    line = [sys.executable, "-m", "arena", *map(str, words)]
    with psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(map(resident, [process, *process.children(recursive=True)])))
            time.sleep(0.2)
    if process.returncode:
        raise SystemExit(f"{' '.join(line)} failed")
    return Cost(time.perf_counter() - began, peak / MEGABYTE)


def resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def measure(size: int, schedule: str, report: bool) -> float:
    """Print what a field of this size costs, and give its time for each round."""
    with tempfile.TemporaryDirectory() as scratch:
        bots, out = field.write(Path(scratch, "field"), size), Path(scratch, "out")
        run = ("run", "--game", "rpsls", "--bot", bots, "--schedule", schedule)
        whole, fixtures = cost_of(*run, "--out", out), Reader(out).fixture_count()
        assert not Reader(out).fault_rows()
        stored = (out / "arena.db").stat().st_size / MEGABYTE
        each = whole.seconds / fixtures / 10_000
        print(f"{size:,} bots, {fixtures:,} fixtures: {whole}; {each * 1e6:.2f} us a round; {stored:,.0f} MB on disk")
        if report:
            for table in out.glob("*.csv"):
                table.unlink()
            print(f"  its standings and CSV files again: {cost_of(*run, '--out', out)}")
            print(f"  its report: {cost_of('report', out)}; {(out / 'report.html').stat().st_size / MEGABYTE:.1f} MB")
            with min(bots.iterdir()).open("a") as resubmitted:
                resubmitted.write("# changed\n")
            print(f"  one bot resubmitted, with --reuse: {cost_of(*run, '--reuse', out, '--out', Path(scratch, 'b'))}")
    sys.stdout.flush()
    return each


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--swiss", type=int, nargs="+", metavar="BOTS")
    if sizes := parser.parse_args().swiss:
        for size in sizes:
            measure(size, "swiss", report=False)
        return
    _, small, large = (measure(size, "round-robin", report=size == 200) for size in (30, 64, 200))
    print(f"a round among 200 bots takes {large / small:.2f} times as long as one among 64")


if __name__ == "__main__":
    main()
