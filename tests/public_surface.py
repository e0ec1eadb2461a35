"""Everything that users' scripts can depend on, one fact to a line.

At a release, `python tests/public_surface.py > tests/release/surface-N.txt`, run in an empty folder, records it.
"""

import inspect
import re
from pathlib import Path
from random import Random

import pandas as pd
import typer.main
import warm

import arena
from arena import cli, plugins
from arena.games import built_in
from arena.grading.rubric import Rubric
from arena.league.web import api, app
from arena.league.web.play import routes as play
from arena.tournament import settings, settings_files

COMMANDS_THAT_PRINT_CSV = [
    "odds --game penney --expected-length --format csv",
    "odds --game rps --players 3 --format csv",
    "simulate --trials 10 --format csv",
    *(f"analyse out --event penney --csv {table}" for table in ("standings", "metrics", "cycles", "luck")),
]
TOURNAMENT = """
bots = ["random", "frequency"]
rounds = 6
repetitions = 2
event = [{ game = "rps", schedule = "knockout" }, { game = "penney" }]
"""


def surface():
    Path("small.toml").write_text(TOURNAMENT)
    results = arena.run("small.toml", seed=1, out="out", trusted=True, progress=False)
    parts = python_names(), returned_objects(results), commands(), file_keys(), csv_columns(), routes(), installed()
    return sorted({line for part in parts for line in part})


def described(name, thing):
    """A new optional parameter at the end only adds a line. A new required one changes the first."""
    yield f"python {name}"
    if isinstance(thing, pd.DataFrame):
        yield from (f"python {name} column {at} {column}" for at, column in enumerate(thing.columns))
    elif inspect.isroutine(thing) or thing in (arena.HandGame, arena.HandView, arena.CallingView):
        parameters = inspect.signature(thing).parameters.values()
        required = [p.name for p in parameters if p.default is p.empty and not p.kind.name.startswith("VAR")]
        yield f"python {name} requires ({', '.join(required)})"
        for at, p in enumerate(parameters):
            place = at if p.kind == p.POSITIONAL_OR_KEYWORD else p.kind.name.lower()
            yield f"python {name} parameter {place} {p.name}" + ("" if p.default is p.empty else f"={p.default!r}")


def python_names():
    for module in (arena, arena.plots, arena.testing):
        for name in module.__all__:
            yield from described(f"{module.__name__}.{name}", getattr(module, name))


def returned_objects(results):
    hand, penney = built_in("rps"), built_in("penney")
    objects = {
        "Results": results.event("penney"),
        "hand Profile": results.event("rps").profile("random"),
        "Penney Profile": results.event("penney").profile("random"),
        "Comparison": arena.compare("random", "cycle", budget=2, rounds=2, trusted=True, progress=False),
        "Played": arena.testing.play("cycle", ["rock"]),
        "HandGame": hand,
        "HandView": arena.HandView(hand, 1, Random(0)),
        "CallingView": arena.CallingView(penney, 1, Random(0)),
        "view.rules": penney,
    }
    for label, thing in objects.items():
        for name in (name for name in dir(thing) if not name.startswith("_")):
            value = getattr(thing, name)
            by_bot = name.startswith(("crosstable", "evolution", "score_by_round"))
            yield from described(f"{label}.{name}", None if by_bot else value)


def commands():
    for name, command in typer.main.get_command(cli.app).commands.items():
        for at, parameter in enumerate(command.params):
            words = parameter.opts if parameter.param_type_name == "option" else [f"argument {at}"]
            yield from (f"command {name} {word}" for word in words)
        yield f"command {name} requires {sum(parameter.required for parameter in command.params)}"


def file_keys():
    models = {
        "tournament": settings.Settings,
        "event": settings.EventSettings,
        "bot": settings.BotEntry,
        "points": settings.Points,
        "rules": settings_files._RulesFile,
        "rubric": Rubric,
        "POST /join": api.Joining,
        "POST /versions": api.Upload,
    }
    return (f"key {label} {key}" for label, model in models.items() for key in model.model_fields)


def csv_columns():
    assert warm.command("season", "out", "--out", "season").returncode == 0
    texts = {path.name: path.read_text() for folder in ("out", "season") for path in Path(folder).glob("*.csv")}
    texts |= {line: warm.command(*line.split()).stdout for line in COMMANDS_THAT_PRINT_CSV}
    for label, text in texts.items():
        yield from (f"csv {label}: {at} {column}" for at, column in enumerate(text.splitlines()[0].split(",")))


def routes():
    every = (route for router in (*app.ROUTERS, play.router) for route in router.routes)
    return (f"route {method} {re.sub(r'{.*?}', '*', route.path)}" for route in every for method in route.methods)


def installed():
    yield from (f"bot {name}" for name, bot in plugins.discover().bots.items() if bot.plugin == "house")
    yield from (f"tournament {name}" for name in settings_files.ready_made_tournaments())
    yield from (f"hook {name}" for name in vars(plugins._Hooks) if name.startswith("arena_"))


if __name__ == "__main__":
    print(*surface(), sep="\n")
