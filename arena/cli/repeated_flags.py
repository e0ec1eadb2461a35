"""Refusing a flag that takes one value and is given two. Left alone, Typer keeps the last and drops the rest."""

import copy
from typing import Any

from typer.core import TyperCommand, TyperOption

from arena.errors import InputError


class OneValueCommand(TyperCommand):
    """Every command is one of these. A flag whose type is a list may still be repeated."""

    # The context's class is Click's in some versions of Typer, and private in others.
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = list(args)
        rest = super().parse_args(ctx, args)
        values = self._all_values(ctx, given)
        for option in self.params:
            if isinstance(option, TyperOption) and not option.multiple:
                _check_one_value(option, values.get(option.name or "", []))
        return rest

    def _all_values(self, ctx: Any, args: list[str]) -> dict[str, Any]:
        """What the same words give if every flag may be repeated."""
        params = [copy.copy(param) for param in self.params]
        for param in params:
            if isinstance(param, TyperOption):
                param.multiple = True
        parser = TyperCommand(self.name, params=params).make_parser(ctx)
        values, _, _ = parser.parse_args(args)
        return values


def _check_one_value(option: TyperOption, values: list[object]) -> None:
    different = list(dict.fromkeys(values))
    if len(different) < 2:
        return
    flag = option.opts[0]
    if option.is_flag:
        raise InputError(f"{flag} and {option.secondary_opts[0]} contradict each other; give only one of them")
    raise InputError(f'{flag} takes one value, but was given "{different[0]}" and "{different[1]}"; give it only once')
