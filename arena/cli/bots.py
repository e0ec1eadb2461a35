"""`arena bots`."""

import ast


def bots() -> None:
    """List the house bots and those of installed plugins."""
    from arena import plugins
    from arena.entrants import plugin_bots
    from arena.entrants.file_trees import Unreadable
    from arena.report.terminal import say, table, warn

    found = plugins.discover()
    for warning in found.warnings:
        warn(f"{warning.text}")
    rows = []
    for name, bot in found.bots.items():
        try:
            program = plugin_bots.freeze(bot.target)
        except Unreadable as error:
            warn(f'bot "{name}" of plugin "{bot.plugin}" can\'t play: {error}')
            continue
        names, needs = {"move": "hand", "choose": "Penney"}, plugin_bots.traits_needed(program)
        plays = [f"{needs.get(f, '')} {names[f]}".strip() for f in plugin_bots.functions_of(program)]
        about = (ast.get_docstring(ast.parse(program.source)) or "").partition("\n")[0]
        rows.append([name, bot.plugin, ", ".join(plays or ["hand"]), about])
    table(["bot", "from", "games", "strategy"], rows, words=range(4))
    if found.games:
        say(f"Games from plugins: {', '.join(found.games)}")
