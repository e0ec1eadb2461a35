"""The pages on which people play in person."""
