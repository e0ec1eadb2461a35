"""The text that a workbook's cell shows. openpyxl gives a cell's number format, but does not apply it."""

import re
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal, localcontext

_COLOUR_OR_PADDING = re.compile(r"\[[^\]]*\]|[_*].")
_SYMBOL = re.compile(r'"[^"]*"|\\.|.')
_DIGITS = ("0", "#")


def as_shown(value: object, number_format: str) -> str:
    """Such as 85% or 001001. A date is as 2026-03-02 whatever its format, since 02/03/2026 has two meanings."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, number_format)
    if isinstance(value, datetime) and value.time() == time.min:
        return str(value.date())
    return str(value)


def _number(value: float, number_format: str) -> str:
    # Excel keeps 15 digits. A longer ID has lost some, and comes out in the notation for which IDs are refused.
    general = f"{value:.15G}"
    if number_format == "General" or "E+" in general:
        return general
    pattern = _COLOUR_OR_PADDING.sub("", number_format.partition(";")[0])
    symbols = _SYMBOL.findall(pattern)
    is_scientific_or_fraction = bool({"E", "e", "/"} & set(symbols))
    if is_scientific_or_fraction or not set(_DIGITS) & set(symbols):
        return general
    number = Decimal(general).scaleb(2 if "%" in symbols else 0)
    always, optional = _decimal_places(symbols)
    with localcontext(rounding=ROUND_HALF_UP):
        whole, _, decimals = f"{abs(number):.{always + optional}f}".partition(".")
    decimals = decimals.rstrip("0").ljust(always, "0")
    sign = "-" if number < 0 else ""
    return sign + _filled(symbols, whole, decimals)


def _decimal_places(symbols: list[str]) -> tuple[int, int]:
    """How many are always shown, and how many more are shown unless they are zeros."""
    after_the_point = symbols[symbols.index(".") :] if "." in symbols else []
    return after_the_point.count("0"), after_the_point.count("#")


def _filled(symbols: list[str], whole: str, decimals: str) -> str:
    """A format with these digits in their places. Thousands get no comma, which would be read as a decimal mark."""
    point = symbols.index(".") if "." in symbols else len(symbols)
    places = [at for at in range(point) if symbols[at] in _DIGITS]
    shown = ["" if symbol in ("#", ",", "?") else symbol.strip('"\\') for symbol in symbols]
    digits = list(whole)
    for at in reversed(places):
        if digits:
            shown[at] = digits.pop()
    first = places[0] if places else point
    before = "".join(shown[:first] + digits + shown[first:point])
    after = "".join(shown[at] for at in range(point + 1, len(symbols)) if symbols[at] not in _DIGITS)
    return f"{before}.{decimals}{after}" if decimals else before + after
