def move(view):
    return view.rng.choice(view.gestures[:2])
