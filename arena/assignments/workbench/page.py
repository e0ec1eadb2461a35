"""Writing the workbench's one file, from the students' copy of the assignment. So it can hold no secret."""

import base64
import gzip
import pickle
import sys
import tempfile
from dataclasses import replace
from importlib import resources
from pathlib import Path

from markupsafe import Markup

from arena.assignments.handout import handout_values
from arena.assignments.teachers_files import Assignment
from arena.assignments.workbench.checks import Checks, GradedFixture
from arena.assignments.workbench.watched_player import SECONDS_BETWEEN_TICKS
from arena.browser import libraries
from arena.files import zipped
from arena.grading import grading_matches
from arena.grading.files import rubric_at
from arena.grading.grade_one_bot import remark_on_other_marks
from arena.grading.mark_lines import amount
from arena.grading.reading_scores import read_scores
from arena.grading.rubric import Rubric
from arena.records import Tournament
from arena.report.templating import environment
from arena.tournament.bot_check import events_only
from arena.tournament.running import fixture_of
from arena.tournament.seeds import PUBLIC_SEED
from arena.tournament.settings import Settings
from arena.tournament.settings_files import ASSIGNMENT, read_tournament
from arena.tournament.workers import Workers

FILE = "workbench.html"
_TEMPLATES = environment("arena.assignments.workbench", "arena.assignments", amount=amount)
_PARTS_OF_THE_ARENA = (
    "assignments",
    "challenges",
    "entrants",
    "languages",
    "formats",
    "games",
    "grading",
    "referee",
    "report",
    "sandbox",
    "schedules",
    "seat",
)
_SECONDS_OF_SILENCE = 10
"""Beyond the limit for starting a bot. A bot that is stuck inside one of Python's own functions gets no ticks."""


def workbench(assignment: Assignment, students_copy: Path, starter: str) -> bytes:
    """Raises `NotFetched` if a library that it needs can't be had."""
    limits = assignment.tournament.limits
    files = {name: (libraries.pyodide() / name).read_bytes() for name in libraries.PYODIDE_FILES}
    codemirror = libraries.codemirror().read_text(encoding="utf-8")
    if limits.libraries is None or "numpy" in limits.libraries:
        files["numpy.whl"] = libraries.numpy_for_pyodide().read_bytes()
    checks = checks_for(students_copy, assignment)
    files |= {"arena.zip": _arenas_code(), "checks.pickle": pickle.dumps(checks)}
    scripts = [_text("arena.browser", "static/editor.js"), _text("arena.report", "static/player.js")]
    scripts += [_text(__package__, f"static/{name}.js") for name in ("kept_work", "checker", "results", "workbench")]
    page = _TEMPLATES.get_template("workbench.html").render(
        handout_values(assignment, "workbench"),
        starter=starter.replace("Try it with: arena check bot.py", "Press Check to try it."),
        targets=[each.target for each in checks.estimate],
        codemirror=_as_a_script(codemirror),
        script=_as_a_script("\n".join(scripts)),
        settings={
            "worker": _text(__package__, "static/worker.js"),
            "secondsBetweenTicks": SECONDS_BETWEEN_TICKS,
            "secondsOfSilence": limits.start_time + _SECONDS_OF_SILENCE,
        },
        files={name: base64.b64encode(gzip.compress(content, 6, mtime=0)).decode() for name, content in files.items()},
    )
    return page.encode(errors="replace")


def checks_for(students_copy: Path, assignment: Assignment) -> Checks:
    """As `arena check` would play them in that folder."""
    file = read_tournament(students_copy / ASSIGNMENT)
    rubric = rubric_at(file.rubric)
    tournament = events_only(file, Settings(seed=PUBLIC_SEED), assignment.starter.checkup.limits.confinement)
    tournament = replace(tournament, marking_seed=tournament.seed)
    return Checks(
        estimate=_graded_fixtures(tournament, rubric, as_an_estimate=True),
        full=_graded_fixtures(tournament, rubric, as_an_estimate=False),
        limits=tournament.limits,
        for_taking_part=rubric.for_taking_part,
        for_a_rejected_bot=rubric.rejected or 0,
        remark=remark_on_other_marks(rubric),
        allow_house_imports=rubric.allow_house_imports,
        games_with_tables=[event.rules.game.for_bot(house=True) for event in tournament.events],
        python_version=sys.version_info[:2],
    )


def _graded_fixtures(tournament: Tournament, rubric: Rubric, as_an_estimate: bool) -> list[GradedFixture]:
    """The bots that say where marks begin and are full play now, and not in each student's browser."""
    planned = grading_matches.plan(tournament, [], rubric, as_an_estimate=as_an_estimate)
    with Workers(1) as workers, tempfile.TemporaryDirectory(prefix="arena-") as folder:
        matches, _ = grading_matches.play(planned, Path(folder), workers)
        targets = read_scores(matches, rubric, as_an_estimate).targets
    opponents = {bot.name: bot for bot in planned.entrants}
    graded = []
    for target in targets:
        opponent = opponents[target.opponent.name]
        graded.append(GradedFixture(target, fixture_of(planned, target.event, opponent, opponent)))
    return graded


def _arenas_code() -> bytes:
    home = Path(str(resources.files("arena")))
    paths = [*home.glob("*.py"), *(path for part in _PARTS_OF_THE_ARENA for path in (home / part).rglob("*"))]
    code = sorted(path for path in paths if path.suffix in (".py", ".json"))
    return zipped({path.relative_to(home.parent).as_posix(): path.read_bytes() for path in code})


def _text(package: str | None, path: str) -> str:
    return resources.files(package or "").joinpath(path).read_text(encoding="utf-8")


def _as_a_script(code: str) -> Markup:
    """Nothing in it may end the element that holds it."""
    return Markup(code.replace("</script", "<\\/script").replace("<!--", "<\\!--"))
