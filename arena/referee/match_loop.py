"""The one match loop: it carries a game's messages to two bots and back, until play ends or a bot commits a fault."""

from time import perf_counter

from arena.games.messages import RefereeSide
from arena.referee.player import GARBLED, Player
from arena.referee.trusted_player import TrustedPlayer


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


def play_directly(matches: RefereeSide, a: Player, b: Player) -> bool:
    """Use the game's own loop for two trusted bots, if it has one, and say whether it did.

    A fault is laid on both bots, until the matches are replayed singly. They share the time too, since reading the
    clock costs as much as a simple move.
    """
    if not (matches.play_directly and isinstance(a, TrustedPlayer) and isinstance(b, TrustedPlayer)):
        return False
    if a.folder or b.folder:
        return False
    began = perf_counter()
    try:
        matches.play_directly(a.bot.bot_side, b.bot.bot_side)
    except BaseException as error:
        a.blame(error)
        b.blame(error)
    a.seconds = b.seconds = (perf_counter() - began) / 2
    return True
