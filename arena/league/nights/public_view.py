"""The league as the public sees it. Viewers share each answer for half a second, or until it would mislead."""

from arena.league.cache import Cache
from arena.league.nights import public_data
from arena.league.nights.public_data import PublicNight
from arena.league.nights.results import NightResults
from arena.league.nights.store import Night
from arena.league.people.store import People
from arena.league.submissions.versions import Versions

_SECONDS_SHARED = 0.5


class PublicView:
    def __init__(self, people: People, versions: Versions, results: NightResults) -> None:
        self._people = people
        self._versions = versions
        self._results = results
        self._names: Cache[dict[str, str]] = Cache(_SECONDS_SHARED)
        self._nights: Cache[PublicNight] = Cache(_SECONDS_SHARED)

    def names(self) -> dict[str, str]:
        """What public pages call each student's bot. A newcomer and any change of name show at once."""
        policy = self._people.policy
        key = self._people.count(), policy.pseudonyms, policy.renamings
        return self._names.get(key) or self._names.put(key, self._people.shown_names())

    def night(self, night: Night) -> PublicNight:
        """A new state, a deadline that has passed and any change of name show at once."""
        policy = self._people.policy
        key = night.freeze_key, night.state, night.accepting, policy.pseudonyms, policy.renamings
        return self._nights.get(key) or self._nights.put(key, self._describe(night))

    def entered(self, night: Night) -> int:
        """How many students have a bot that will play."""
        students = {student.number for student in self._people.students()}
        return len(students & self._versions.playing(night).keys())

    def _describe(self, night: Night) -> PublicNight:
        described = public_data.night_before_play(night, self.entered(night))
        live = self._results.live(night)
        progress = self._results.progress(night)
        if live is None or progress is None:
            return described
        return public_data.with_play(described, night, live.tournament.seed, progress, self.names())
