"""DataFrames derived from a results folder."""
