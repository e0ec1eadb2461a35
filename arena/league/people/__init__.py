"""Who is in a league: its students, their IDs and links, and the roster that they come from."""
