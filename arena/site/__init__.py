"""A season as a folder of pages that needs no server, and is safe to publish."""
