"""People waiting for a table, over TCP or in the browser."""

from collections.abc import Callable
from typing import Generic, TypeVar

from arena.play.table_settings import TableSettings

Person = TypeVar("Person")


class Lobby(Generic[Person]):
    """Those who ask for the same terms, with the same invitation or none, are seated together as they arrive."""

    def __init__(self, is_present: Callable[[Person], bool]) -> None:
        self._is_present = is_present
        self._wishes: dict[Person, tuple[TableSettings, str]] = {}

    def join(self, person: Person, terms: TableSettings, invitation: str = "") -> None:
        self._wishes[person] = terms, invitation

    def leave(self, person: Person) -> None:
        self._wishes.pop(person, None)

    def waiting(self) -> list[Person]:
        return [person for person in self._wishes if self._is_present(person)]

    def queue(self, terms: TableSettings, invitation: str = "") -> list[Person]:
        alike = [person for person, wish in self._wishes.items() if wish == (terms, invitation)]
        return list(filter(self._is_present, alike))

    def take_table(self, terms: TableSettings, invitation: str = "") -> list[Person]:
        """Take a whole table's players out of the queue, or nobody if too few are waiting."""
        players = self.queue(terms, invitation)[: terms.players]
        if len(players) < terms.players:
            return []
        for person in players:
            self.leave(person)
        return players
