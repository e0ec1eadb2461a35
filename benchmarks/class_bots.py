"""Bots of 30 to 80 lines in freeCodeCamp's and PLTW's formats, with the ideas that such courses' students use.

`NUMBER` stands for a number that differs from bot to bot.
"""

PATTERNS = """
# Guess the next play from what followed the last few plays before.
import random

BEATS = {"R": "P", "P": "S", "S": "R"}
LENGTH = 3 + NUMBER % 3


def player(prev_play, opponent_history=[], play_order={}):
    if prev_play == "":
        opponent_history.clear()
        play_order.clear()
    else:
        opponent_history.append(prev_play)

    if len(opponent_history) <= LENGTH:
        return random.choice(["R", "P", "S"])

    seen = "".join(opponent_history[-(LENGTH + 1):])
    if seen in play_order:
        play_order[seen] += 1
    else:
        play_order[seen] = 1

    recent = "".join(opponent_history[-LENGTH:])
    possible = [recent + "R", recent + "P", recent + "S"]
    counts = {}
    for pattern in possible:
        if pattern in play_order:
            counts[pattern] = play_order[pattern]

    if counts:
        prediction = max(counts, key=counts.get)[-1]
    else:
        prediction = random.choice(["R", "P", "S"])
    return BEATS[prediction]
"""

EXPERTS = """
# Keep a score for several guesses about the opponent, and follow the best.
import random

BEATS = {"R": "P", "P": "S", "S": "R"}
FADE = 0.9 + NUMBER / 1000
mine = []
theirs = []
scores = [0, 0, 0, 0]
guesses = []


def repeats():
    return theirs[-1]


def beats_my_last():
    return BEATS[mine[-1]]


def beats_my_favourite():
    last_ten = mine[-10:]
    return BEATS[max("RPS", key=last_ten.count)]


def goes_round():
    if len(theirs) < 5:
        return "R"
    return theirs[-5]


def player(prev_play):
    global guesses
    if prev_play == "":
        mine.append(random.choice("RPS"))
        return mine[-1]

    theirs.append(prev_play)
    for i in range(len(guesses)):
        scores[i] = scores[i] * FADE
        if guesses[i] == prev_play:
            scores[i] += 1

    guesses = [repeats(), beats_my_last(), beats_my_favourite(), goes_round()]
    best = scores.index(max(scores))
    play = BEATS[guesses[best]]
    mine.append(play)
    return play
"""

TRANSITIONS = """
# A table of what the opponent played after each pair of plays.
import random

PLAYS = ["R", "P", "S"]
BEATS = {"R": "P", "P": "S", "S": "R"}
table = {a + b: {play: 1 for play in PLAYS} for a in PLAYS for b in PLAYS}
state = {"pair": None, "mine": None}


def learn(pair, play):
    for other in PLAYS:
        table[pair][other] *= 0.95
    table[pair][play] += 1


def predict(pair):
    row = table[pair]
    if max(row.values()) == min(row.values()):
        return random.choice(PLAYS)
    return max(row, key=row.get)


def player(prev_play):
    if prev_play == "":
        play = random.choice(PLAYS)
    else:
        if state["pair"] is not None:
            learn(state["pair"], prev_play)
        state["pair"] = state["mine"] + prev_play
        play = BEATS[predict(state["pair"])]
        if random.random() < NUMBER / 200:
            play = random.choice(PLAYS)
    state["mine"] = play
    return play
"""

COUNTS = """
import random

strategy_name = "Beat their favourite"
WINDOW = 20 + NUMBER


def beat(throw):
    if throw == "r":
        return "p"
    elif throw == "p":
        return "s"
    else:
        return "r"


def move(my_history, their_history):
    if len(their_history) < 3:
        return random.choice(["r", "p", "s"])
    if their_history[-1] == their_history[-2] == their_history[-3]:
        return beat(their_history[-1])

    recent = their_history[-WINDOW:]
    rocks = recent.count("r")
    papers = recent.count("p")
    scissors = recent.count("s")
    if rocks > papers and rocks > scissors:
        return "p"
    elif papers > rocks and papers > scissors:
        return "s"
    elif scissors > rocks and scissors > papers:
        return "r"
    return random.choice(["r", "p", "s"])
"""

SEARCH = """
import random

strategy_name = "Find the last time this happened"
BEAT = {"r": "p", "p": "s", "s": "r"}


def is_losing(my_history, their_history):
    losses = 0
    for mine, theirs in zip(my_history[-5:], their_history[-5:]):
        if BEAT[mine] == theirs:
            losses = losses + 1
    return losses >= 4


def what_came_next(history):
    for length in range(2 + NUMBER % 4, 0, -1):
        ending = history[-length:]
        place = history.rfind(ending, 0, len(history) - 1)
        if place != -1:
            return history[place + length]
    return None


def move(my_history, their_history):
    if len(their_history) < 6 or is_losing(my_history, their_history):
        return random.choice("rps")
    guess = what_came_next(their_history)
    if guess is None:
        return BEAT[their_history[-1]]
    return BEAT[guess]
"""

_KINDS = {"patterns": PATTERNS, "counts": COUNTS, "experts": EXPERTS, "search": SEARCH, "transitions": TRANSITIONS}
CLASS = {kind: text.replace("{", "{{").replace("}", "}}").replace("NUMBER", "{n}") for kind, text in _KINDS.items()}
"""As templates for `field.sources`."""
