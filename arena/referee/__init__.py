"""Playing one fixture: processes, clocks and faults."""
