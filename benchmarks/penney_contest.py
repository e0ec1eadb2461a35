"""How often each `penney-contest` event puts the house bots in one order, over many seeds.

    python -m benchmarks.penney_contest [--seeds 20]

`classic` plays perfect classic Penney, with no regard for the event's options.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import pandas as pd

import arena

CLASSIC = """
def choose(view):
    if view.opponent is None:
        return "HTH"
    return view.symbols.replace(view.opponent[1], "") + view.opponent[:2]
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=20)
    tables = []
    with tempfile.TemporaryDirectory() as scratch:
        (classic := Path(scratch, "classic.py")).write_text(CLASSIC)
        for seed in range(parser.parse_args().seeds):
            out = Path(scratch, str(seed))
            results = arena.run("penney-contest", bots=["house", classic], seed=seed, out=out, progress=False)
            tables.append(results.standings.assign(seed=seed))
    for event, table in pd.concat(tables).groupby("event"):
        print(event, table.groupby("bot")["mean_score"].agg(["mean", "std"]).sort_values("mean").round(1), sep="\n")
        orders = Counter(" > ".join(own["bot"]) for _, own in table.groupby("seed"))
        for order, times in orders.most_common():
            print(f"{times:4} times: {order}")


if __name__ == "__main__":
    main()
