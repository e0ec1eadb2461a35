"""The WebAssembly back end: CPython with no network or processes, one folder, and a count of instructions as clock."""
