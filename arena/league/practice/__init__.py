"""The practice table: the running standings of an open night's entries, which count for nothing."""
