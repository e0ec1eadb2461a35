"""Exact odds and simulation, for `arena odds` and `arena simulate`."""
