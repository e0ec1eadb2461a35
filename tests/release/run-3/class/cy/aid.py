import numpy as np


def pick(view):
    return view.gestures[np.random.randint(1, 3)]
