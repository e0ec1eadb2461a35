from aid import pick


def move(view):
    return pick(view)
