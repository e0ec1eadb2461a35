"""Play many matches at once at a TCP server on loopback, and check every result by an independent count.

python -m benchmarks.tcp [--games 100] [--best-of 5]
"""

import argparse
import asyncio
import socket
import sys
import time
from dataclasses import dataclass, field
from random import Random

from arena.play.tcp_server import serve_tcp

BEATS = {
    "rock": ("scissors", "lizard"),
    "paper": ("rock", "spock"),
    "scissors": ("paper", "lizard"),
    "lizard": ("paper", "spock"),
    "spock": ("rock", "scissors"),
}


@dataclass
class Client:
    """What one client sent, and what it was told."""

    name: str
    thrown: list[str] = field(default_factory=list)
    rival: str = ""
    rounds: list[str] = field(default_factory=list)
    end: str = ""


async def play(client: Client, port: int, best_of: int, all_seated: asyncio.Barrier) -> None:
    rng = Random(client.name)
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(f"NAME {client.name}\nPLAY rpsls best-of={best_of}\n".encode())
    async for line in reader:
        match line.decode().split():
            case ["PLAYER", _, name] if name != client.name:
                client.rival = name
            case ["SEAT", _]:
                await all_seated.wait()
            case ["MOVE", *gestures]:
                client.thrown.append(rng.choice(gestures))
                writer.write(f"{client.thrown[-1]}\n".encode())
            case ["RESULT", verdict, *_]:
                client.rounds.append(verdict)
            case ["END", verdict]:
                client.end = verdict
    writer.close()


def is_right(client: Client, rival: Client, best_of: int) -> bool:
    """Whether the client was told what the two lists of throws imply, and the match stopped at a majority."""
    pairs = zip(client.thrown, rival.thrown, strict=False)
    rounds = ["tie" if own == other else "win" if other in BEATS[own] else "lose" for own, other in pairs]
    majority = [verdict for verdict in ("win", "lose") if rounds.count(verdict) == best_of // 2 + 1]
    return rival.rival == client.name and client.rounds == rounds and majority == [client.end] == rounds[-1:]


async def measure(games: int, best_of: int) -> tuple[int, int, float]:
    """The matches that ended correctly, the rounds played and the seconds taken. Nobody throws until all are seated."""
    clients = {name: Client(name) for name in (f"p{number}" for number in range(2 * games))}
    all_seated = asyncio.Barrier(len(clients))
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    async with serve_tcp(listener), asyncio.timeout(120):
        began = time.perf_counter()
        await asyncio.gather(*(play(client, port, best_of, all_seated) for client in clients.values()))
        seconds = time.perf_counter() - began
    right = {name for name, client in clients.items() if is_right(client, clients[client.rival], best_of)}
    correct = sum(clients[name].rival in right for name in right) // 2
    return correct, sum(len(client.rounds) for client in clients.values()) // 2, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, choices=range(1, 201), metavar="1-200")
    parser.add_argument("--best-of", type=int, default=5, choices=range(1, 1000, 2), metavar="ODD")
    asked = parser.parse_args()
    correct, rounds, seconds = asyncio.run(measure(asked.games, asked.best_of))
    print(f"{correct} of {asked.games} matches at once ended correctly: {rounds:,} rounds in {seconds:.2f} s")
    sys.exit(correct != asked.games)


if __name__ == "__main__":
    main()
