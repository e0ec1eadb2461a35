"""`arena report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A results folder, finished or not.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="Where to write it; DIR/report.html by default.")] = None,
) -> None:
    """Write one HTML page of the results, to share with a class."""
    from arena.api import load
    from arena.report import page
    from arena.text import inert

    results = load(folder)
    target = results.folder / page.FILE if out is None else out.expanduser()
    page.write(results, target)
    print(inert(str(target)))
