"""Finding bots in plugins, files and archives, and freezing their source. No bot's code runs here."""
