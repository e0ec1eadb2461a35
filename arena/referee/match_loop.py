"""The one match loop: it carries a game's messages to two bots and back, until play ends or a bot commits a fault."""

from arena.games.messages import RefereeSide
from arena.referee.player import GARBLED, Player


def play_matches(matches: RefereeSide, a: Player, b: Player) -> bool:
    """Whether they were played to the end."""
    next_requests = matches.next_requests
    requests = matches.first_requests()
    while requests:
        for_a, for_b = requests
        if for_a:
            a.send(for_a)
        if for_b:
            b.send(for_b)
        # On one core the second bot answers last, so waiting for it first wakes the referee once and not twice.
        # A bot that was asked nothing replies with its empty request.
        from_b = for_b and b.receive()
        from_a = for_a and a.receive()
        if from_a is None or from_b is None:
            return False
        requests = next_requests(from_a, from_b)
    for side in matches.garbled:
        (a, b)[side].accuse(GARBLED)
    return not matches.garbled
