"""From results to grades: the rubric, the matches against house bots that it rests on, and where the marks go."""
