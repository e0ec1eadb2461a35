from collections import Counter


def move(view):
    if view.round < 20:
        return view.rng.choice(view.gestures)
    ((commonest, _),) = Counter(view.theirs[:60]).most_common(1)
    return view.rng.choice(view.counters(commonest))
