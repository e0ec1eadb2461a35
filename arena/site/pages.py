"""The site's pages, each with its path in the site."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arena.analysis.results import read
from arena.report import html_page
from arena.report.notable_matches import own_matches
from arena.report.redaction import Redactor
from arena.seasons.page_rows import page_rows
from arena.seasons.standings import Season
from arena.site.public_names import PublicNames
from arena.site.public_reader import PublicReader

Pages = Iterator[tuple[str, str]]
FRONT_PAGE, NIGHTS, COMPETITORS = "index.html", "nights", "competitors"


def file_for(name: str) -> str:
    """A name itself might be no file's name, or differ from another only in case."""
    return f"{hashlib.sha256(name.encode()).hexdigest()[:12]}.html"


def season_pages(season: Season, names: PublicNames, titles: Sequence[str]) -> Pages:
    """The table, each competitor's page, and the style and script that all pages share."""
    first_night = next(iter(season.nights.values()))
    templates = html_page.templates_for(Redactor(first_night.tournament), __package__)
    templates.filters["file"] = file_for
    competitors = [season.competitors[name] for name in season.standings["bot"]]
    rows = [replace(row, bot=names[each]) for row, each in zip(page_rows(season), competitors, strict=True)]
    rows.sort(key=lambda row: (row.rank, row.bot))
    nights = [(title, f"{NIGHTS}/{number}/{FRONT_PAGE}") for number, title in enumerate(titles, 1)]
    pages = {row.bot: f"{COMPETITORS}/{file_for(row.bot)}" for row in rows}
    front = templates.get_template("season.html")
    yield FRONT_PAGE, front.render(root="", rows=rows, nights=nights, pages=pages, season=season)
    for row in rows:
        page = templates.get_template("competitor.html").render(root="../", row=row, nights=nights, field=len(rows))
        yield pages[row.bot], page

    style, script = html_page.style_and_script()
    yield "site.css", style
    # A browser loads no module from disk.
    yield "site.js", re.sub(r"(?m)^export ", "", script)


def night_pages(folder: Path, names: Mapping[str, str], title: str, placing_event: str | None) -> Pages:
    """Each event's report, and each bot's replays. Their paths are within the night's own folder of the site."""
    results = read(PublicReader(folder, names))
    templates = html_page.templates_for(Redactor(results.tournament), __package__)
    files = {name: f"event-{number}.html" for number, name in enumerate(results.event_names, 1)}
    files[results.event_names[0]] = FRONT_PAGE
    values = {"root": "../../", "title": title, "files": files, "results": results}
    for name, file in files.items():
        section = html_page.section_of(results, name)
        yield file, templates.get_template("night.html").render(values, section=section)

    own = results.event(placing_event or results.event_names[0])
    event = own.only_event
    with own.reader.kept_open():
        replays = dict(own_matches(own, own.reader, event))
    for bot in event.field:
        section = {"event": event, "replays": replays.get(bot, [])}
        yield file_for(bot), templates.get_template("own_night.html").render(values, bot=bot, section=section)
