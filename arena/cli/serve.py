"""`arena serve`."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from arena.cli import options
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.league.league import League


def serve(
    data: Annotated[Path, Option(metavar="DIR", help="The league's folder, made if need be.")] = Path("league"),
    port: Annotated[int, Option(metavar="N", help="The web port; 0 picks a free one.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 lets the room connect.")] = "127.0.0.1",
    url: Annotated[str | None, Option(metavar="ADDRESS", help="How links begin, if the guess is wrong.")] = None,
    tcp_port: Annotated[int | None, Option(metavar="N", help="Also referee people's games on this port.")] = None,
    tournament: Annotated[str | None, Option(metavar="FILE", help="What nights play, with the students added.")] = None,
    jobs: options.Jobs = None,
    accept_no_sandbox: Annotated[
        bool, Option("--accept-no-sandbox", help="Run uploaded bots even where they can reach your files.")
    ] = False,
) -> None:
    """Run a league: submissions, a live projector page, a season and grades."""
    if not all(map(find_spec, ("fastapi", "uvicorn", "python_multipart"))):
        raise InputError("arena serve needs the web extra: in the project's folder, run pip install '.[web]'")
    from arena.league import server
    from arena.tournament.settings_files import read_tournament
    from arena.tournament.workers import job_count

    file = None if tournament is None else read_tournament(tournament).path
    workers = job_count(jobs, trusted=False)
    server.serve(data.expanduser(), host, port, tcp_port, url, file, workers, accept_no_sandbox, _announce)


def _announce(league: "League", link: str) -> None:
    from arena.report.terminal import say

    server_options = league.server_options
    say(f"Organiser's link (keep it to yourself): {link}", "bold")
    reach = "only on this machine; --host 0.0.0.0 lets the room in" if server_options.hosts else "for the room"
    say(f"The league is at {server_options.address} ({reach}).")
    if server_options.tcp_port:
        say(f"People's games are on TCP port {server_options.tcp_port}.")
    if server_options.unprotected:
        outcome = "You have accepted that" if server_options.may_run_bots else "Uploads are refused; see --help"
        say(f"Warning: on this machine, bots can {', '.join(server_options.unprotected)}. {outcome}.", "yellow")
    say(f"Everything is kept in {league.database.folder}. Ctrl-C stops the server.")
