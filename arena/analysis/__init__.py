"""DataFrames derived from a results folder."""

from arena.analysis.results import Results, read

__all__ = ["Results", "read"]
