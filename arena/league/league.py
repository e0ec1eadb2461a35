"""The parts of one league, put together for the server. Each part does its own work."""

from pathlib import Path

from arena import plugins
from arena.league.commands import Commands
from arena.league.database import Database
from arena.league.marks.decisions import NightDecisions
from arena.league.nights.public_view import PublicView
from arena.league.nights.results import NightResults
from arena.league.nights.store import Nights
from arena.league.people.store import People
from arena.league.server_options import ServerOptions
from arena.league.submissions.drafts import Drafts
from arena.league.submissions.tries import Tries
from arena.league.submissions.versions import Versions


class League:
    def __init__(self, database: Database, server_options: ServerOptions, tournament: Path | None = None) -> None:
        """`tournament` is a file for the open night and later ones to play."""
        self.database = database
        self.server_options = server_options
        self.people = People(database, reserved=set(plugins.discover().bots))
        self.id = self.people.policy.id
        self.nights = Nights(database)
        self.versions = Versions(database)
        self.drafts = Drafts(database)
        self.tries = Tries(database)
        self.decisions = NightDecisions(database)
        self.results = NightResults()
        self.public = PublicView(self.people, self.versions, self.results)
        self.commands = Commands(database, server_options, self.people)
        self.commands.begin(tournament)
