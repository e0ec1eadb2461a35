"""The size of a season's site, and the time to write it and to add a night.

    python -m benchmarks.site [--bots 200] [--nights 12] [--repetitions 2]

One night of light bots is played, and copied for each of the others. For 12 nights of 200 bots, the targets are
under 50 MB in all, under 3 MB a page, and at most 25% to add a night.
"""

import argparse
import resource
import shutil
import tempfile
import time
from pathlib import Path

import arena
from arena.cli.report import report
from benchmarks import field


def seconds_to_write(nights: Path, site: Path) -> float:
    began = time.process_time()
    report([nights], site, pseudonyms=True)
    return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bots", type=int, default=200)
    parser.add_argument("--nights", type=int, default=12)
    parser.add_argument("--repetitions", type=int, default=2)
    parser.add_argument("--night", type=Path, help="a results folder to copy, in place of playing one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bots, nights, site = (Path(scratch, name) for name in ("bots", "nights", "site"))
        played = options.night or Path(scratch, "played")
        if not played.exists():
            field.write(bots, options.bots, "light")
            arena.run(game="rpsls", bots=[bots], repetitions=options.repetitions, seed=1, out=played)
        for number in range(options.nights):
            shutil.copytree(played, nights / f"{number:03}")
        first = seconds_to_write(nights, site)
        sizes = [path.stat().st_size / 1e6 for path in site.rglob("*") if path.is_file()]
        shutil.copytree(played, nights / "last")
        added = seconds_to_write(nights, site)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{len(sizes):,} files, {sum(sizes):.1f} MB, the largest {max(sizes):.2f} MB")
    print(
        f"{first:.0f} s of CPU time, and {added:.0f} s to add a night: {added / first:.0%}. {memory:.0f} MB of memory"
    )


if __name__ == "__main__":
    main()
