"""`arena submit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option


def submit(
    file: Annotated[Path, Argument(help="Your bot: its file, or a .zip. The files that it uses go with it.")],
    link: Annotated[str, Option(metavar="URL", envvar="ARENA_LINK", help="Your private link.")],
) -> None:
    """Send a bot to a league's server, and show its check."""
    from arena.league.submissions.submit_client import Client
    from arena.report.terminal import say

    client = Client(link)
    number, others = client.submit(file)
    if others:
        say(f"Sent with {', '.join(others)}.")
    say(f"Version {number} is safely stored. Waiting for its check...")
    passed, report = client.checked(number)
    for line in report.splitlines():
        say(line)
    playing = client.playing()
    say()
    say(f"Version {playing} is the one that plays." if playing else "None of your versions can play yet.", "bold")
    if not passed:
        raise Exit(1)
