"""The report: one HTML file that needs nothing else, and that can be shared with a class."""

import base64
import gzip
import hashlib
import io
import json
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
import matplotlib.style
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from arena.analysis.results import Results
from arena.errors import InputError
from arena.files import write_atomically
from arena.games import Game
from arena.report import figures, html_tables, line_figures
from arena.report.narration import verdict_in_words
from arena.report.notable_matches import NotableMatch, notable_matches
from arena.report.plot_labels import PlotLabels
from arena.report.redaction import Redactor
from arena.report.replays import Replay, replay_of
from arena.report.templating import environment, figure
from arena.schedules import schedule_of
from arena.store.provenance import in_words
from arena.version import __version__

FILE = "report.html"
SIGNATURE = b'<meta name="generator" content="arena report">'


@dataclass(frozen=True)
class Picture:
    address: str
    width: int
    height: int


def write(results: Results, target: Path) -> None:
    """Write the report, whole or not at all. It replaces an earlier report, and no other file."""
    try:
        _check_room(target)
        write_atomically(target, render(results).encode())
    except OSError as error:
        raise InputError(f"can't write {target}: {error.strerror}; choose another --out") from None


def _check_room(target: Path) -> None:
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f"{target} is not a file; give --out a file's name, such as {FILE}")
    with target.open("rb") as file:
        if (start := file.read(500)) and SIGNATURE not in start:
            raise InputError(f"{target} is not an earlier report, so it is kept; choose another --out")


def render(results: Results) -> str:
    templates = templates_for(Redactor(results.reader.tournament))
    style, script = style_and_script()
    return templates.get_template("page.html").render(
        title=results.tournament.name,
        results=results,
        events=[section_of(results, name) for name in results.event_names],
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
    )


def style_and_script() -> tuple[str, str]:
    templates = environment()
    player = resources.files("arena.report").joinpath("static", "player.js").read_text(encoding="utf-8")
    return templates.get_template("page.css").render(), player + templates.get_template("page.js").render()


def templates_for(redactor: Redactor, *packages: str) -> jinja2.Environment:
    """Those of the `packages` come before the report's own."""
    templates = environment(
        *packages, name=redactor.name, redacted=redactor.text, figure=_figure, versions=in_words, packed=_packed
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.tests["missing"] = pd.isna
    templates.filters["rows"] = lambda table: table.to_dict("records")
    templates.globals |= {"version": __version__, "replay_of": _replay_of, "verdict_in_words": verdict_in_words}
    return templates


def _replay_of(game: Game, notable: NotableMatch) -> Replay:
    """Without the bots' names, which the page has as text."""
    return replay_of(game, [notable.match], 0, [], notable.swapped)


def _packed(replay: Replay) -> str:
    """It is a twentieth of the size of its JSON."""
    return base64.b64encode(gzip.compress(json.dumps(replay, default=vars).encode(), 6, mtime=0)).decode()


def _figure(value: float, form: str = "+z,.1f") -> str:
    return "\N{EN DASH}" if pd.isna(value) else figure(value, form)


def section_of(whole: Results, name: str) -> dict[str, Any]:
    """What the templates need of one event."""
    results = whole.event(name)
    reader = whole.reader
    event = reader.tournament.events[whole.event_names.index(name)]
    redactor = Redactor(reader.tournament)
    section = {"event": event, "results": results, "schedule": schedule_of(event)}
    if results.matches.empty:
        return section
    bots = list(results.standings["bot"])
    return section | {
        "places": {bot: place for place, bot in enumerate(bots, 1)},
        "barred": figures.only_full_row(results.crosstable),
        "ties": html_tables.ties(results),
        "pairings": html_tables.pairings(results),
        "causes": reader.fault_examples(event.name),
        "pictures": dict(
            _pictures(results, PlotLabels.of(bots, map(redactor.name, bots), True, ranked=not event.challenger))
        ),
        "replays": notable_matches(results, reader, event),
    }


def _pictures(results: Results, names: PlotLabels) -> Iterator[tuple[str, Picture]]:
    # Text stays text, so the browser draws it with whichever of its fonts has the letters.
    style = matplotlib.style.context(["default", {"svg.fonttype": "none", "svg.hashsalt": "arena"}])
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not support")
        yield (
            "crosstable",
            _picture(figures.crosstable(results.crosstable, names, html_tables.forfeited_pairs(results))),
        )
        curves = line_figures.Curves.by_round(results)
        for width, narrow in (("wide", False), ("narrow", True)):
            yield f"rounds_{width}", _picture(line_figures.score_by_round(curves, names, narrow))
            yield f"evolution_{width}", _picture(line_figures.evolution(results.evolution, names, narrow))


def _picture(figure: Figure) -> Picture:
    drawing = io.BytesIO()
    figure.savefig(drawing, format="svg", dpi=110, metadata={"Date": None, "Creator": None})
    width, height = (round(96 * inches) for inches in figure.get_size_inches())
    return Picture("data:image/svg+xml;base64," + base64.b64encode(drawing.getvalue()).decode(), width, height)


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
