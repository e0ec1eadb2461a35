"""Which lesson of the manual teaches how to beat each bot that comes with the arena."""

from dataclasses import dataclass

from arena import challenges
from arena.games import Game
from arena.text import anchor

LESSONS_PAGE = "students/lessons.md"
PENNEY_PAGE = "students/penney.md"


@dataclass(frozen=True)
class Lesson:
    title: str
    """Its heading in the manual."""
    page: str = LESSONS_PAGE

    @property
    def anchor(self) -> str:
        """Its place in a handout, and on a league's help page."""
        stem = self.page.rpartition("/")[2].removesuffix(".md")
        return f"{stem}-{anchor(self.title)}" if self.page == LESSONS_PAGE else stem


_READING = "Lesson 8: Reading an opponent's code"
_BOTS_OF_EACH_LESSON = {
    "Lesson 1: Counting": ("puzzle-favourite", "constant"),
    "Lesson 2: Forgetting": ("puzzle-moody",),
    "Lesson 3: Clues": ("puzzle-habit", "cycle", "copycat", "beat-last", "win-stay"),
    "Lesson 4: Finding a period": ("puzzle-song",),
    "Lesson 5: Searching for a delay": ("puzzle-echo",),
    "Lesson 6: Thinking as they do": ("puzzle-watcher", "frequency"),
    "Lesson 7: Second-guessing": ("markov", "second-guess", "champion"),
    _READING: ("historian", "ensemble"),
}
_PENNEY = Lesson("Write a bot for Penney's game", PENNEY_PAGE)


def lesson_for(bot: str, game: Game) -> Lesson | None:
    """`bot` is as a rubric names it."""
    if bot in challenges.PATHS:
        return Lesson(_READING)
    if game.simultaneous:
        for title, bots in _BOTS_OF_EACH_LESSON.items():
            if bot in bots:
                return Lesson(title)
    is_house_bot = bot in (rung.bot for rung in game.ladder)
    return _PENNEY if is_house_bot and game.function == "choose" else None
