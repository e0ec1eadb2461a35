"""What `arena serve` was told, and what it found out about this machine."""

from dataclasses import dataclass, field

from arena.league.refusals import NoSandbox
from arena.records import Confinement
from arena.sandbox.backends import usual_sandbox


@dataclass(frozen=True)
class ServerOptions:
    address: str
    """The start of every link."""
    jobs: int = 1
    hosts: frozenset[str] = frozenset()
    """The only names that the server answers to, if it is limited."""
    tcp_port: int | None = None
    confinement: Confinement = Confinement()
    unprotected: list[str] = field(default_factory=list)
    """What bots could do on this machine that the sandbox should stop."""

    @property
    def sandbox(self) -> str:
        return usual_sandbox(self.confinement)

    @property
    def may_run_bots(self) -> bool:
        return not self.unprotected or self.confinement.accept_no_sandbox

    def require_sandbox(self) -> None:
        if not self.may_run_bots:
            raise NoSandbox(
                "This machine can't sandbox bots, so the server takes and runs none. The organiser can start it "
                "with --sandbox wasm, or accept the risk with --accept-no-sandbox."
            )
