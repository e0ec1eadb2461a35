"""Lists of rules as people publish them."""

import pytest

from arena import HandGame, InputError
from arena.games import built_in
from arena.tournament.settings_files import find_game

THREE = {("bear", "ninja"), ("ninja", "hunter"), ("hunter", "bear")}
FIVE = {(winner, loser) for winner, _, loser in built_in("rpsls").rules}
OFFICE = {("paper clip", "stapler"), ("stapler", "rubber band"), ("rubber band", "paper clip")}
LISTS = {
    "numbered": ("1. bear mauls ninja\n2) ninja disarms hunter\n(3) hunter shoots bear", THREE),
    "lettered": ("The rules:\n\na) Bear mauls ninja\nb) Ninja disarms hunter\nc) Hunter shoots bear", THREE),
    "markdown": ("# A\n+ **Bear** mauls **Ninja**\n\u2013 Ninja > Hunter\n\u25e6 The hunter shoots the bear!", THREE),
    "two words": ("- Paper clip jams stapler\n- Stapler pins rubber band\n- Rubber band flings paper clip", OFFICE),
    "several losers": (
        "ROCK CRUSHES LIZARD & SCISSORS.\nPaper covers Rock, disproves Spock.\nScissors cut paper and decapitate "
        "lizard\nLizard: poisons Spock; eats paper\nSpock smashes and melts scissors, and vaporizes rock (of course)",
        FIVE,
    ),
    "one sentence": (
        "Scissors cuts paper, paper covers rock, rock crushes lizard, lizard poisons Spock, Spock smashes scissors, "
        "scissors decapitates lizard, lizard eats paper, paper disproves Spock, Spock vaporizes rock, and as it "
        "always has, rock crushes scissors.",
        FIVE,
    ),
    "wins and losses": ("Bear beats ninja, loses to hunter\nNinja beats hunter\nHunter beats bear", THREE),
    "only losses": ("ninja loses to bear\nhunter loses to ninja\nbear is beaten by hunter", THREE),
    "a gesture in a verb": ("bear scares, like a hunter, ninja\nninja disarms hunter\nhunter shoots bear", THREE),
}  # fmt: skip


@pytest.mark.parametrize(("text", "wins"), LISTS.values(), ids=LISTS)
def test_a_published_list_loads(write, text, wins):
    assert {(winner, loser) for winner, _, loser in find_game(write("game.txt", text)).rules} == wins


def test_a_second_loser_keeps_the_verb_unless_it_has_its_own(write):
    game = find_game(write("game.txt", LISTS["several losers"][0]))
    assert [game.tell("rock", "scissors"), game.tell("paper", "spock"), game.tell("spock", "scissors")] == [
        "Rock crushes scissors", "Paper disproves spock", "Spock smashes and melts scissors",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("bear mauls ninja\n\nninja disarms huntr\nhunter shoots bear", 'line 3: .*did you mean "hunter"'),
        ("Bear Ninja Hunter\nbear mauls ninja\nninja disarms hunter\nhunter shoots bear", "line 1: can't read"),
        ("1. bear mauls ninja\n2. ninja wins\n3. hunter shoots bear", 'line 2: .*write it like "paper covers rock"'),
        ("bear mauls ninja and wolf\nninja disarms hunter\nhunter shoots bear", "line 1: can't read"),
    ],
)
def test_a_line_that_cannot_be_read_is_named(write, text, complaint):
    with pytest.raises(InputError, match=complaint):
        find_game(write("game.txt", text))


def test_rules_in_the_passive_voice_name_the_loser_first():
    rules = ["Rock is covered by paper.", "Paper gets cut by scissors.", "Scissors are crushed by rock."]
    game = HandGame.from_rules("passive", rules)
    assert game.counters == {"rock": ("paper",), "paper": ("scissors",), "scissors": ("rock",)}
