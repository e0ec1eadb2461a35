"""Starting the league's server: its folder, its sockets and its background processes."""

import asyncio
import ipaddress
import re
import signal
import socket
import sys
from contextlib import AsyncExitStack, ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import uvicorn
from filelock import FileLock

from arena.errors import InputError
from arena.games import MatchRules
from arena.league.database import Database, lock_folder
from arena.league.league import League
from arena.league.nights.rules import rules_of
from arena.league.server.event_loop import new_loop
from arena.league.server.supervisor import Supervisor
from arena.league.server_log import hide_expected_errors
from arena.league.server_options import ServerOptions
from arena.league.web import connection_limits
from arena.league.web.app import build
from arena.play.tcp_server import serve_tcp
from arena.records import Confinement
from arena.report.terminal import say
from arena.sandbox.backends import NativeSandbox, has_wasm, missing_wasm, usual_sandbox
from arena.sandbox.linux.confinement import within_reach
from arena.sandbox.wasm import building

_LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
_OPEN_FILES = 8192
_VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "vmnet", "vEthernet", "tun", "utun")


def serve(
    data: Path,
    host: str,
    port: int,
    tcp_port: int | None,
    url: str | None,
    tournament: Path | None,
    jobs: int,
    confinement: Confinement,
) -> None:
    """Serve until interrupted."""
    sandbox = usual_sandbox(confinement)
    protocol = connection_limits.LimitedProtocol.within(_allow_open_files())
    with ExitStack() as stack:
        web = stack.enter_context(_listen(host, port, "--port"))
        tcp = None if tcp_port is None else stack.enter_context(_listen(host, tcp_port, "--tcp-port"))
        address = _address(web, url)
        private = ipaddress.ip_address(web.getsockname()[0]).is_loopback
        server_options = ServerOptions(
            address=address,
            jobs=jobs,
            hosts=_LOOPBACK_NAMES | {urlsplit(address).hostname or ""} if private else frozenset(),
            tcp_port=tcp.getsockname()[1] if tcp else None,
            confinement=confinement,
            unprotected=NativeSandbox.missing_protections() if sandbox == "process" else [],
        )
        stack.callback(_lock_folder(data).release)
        database = Database(data)
        database.prepare()
        stack.callback(database.checkpoint)
        league = League(database, server_options, tournament)
        if sandbox == "wasm":
            building.component()
        if server_options.may_run_bots:
            stack.enter_context(Supervisor(database, jobs, confinement))
        config = uvicorn.Config(
            build(league), http=protocol, ws="none", lifespan="off", log_level="error", access_log=False,
            server_header=False, proxy_headers=False, timeout_graceful_shutdown=2,
            backlog=connection_limits.MOST_CONNECTIONS,
        )  # fmt: skip
        hide_expected_errors()
        _announce(league, f"{address}/o/{league.people.new_organiser()}")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=new_loop) as runner:
            runner.run(_run(uvicorn.Server(config), league, web, tcp))


async def _run(server: uvicorn.Server, league: League, web: socket.socket, tcp: socket.socket | None) -> None:
    def tonights_games() -> dict[str, MatchRules]:
        return rules_of(league.nights.current().settings).games_by_name()

    async with AsyncExitStack() as stack:
        if tcp:
            await stack.enter_async_context(serve_tcp(tcp, own_games=tonights_games))
        await server.serve([web])


def _lock_folder(data: Path) -> FileLock:
    """Make the league's folder if need be, and keep any other server out of it."""
    if within_reach(str(data)):
        raise InputError(f"{data} is among Python's own folders, which bots may read; choose another --data")
    try:
        data.mkdir(0o700, parents=True, exist_ok=True)
        lock = lock_folder(data)
    except OSError as error:
        raise InputError(f"can't keep a league in {data}: {error.strerror}; choose another --data") from None
    if lock is None:
        raise InputError(f"another server is using {data}; stop it, or choose another --data")
    return lock


def _listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=connection_limits.MOST_CONNECTIONS)
    except (OSError, OverflowError, TypeError) as error:
        # A failure to bind is wrapped in an error that repeats the address.
        cause = getattr(error.__context__ or error, "strerror", None) or error
        raise InputError(f"can't listen on {host}, port {port}: {cause}; choose another {flag} or --host") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket, url: str | None) -> str:
    """How every link begins: as `--url` says, or else with the address at which the room can reach this machine."""
    if url is not None:
        if not re.fullmatch(r"https?://[\w.:\[\]-]+/?", url):
            raise InputError(f'--url should be like "http://laptop.local:8000", with no path, and not "{url}"')
        return url.rstrip("/")
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = _local_network_address(listener.family) or "localhost"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _local_network_address(family: int) -> str | None:
    """The likeliest of this machine's addresses: a real network's before a container's or a tunnel's."""
    states = psutil.net_if_stats()
    found = []
    for interface, addresses in psutil.net_if_addrs().items():
        if interface not in states or not states[interface].isup:
            continue
        is_virtual = interface.startswith(_VIRTUAL_INTERFACES)
        for address in (each.address for each in addresses if each.family == family):
            ip = ipaddress.ip_address(address)
            if not (ip.is_loopback or ip.is_link_local):
                found.append((is_virtual, address))
    return min(found)[1] if found else None


def _allow_open_files() -> int:
    """Raise the limit if that is allowed, and give it. Some systems start a process with only 256."""
    if sys.platform != "win32":
        import resource

        allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if ceiling == resource.RLIM_INFINITY else min(_OPEN_FILES, ceiling)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), ceiling))
        return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return _OPEN_FILES


def _announce(league: League, link: str) -> None:
    options = league.server_options
    say(f"Organiser's link (keep it to yourself): {link}", "bold")
    reach = "only on this machine; --host 0.0.0.0 lets the room in" if options.hosts else "for the room"
    say(f"The league is at {options.address} ({reach}).")
    if options.tcp_port:
        say(f"People's games are on TCP port {options.tcp_port}.")
    if options.unprotected:
        outcome = "You have accepted that" if options.may_run_bots else "Uploads are refused; see --help"
        say(f"Warning: on this machine, bots can {', '.join(options.unprotected)}. {outcome}.", "yellow")
        if not has_wasm():
            say(f"To confine them, use {missing_wasm()}", "yellow")
    say(f"Everything is kept in {league.database.folder}. Ctrl-C stops the server.")
