"""What earns marks, and reading that from a TOML file."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, TypeAdapter

from arena import plugins
from arena.classlists import headings
from arena.entrants.parameters import label
from arena.errors import InputError
from arena.files import parse_toml
from arena.grading.puzzles import PUZZLES
from arena.text import printable, suggestion
from arena.tournament.settings import MOST_REPETITIONS, Name, Number, Whole, validated

LARGEST_RUBRIC = 1 << 20
MOST_MARKS = 1_000_000
_USUAL_SHARE_FOR_TAKING_PART = 0.4
_CRUMB = 0.001


def _number_or_leave(value: object) -> object:
    """The word "leave", which keeps a student's cell as it is, becomes None."""
    if isinstance(value, str) and not re.search(r"\d", value):
        if value.strip().lower() != "leave":
            raise ValueError('should be a number or "leave"')
        return None
    return value


def _listed(value: object) -> object:
    """One name or table may stand for a list of one."""
    return [value] if isinstance(value, str | dict) else value


def _weighted(value: object) -> object:
    """A list of names gives each the same weight."""
    names = [value] if isinstance(value, str) else value
    return dict.fromkeys(map(str, names), 1) if isinstance(names, list) else value


def _score_or_share(value: object) -> object:
    """A share, such as "75%", stays text."""
    if isinstance(value, str) and "%" in value:
        share = re.fullmatch(r"\s*(\d{1,3}(\.\d+)?)\s*%\s*", value)
        if not (share and 0 < float(share[1]) <= 100):
            raise ValueError('should be a score, or a share such as "75%" that is above 0% and at most 100%')
        return f"{share[1]}%"
    return _NUMBER.validate_python(value)


_NUMBER: TypeAdapter[float] = TypeAdapter(Number)
Matches = Annotated[Whole, Field(ge=1, le=MOST_REPETITIONS)]
Marks = Annotated[Number, Field(ge=0, le=MOST_MARKS)]
Positive = Annotated[Number, Field(gt=0, le=MOST_MARKS)]


class OwnOpponent(BaseModel):
    """One `[[opponent]]` of a rubric file. The students' copy of a hidden one has no `bot`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    bot: Annotated[str, Field(min_length=1)] | None = None
    name: Name | None = None
    params: dict[str, Any] = {}
    marks: Positive
    full: Annotated[float | str, BeforeValidator(_score_or_share)] | None = None
    matches: Matches | None = None
    hidden: bool = False

    @property
    def shown_name(self) -> str:
        """The name that students see. Unless it is given, it has the params only if they are no secret."""
        if self.name:
            return printable(self.name)
        file = re.sub(r":\w+$", "", self.bot or "")
        stem = printable(re.sub(r"\.(py|ipynb|zip)$", "", re.split(r"[/\\]", file.rstrip("/\\"))[-1]))
        return label(stem, self.params) if self.params and not self.hidden else stem


class Rubric(BaseModel):
    """Every amount is in marks out of `total`. The `opponents` share what all the other lines leave."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    total: Positive = 100
    taking_part: Marks | None = None
    rank: Marks = 0
    late_penalty: Marks = 0
    late_penalty_per_day: Marks = 0
    missing: Annotated[Marks | None, BeforeValidator(_number_or_leave)] = None
    rejected: Annotated[Marks | None, BeforeValidator(_number_or_leave)] = 0
    events: Annotated[tuple[str, ...], BeforeValidator(_listed)] = ()
    opponents: Annotated[dict[str, Positive] | None, BeforeValidator(_weighted)] = None
    credit: Annotated[Literal["smooth", "threshold"], BeforeValidator(lambda text: str(text).lower())] = "threshold"
    """A file must set it, unless every opponent's marks are smooth anyway."""
    matches: Matches | None = None
    allow_house_imports: bool = False
    reference: Annotated[str, Field(min_length=1)] | None = None
    opponent: Annotated[tuple[OwnOpponent, ...], BeforeValidator(_listed)] = ()
    by_hand: dict[Name, Positive] = {}

    _folder: Path | None = PrivateAttr(None)

    @property
    def folder(self) -> Path | None:
        """Where the files that it names are; None if it came without them, as an upload does."""
        return self._folder

    def opponent_called(self, name: str) -> OwnOpponent | None:
        return next((each for each in self.opponent if each.shown_name == name), None)

    @property
    def has_secrets(self) -> bool:
        return bool(self.reference) or any(opponent.hidden for opponent in self.opponent)

    @property
    def lateness_costs_marks(self) -> bool:
        return bool(self.late_penalty or self.late_penalty_per_day)

    @property
    def lateness_in_words(self) -> str:
        costs = [f"{self.late_penalty:g} marks"] if self.late_penalty else []
        if self.late_penalty_per_day:
            costs.append(f"{self.late_penalty_per_day:g} marks for each day or part of one")
        return f"A late bot loses {', and also '.join(costs)}." if costs else ""

    @property
    def _stated_marks(self) -> float:
        """Those for rank, for each `[[opponent]]`, and by hand."""
        return self.rank + sum(opponent.marks for opponent in self.opponent) + sum(self.by_hand.values())

    @property
    def for_taking_part(self) -> float:
        usual = min(_USUAL_SHARE_FOR_TAKING_PART * self.total, max(0, self.total - self._stated_marks))
        return usual if self.taking_part is None else self.taking_part

    @property
    def for_opponents(self) -> float:
        """The marks that the `opponents` share. Stated marks such as 3.3333 may leave a crumb, which is dropped."""
        left = round(self.total - self.for_taking_part - self._stated_marks, 9)
        return 0 if self.opponent and abs(left) < _CRUMB else left


NAMED_RUBRICS = {
    "default": Rubric(credit="smooth"),
    "classic": Rubric(credit="threshold"),
    "puzzles": Rubric(credit="smooth", taking_part=30, opponents={name: each.weight for name, each in PUZZLES.items()}),
}
OVERRIDE_COLUMNS = ("grade", "adjust", "late", "note", "submission")
"""The overrides file has these, and a column for each line that is marked by hand."""


def read_rubric(data: bytes, source: str, folder: Path | None = None, credit: str = "") -> Rubric:
    """The rubric in a TOML file, or an `InputError` about its first mistake.

    Its paths are relative to `folder`. `credit` stands in for the file's own, if it sets none.
    """
    if len(data) > LARGEST_RUBRIC:
        raise InputError(f"{source} is larger than the limit of {LARGEST_RUBRIC >> 20} MB")
    table = parse_toml(data, source)
    if not table:
        raise InputError(f"{source} sets nothing; to use a ready-made rubric, name one of {', '.join(NAMED_RUBRICS)}")
    _check_nothing_is_misplaced(table, source)
    if "reference" in table:
        credit = "smooth"
    if credit:
        table.setdefault("credit", credit)
    rubric = validated(Rubric, table, source)
    rubric._folder = folder
    for check in (_check_amounts, _check_opponents, _check_own_opponents, _check_by_hand, _check_credit):
        if problem := check(rubric):
            raise InputError(f"{source}: {problem}")
    return rubric


def _check_nothing_is_misplaced(table: dict[str, Any], source: str) -> None:
    """In TOML, a line that is added at the end of a file lands in the last table."""
    own_opponents = table.get("opponent")
    inner = [("[opponents]", table.get("opponents")), ("[by_hand]", table.get("by_hand"))]
    inner += [("[[opponent]]", each) for each in own_opponents] if isinstance(own_opponents, list) else []
    for heading, keys in inner:
        its_own = OwnOpponent.model_fields if heading == "[[opponent]]" else {}
        if isinstance(keys, dict) and (misplaced := sorted((keys.keys() & Rubric.model_fields) - its_own.keys())):
            raise InputError(f'{source}: "{misplaced[0]}" is for the whole rubric; move it above {heading}')


def _check_amounts(rubric: Rubric) -> str:
    for key in ("taking_part", "rank", "late_penalty", "late_penalty_per_day", "missing", "rejected"):
        if (getattr(rubric, key) or 0) > rubric.total:
            return f"{key} is {getattr(rubric, key):g}, more than the total of {rubric.total:g}"
    stated = (
        "taking_part, rank, [[opponent]] and [by_hand]" if rubric.opponent or rubric.by_hand else "taking_part and rank"
    )
    if rubric.for_opponents < 0:
        return f"{stated} add up to more than the total of {rubric.total:g}"
    if rubric.opponents and not rubric.for_opponents and (rubric.opponent or rubric.by_hand):
        return f"{stated} take all {rubric.total:g} marks, and leave none for opponents; raise the total"
    if rubric.reference and rubric.credit == "threshold":
        return 'a reference sets the score for full marks, which needs credit = "smooth"'
    return ""


def _check_opponents(rubric: Rubric) -> str:
    if rubric.opponents == {}:
        return "opponents is empty; name a house bot, or leave it out for the usual ones"
    installed = plugins.discover().bots
    for name in rubric.opponents or ():
        if name not in installed:
            advice = suggestion(name, installed, "`arena bots` lists them, and a file goes in an [[opponent]]")
            return f'the opponent "{name}" is not an installed bot{advice}'
    return ""


def _check_own_opponents(rubric: Rubric) -> str:
    for number, opponent in enumerate(rubric.opponent, 1):
        if opponent.bot is None and not (opponent.hidden and opponent.name):
            return f'"bot" is missing in opponent {number}'
    names = Counter([*(rubric.opponents or ()), *(opponent.shown_name for opponent in rubric.opponent)])
    for name, times in names.items():
        if times > 1:
            return f'two opponents are called "{name}"; give one its own name = "..."'
    return ""


def _check_credit(rubric: Rubric) -> str:
    """A puzzle's marks are always smooth, and so are those of an opponent with a stated score."""
    among_shared = rubric.for_opponents and not (rubric.opponents and rubric.opponents.keys() <= PUZZLES.keys())
    among_own = any(each.bot and each.full is None and each.bot not in PUZZLES for each in rubric.opponent)
    if "credit" in rubric.model_fields_set or not (among_shared or among_own):
        return ""
    return (
        'it must say how marks are earned. At its top, add credit = "smooth" for marks that grow with the score, as '
        'in the default rubric, or credit = "threshold" for all or nothing against each opponent'
    )


def _check_by_hand(rubric: Rubric) -> str:
    if name := unusable_line_name(rubric.by_hand):
        return f'"{name}" in [by_hand] could be taken for another column of the overrides file; rename it'
    return ""


def unusable_line_name(names: Collection[str]) -> str:
    """The first name for a line marked by hand that could be taken for another column; nothing if all are clear."""
    columns = Counter(map(headings.plain, names))
    for name in names:
        is_taken = any(
            headings.means(name, kind) for kind in ("grade", "adjust", "late", "note")
        ) or headings.name_part(name)
        if is_taken or columns[headings.plain(name)] > 1 or not headings.plain(name):
            return name
    return ""
