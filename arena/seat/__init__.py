"""What runs inside a bot's process: confinement, loading, views and the reading of moves."""
