"""`arena bots`."""

import ast


def bots() -> None:
    """List the house bots and those of installed plugins."""
    from arena import plugins
    from arena.entrants import installed
    from arena.entrants.trees import Unreadable
    from arena.formats.outline import Outline
    from arena.report.terminal import say, table

    found = plugins.discover()
    for warning in found.warnings:
        say(f"Warning: {warning.text}", "yellow", errors=True)
    rows = []
    for name, bot in found.bots.items():
        try:
            program = installed.freeze(bot.target)
        except Unreadable as error:
            say(f'Warning: bot "{name}" of plugin "{bot.plugin}" can\'t play: {error}', "yellow", errors=True)
            continue
        outline = Outline(program.source.decode())
        defined = outline.methods(program.entry) or outline.bound
        plays = [games for function, games in (("move", "hand"), ("choose", "Penney")) if function in defined]
        about = (ast.get_docstring(outline.tree) or "").partition("\n")[0]
        rows.append([name, bot.plugin, ", ".join(plays or ["hand"]), about])
    table(["bot", "from", "games", "strategy"], rows, words=range(4))
    if found.games:
        say(f"Games from plugins: {', '.join(found.games)}")
