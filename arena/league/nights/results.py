"""The server's readers of the nights' results folders, and why a folder can't be read."""

import threading

from arena.errors import InputError
from arena.league.cache import Cache
from arena.league.nights.live_results import LiveResults, Progress
from arena.league.nights.store import Night, State

_SECONDS_BEFORE_READING_DAMAGE_AGAIN = 5


class NightResults:
    """A folder that is missing or damaged gives None in place of its results, so that it spoils no other page."""

    def __init__(self) -> None:
        self._readers: dict[tuple[int, int], LiveResults] = {}
        self._damage: Cache[str] = Cache(_SECONDS_BEFORE_READING_DAMAGE_AGAIN)
        self._lock = threading.Lock()

    def live(self, night: Night) -> LiveResults | None:
        """None until the night is frozen, too."""
        key = night.freeze_key
        if not night.frozen or self._damage.get(key):
            return None
        with self._lock:
            if key not in self._readers:
                try:
                    self._readers[key] = LiveResults(night.folder)
                except InputError as error:
                    self._note_damage(night, error)
            return self._readers.get(key)

    def progress(self, night: Night) -> Progress | None:
        live = self.live(night)
        if live is None:
            return None
        try:
            return live.progress(ended=night.state == State.FINISHED)
        except InputError as error:
            self._note_damage(night, error)
            return None

    def damage(self, night: Night) -> str:
        """Why a frozen night's results can't be read, if they can't. It names paths, so it is for the organiser."""
        if not night.frozen or self.progress(night):
            return ""
        return self._damage.get(night.freeze_key) or f"{night.folder} can't be read"

    def _note_damage(self, night: Night, error: InputError) -> None:
        self._readers.pop(night.freeze_key, None)
        self._damage.put(night.freeze_key, str(error) if night.folder.exists() else f"{night.folder} is missing")
