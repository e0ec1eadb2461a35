"""`arena serve`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from arena.cli import options
from arena.errors import InputError, missing_extra


def serve(
    data: Annotated[Path, Option(metavar="DIR", help="The league's folder, made if need be.")] = Path("league"),
    port: Annotated[int, Option(metavar="N", help="The web port; 0 picks a free one.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 lets the room connect.")] = "127.0.0.1",
    url: Annotated[str | None, Option(metavar="ADDRESS", help="How links begin, if the guess is wrong.")] = None,
    tcp_port: Annotated[int | None, Option(metavar="N", help="Also referee people's games on this port.")] = None,
    tournament: Annotated[str | None, Option(metavar="FILE", help="What nights play, with the students added.")] = None,
    jobs: options.Jobs = None,
    accept_no_sandbox: options.AcceptNoSandbox = False,
    sandbox: options.Sandbox = "auto",
) -> None:
    """Run a league: submissions, a live projector page, a season and grades."""
    if not all(map(find_spec, ("fastapi", "python_multipart", "segno", "uvicorn"))):
        raise InputError(f"arena serve needs {missing_extra('web')}")
    from arena.league.server import start
    from arena.sandbox.backends import confinement_of
    from arena.tournament.settings_files import read_tournament
    from arena.tournament.workers import job_count

    file = None if tournament is None else read_tournament(tournament).path
    workers = job_count(jobs, trusted=False)
    start.serve(data.expanduser(), host, port, tcp_port, url, file, workers, confinement_of(sandbox, accept_no_sandbox))
