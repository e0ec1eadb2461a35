"""Rosters and gradebooks as people save them: the one place that reads them, and that writes a column back."""
