"""The practice table of a real `arena serve` on loopback: how soon a version has a rank, and how true a settled one is.

python -m benchmarks.practice [--students 60]
"""

import argparse
import asyncio
import json
import time

from scipy.stats import spearmanr

from benchmarks import field
from benchmarks.league import Browser, Organiser, Times, found, serving


async def wait_for(browser: Browser, path: str, text: str) -> str:
    while text not in (page := await browser.ask(path)):
        await asyncio.sleep(0.5)
    return page


async def fortnight(port: int, organiser: Organiser, students: int) -> None:
    browser, sources, tokens = Browser(port, Times()), field.sources(students), []
    organiser.ask("/organiser/joining", wanted="true")
    code = found(r'class="code">([\w-]+)', organiser.ask("/organiser/students"))
    began = time.perf_counter()
    for name, source in sources.items():
        tokens.append(json.loads(await browser.ask("/api/v1/join", {"code": code, "name": name}))["token"])
        await browser.ask("/api/v1/versions", {"source": source}, tokens[-1])

    async def time_new_versions(when: str, chosen: range) -> None:
        waits = []
        for number in chosen:
            sent, source = time.perf_counter(), f"{list(sources.values())[number]}\n# changed"
            await browser.ask("/api/v1/versions", {"source": source}, tokens[number])
            await wait_for(browser, f"/s/{tokens[number]}/news", "Version 2 plays")
            await wait_for(browser, f"/s/{tokens[number]}/news", "after meeting")
            waits.append(time.perf_counter() - sent)
        print(f"from submitting to a rank, {when}: {min(waits):.1f} to {max(waits):.1f} s")

    await wait_for(browser, "/api/v1/nights/1", f'"entered":{students}')
    await time_new_versions("just after the whole class has submitted", range(5))
    while not json.loads(await browser.ask("/api/v1/practice"))["settled"]:
        await asyncio.sleep(2)
    print(f"the table settled {time.perf_counter() - began:.0f} s after the first submission")
    await time_new_versions("on a settled table", range(5, 10))
    while not (table := json.loads(await browser.ask("/api/v1/practice")))["settled"]:
        await asyncio.sleep(2)

    for step, state in (("freeze", "ready"), ("start", "finished")):
        organiser.ask("/organiser/step", night="1", step=step)
        night = json.loads(await wait_for(browser, "/api/v1/nights/1", f'"state":"{state}"'))
    ranks = {line["bot"]: line["rank"] for line in night["events"][0]["standings"]}
    pairs = [(line["rank"], ranks[line["bot"]]) for line in table["standings"]]
    print(f"Spearman's correlation with the night's ranks: {spearmanr(pairs).statistic:.3f}")
    browser.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--students", type=int, default=60)
    students = parser.parse_args().students
    with serving() as (port, organiser):
        asyncio.run(fortnight(port, organiser, students))


if __name__ == "__main__":
    main()
