"""The pages and the JSON API. Routes only translate: what may be done is decided in `arena.league`."""
