"""Two trusted bots at a hand game, called straight from one loop: with no process between them, lockstep only costs."""

from time import perf_counter

from arena.referee.trusted import TrustedPlayer
from arena.seat.seats import HandCopy, HandSeat


def sprint(a: TrustedPlayer, b: TrustedPlayer, rounds: int) -> list[tuple[bytes, bytes]]:
    """Each match's throws, one match after another.

    A fault ends them all and is laid on both bots, until the matches are replayed singly. They share the time too,
    since reading the clock costs as much as a simple move.
    """
    seat, other = a.seat, b.seat
    assert isinstance(seat, HandSeat)
    assert isinstance(other, HandSeat)
    began = perf_counter()
    try:
        return [_match(seat, *copies, rounds) for copies in zip(seat.copies, other.copies, strict=True)]
    except BaseException as error:
        a.blame(error)
        b.blame(error)
        return [(b"", b"")] * len(seat.copies)
    finally:
        a.seconds = b.seconds = (perf_counter() - began) / 2


def _match(seat: HandSeat, copy_a: HandCopy, copy_b: HandCopy, rounds: int) -> tuple[bytes, bytes]:
    (move_a, view_a, mine_a, theirs_a), (move_b, view_b, mine_b, theirs_b) = copy_a, copy_b
    names, payoffs, positions = seat.game.gestures, seat.game.matrix, seat.positions
    thrown_a, thrown_b = [], []
    for now in range(rounds):
        view_a.round = view_b.round = now
        returned_a, returned_b = move_a(view_a), move_b(view_b)
        try:
            a, b = positions[returned_a], positions[returned_b]
        except (KeyError, TypeError):
            a, b = seat.read(returned_a), seat.read(returned_b)
        thrown_a.append(a)
        thrown_b.append(b)
        name_a, name_b, outcome = names[a], names[b], payoffs[a][b]
        mine_a.append(name_a)
        theirs_a.append(name_b)
        mine_b.append(name_b)
        theirs_b.append(name_a)
        view_a.score += outcome
        view_b.score -= outcome
    # The next match reuses this memory, where a hundred histories kept to the end would all be new pages.
    for history in (mine_a, theirs_a, mine_b, theirs_b):
        history.clear()
    return bytes(thrown_a), bytes(thrown_b)
