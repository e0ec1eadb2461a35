"""A person, as a list or a platform knows them."""

import json
from dataclasses import dataclass, field

from arena.classlists.ids import loose


@dataclass(frozen=True)
class Person:
    id: str
    """The one to show. It is empty if they have none of the kind that their list uses."""
    name: str
    """Where there is none, one of their IDs stands in for it."""
    email: str = ""
    ids: tuple[str, ...] = field(default=(), compare=False)
    """From a list, one for each of its columns of IDs. It is empty where it is missing, or is someone else's too."""
    is_known_by_name: bool = False
    """Whether their name is enough to find them by, since their platform gives no ID that lasts."""

    @property
    def all_ids(self) -> set[str]:
        return set(self.ids or (self.id, self.email)) - {""}

    @property
    def real_name(self) -> str:
        """Nothing if an ID stands in for it."""
        return "" if loose(self.name) in map(loose, (self.id, *self.all_ids)) else self.name

    @property
    def key(self) -> str:
        """It is the same for the same row of the same list. Stored decisions have it, so never change it."""
        return json.dumps([self.real_name, *filter(None, self.ids or (self.id, self.email))], ensure_ascii=False)

    @property
    def label(self) -> str:
        """Such as "Ada Lovelace (007)"."""
        shows_the_id = self.id in (self.name, "") or self.name.endswith(f" ({self.id})")
        return self.name if shows_the_id else f"{self.name} ({self.id})"
