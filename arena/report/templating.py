"""The Jinja set-up that the report and the league's pages share. Every value in a page is escaped."""

from typing import Any

import jinja2

from arena.text import count, printable


def environment(*packages: str, **filters: Any) -> jinja2.Environment:
    """The templates in each package's `templates` folder, and after those the report's."""
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in (*packages, "arena.report")])
    templates = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True,
        lstrip_blocks=True, auto_reload=False,
    )  # fmt: skip
    templates.filters |= {"counted": count, "printable": printable, "figure": figure, **filters}
    return templates


def figure(value: float, form: str = "+z,.1f") -> str:
    return format(value, form).replace("-", "\N{MINUS SIGN}")
