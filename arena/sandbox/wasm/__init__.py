"""The WebAssembly back end: CPython with no network or processes, one folder, and a count of instructions as clock."""

CANNOT_LOAD = 3
"""The exit status of a host whose Wasmtime refuses the component."""
