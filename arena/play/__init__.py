"""Matches that people play: the rules of a table, the terminal, and the TCP server."""
