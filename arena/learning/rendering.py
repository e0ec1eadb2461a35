"""An episode as a line of text."""

from arena.games import Game
from arena.learning.episode import Episode
from arena.text import printable


def describe(game: Game, episode: Episode, names: tuple[str, str]) -> str:
    """The latest round, the score, and any call that is waiting for an answer."""
    first, second = names
    if episode.rounds_played:
        at_a, at_b, _, deal = episode.referee.last_round()
        a, b = game.moves[at_a], game.moves[at_b]
        sentences = [
            f"Round {episode.rounds_played:,}: {first} {a}, {second} {b}.",
            f"{game.tell(a, b, deal)}.",
            f"Score for {first}: {episode.score:+,}.",
        ]
    else:
        sentences = [f"{game.title}: {first} against {second}."]
    if episode.facing:
        sentences.append(f"The call to answer is {episode.facing}.")
    return printable(" ".join(sentences))
