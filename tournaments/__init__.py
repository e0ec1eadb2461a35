"""The ready-made tournament files."""
