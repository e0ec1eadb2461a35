"""Starting bots' processes and confining them: the interface, and a back end for each way of doing it."""
