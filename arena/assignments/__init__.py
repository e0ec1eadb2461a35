"""What a class is given: the starter, the handout and the lessons; and the autograder for Gradescope."""
