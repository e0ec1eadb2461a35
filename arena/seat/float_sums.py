"""Making `sum` round floats as another version of Python does, so that a bot moves as it does there."""

import builtins
import operator
import sys
from collections.abc import Iterable
from functools import reduce
from typing import Any

_FIRST_TO_COMPENSATE = (3, 12)


def add_floats_as(python_version: tuple[int, ...]) -> None:
    """For good, in this interpreter."""
    if python_version < _FIRST_TO_COMPENSATE <= sys.version_info:
        vars(builtins)["sum"] = _plain_sum


def _plain_sum(values: Iterable[Any], /, start: Any = 0) -> Any:
    return reduce(operator.add, values, start)
