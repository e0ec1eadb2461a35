"""Does `arena similar` find disguised copies, and how fast? Run: python -m benchmarks.similar"""

import re
import tempfile
import time
from pathlib import Path

from arena.similarity import pairs


def class_of_60() -> dict[str, str]:
    _, *parts = re.split(r"(?m)^=== (\S+) ===\n", Path(__file__).with_name("class_of_60.txt").read_text("utf-8"))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def ranked(sources: dict[str, str]) -> list[pairs.Pair]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in sources.items():
            Path(folder, f"{name}.py").write_text(text, "utf-8")
        return pairs.compare(pairs.submissions(Path(folder))[0]).pairs


def main() -> None:
    sources = class_of_60()
    found = ranked(sources)
    for place, pair in enumerate(found, 1):
        is_copy = pair.a.name == f"copy-of-{pair.b.name}"
        if place <= 15 or is_copy:
            print(f"{place:3} {pair.similarity:.2f} {pair.a.name} {pair.b.name}{' (a copy)' if is_copy else ''}")
    print("copies in the top 12:", sum(pair.a.name == f"copy-of-{pair.b.name}" for pair in found[:12]))
    print(
        "highest pair of tutorial bots:",
        max(p.similarity for p in found if "tutorial" in p.a.name and "tutorial" in p.b.name),
    )
    began = time.perf_counter()
    ranked(dict([(f"{name}-{n}", text) for n in range(4) for name, text in sources.items()][:200]))
    print(f"200 students: {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    main()
