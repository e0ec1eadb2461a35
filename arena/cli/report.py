"""`arena report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A results folder, finished or not.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="Where to write it; DIR/report.html by default.")] = None,
) -> None:
    """Write one HTML page of the results, to share with a class."""
    from arena.api.tournaments import load
    from arena.report import html_page
    from arena.text import printable

    results = load(folder)
    target = results.folder / html_page.FILE if out is None else out.expanduser()
    html_page.write(results, target)
    print(printable(str(target)))
