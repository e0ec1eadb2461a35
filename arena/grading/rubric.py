"""What earns marks, and reading that from a TOML file."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from arena import plugins
from arena.errors import InputError
from arena.files import parse_toml
from arena.text import suggestion
from arena.tournament.settings import MOST_REPETITIONS, Number, Whole, validated

LARGEST_RUBRIC = 1 << 20
MOST_MARKS = 1_000_000
_USUAL_SHARE_FOR_TAKING_PART = 0.4


def _number_or_leave(value: object) -> object:
    """The word "leave", which keeps a student's cell as it is, becomes None."""
    if isinstance(value, str) and not re.search(r"\d", value):
        if value.strip().lower() != "leave":
            raise ValueError('should be a number or "leave"')
        return None
    return value


def _listed(value: object) -> object:
    """One name may stand for a list of one."""
    return [value] if isinstance(value, str) else value


def _weighted(value: object) -> object:
    """A list of names gives each the same weight."""
    names = _listed(value)
    return dict.fromkeys(map(str, names), 1) if isinstance(names, list) else value


Marks = Annotated[Number, Field(ge=0, le=MOST_MARKS)]
Positive = Annotated[Number, Field(gt=0, le=MOST_MARKS)]


class Rubric(BaseModel):
    """Every amount is in marks out of `total`. The opponents share what taking part and rank leave."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    total: Positive = 100
    taking_part: Marks | None = None
    rank: Marks = 0
    late_penalty: Marks = 0
    missing: Annotated[Marks | None, BeforeValidator(_number_or_leave)] = None
    rejected: Annotated[Marks | None, BeforeValidator(_number_or_leave)] = 0
    events: Annotated[tuple[str, ...], BeforeValidator(_listed)] = ()
    opponents: Annotated[dict[str, Positive] | None, BeforeValidator(_weighted)] = None
    credit: Annotated[Literal["smooth", "threshold"], BeforeValidator(lambda text: str(text).lower())] = "threshold"
    """A file that doesn't set it was written when there were only thresholds."""
    matches: Annotated[Whole, Field(ge=1, le=MOST_REPETITIONS)] | None = None
    allow_house_imports: bool = False

    @property
    def for_taking_part(self) -> float:
        usual = min(_USUAL_SHARE_FOR_TAKING_PART * self.total, self.total - self.rank)
        return usual if self.taking_part is None else self.taking_part

    @property
    def for_opponents(self) -> float:
        return round(self.total - self.for_taking_part - self.rank, 9)


NAMED_RUBRICS = {"default": Rubric(credit="smooth"), "classic": Rubric()}


def read_rubric(data: bytes, source: str) -> Rubric:
    """The rubric in a TOML file, or an `InputError` about its first mistake."""
    if len(data) > LARGEST_RUBRIC:
        raise InputError(f"{source} is larger than the limit of {LARGEST_RUBRIC >> 20} MB")
    table = parse_toml(data, source)
    if not table:
        raise InputError(f'{source} sets nothing; for the usual marks, use the rubric "default" or "classic" by name')
    if isinstance(opponents := table.get("opponents"), dict) and (keys := opponents.keys() & Rubric.model_fields):
        raise InputError(f'{source}: "{keys.pop()}" is for the whole rubric; move it above [opponents]')
    rubric = validated(Rubric, table, source)
    for key in ("taking_part", "rank", "late_penalty", "missing", "rejected"):
        if (getattr(rubric, key) or 0) > rubric.total:
            raise InputError(f"{source}: {key} is {getattr(rubric, key):g}, more than the total of {rubric.total:g}")
    if rubric.for_opponents < 0:
        raise InputError(f"{source}: taking_part and rank add up to more than the total of {rubric.total:g}")
    if rubric.opponents == {}:
        raise InputError(f"{source}: opponents is empty; name a house bot, or leave it out for the usual ones")
    installed = plugins.discover().bots
    for name in rubric.opponents or ():
        if name not in installed:
            advice = suggestion(name, installed, "`arena bots` lists them")
            raise InputError(f'{source}: the opponent "{name}" is not an installed bot{advice}')
    return rubric
