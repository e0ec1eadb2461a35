"""The bot that `arena new` writes, which every student begins from, and its tests."""

from importlib import resources


def text(part: str, filename: str = "my_bot.py") -> str:
    """`part` is "bot" or "test"."""
    return resources.files(__name__).joinpath(f"{part}.txt").read_text().replace("FILE", filename)
