"""The running server: its sockets, and the background processes that do its slow work."""
