"""Settings, schedules and the parallel run."""
