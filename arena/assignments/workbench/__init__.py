"""The workbench: one page in which a student writes a bot and sees its marks, with nothing installed."""
