"""How a night is marked, and what the organiser has entered for each student."""
