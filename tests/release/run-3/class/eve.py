def move(view)
