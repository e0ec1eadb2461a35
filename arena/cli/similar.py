"""`arena similar`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.errors import InputError


def similar(
    source: Annotated[Path, Argument(metavar="SOURCE", help="A results folder, a folder of bots or a zip.")],
    starter: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Code that you handed out, not to be counted. Repeat for more.")
    ] = None,
    earlier: Annotated[
        list[Path] | None, Option(metavar="SOURCE", help="An earlier year's results, folder or zip. Repeat for more.")
    ] = None,
    form: Annotated[str, Option("--format", metavar="F", help="table, or csv for every pair.")] = "table",
    out: Annotated[Path | None, Option(metavar="FILE.html", help="Show the top pairs side by side.")] = None,
) -> None:
    """Find bots that may have been copied."""
    from arena.files import write_atomically
    from arena.report.terminal import say, show_notice
    from arena.similarity import output, pairs

    if form.lower() not in ("table", "csv"):
        raise InputError(f'unknown format "{form}"; choose table or csv')
    if out and (out.suffix.lower() not in (".html", ".htm") or out.is_dir()):
        raise InputError("--out is for a page, such as similar.html; for a CSV file, use --format csv > similar.csv")
    bots, notices = pairs.submissions(source)
    if source.resolve() in (each.resolve() for each in earlier or []):
        raise InputError(f"{source} is this year's class; give --earlier another year's")
    earlier_bots, on_earlier_years = pairs.earlier_submissions(earlier or [], taken={bot.name for bot in bots})
    comparison = pairs.compare(bots, starter or [], earlier_bots)
    notices += on_earlier_years + comparison.notices
    for notice in notices:
        show_notice(notice, errors=True)
    if out:
        write_atomically(out, output.page(comparison, notices))
    if form.lower() == "csv":
        sys.stdout.write(output.as_csv(comparison))
    else:
        output.show(comparison)
    if out:
        say(f"The top pairs are side by side in {out}.", errors=form.lower() == "csv")
