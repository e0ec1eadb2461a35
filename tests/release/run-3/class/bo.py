def move(view):
    if view.round == 150 and view.theirs[-1] == "rock":
        raise ValueError(view.theirs[-5:])
    return view.counters(view.theirs[-1])[0] if view.theirs else "rock"
