"""What the organiser has chosen about how a night is marked."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Marking:
    """The organiser's choices on the form. The fields are the keys of the stored JSON."""

    rubric: str = ""
    """A ready-made rubric's name, or `upload`. If it is empty, the tournament file's rubric or the default is used."""
    upload: str = ""
    """The last rubric file that was uploaded, as a path within the league's folder of rubrics."""
    late_penalty: float | None = None
    late_penalty_per_day: float | None = None
    """These two are in place of the rubric's own."""
    by_hand: Mapping[str, float] = field(default_factory=dict)
    """Lines that are added to the rubric's own."""
    credit: str = ""
    """For a rubric's file that sets none. Only a migration sets it, and a new file ends it."""

    @classmethod
    def from_json(cls, text: str) -> "Marking":
        return cls(**json.loads(text))

    def as_json(self) -> str:
        return json.dumps(vars(self))
