"""`arena bots`."""


def bots() -> None:
    """List the house bots and those of installed plugins."""
    from arena import plugins
    from arena.api import installed
    from arena.report.terminal import say, table

    table(["bot", "from", "games", "strategy"], installed.bots().to_numpy().tolist(), words=range(4))
    if games := plugins.discover().games:
        say(f"Games from plugins: {', '.join(games)}")
