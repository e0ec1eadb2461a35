"""Settings, the entry check and the parallel run."""
