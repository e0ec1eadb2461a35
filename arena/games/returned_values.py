"""The text in what a bot returns, which may be an enum, a list or a numpy value."""

from enum import Enum


def readings(returned: object) -> list[str]:
    """The plain strings that a value could stand for, likeliest first."""
    if isinstance(returned, Enum):
        return [*readings(returned.name), *readings(returned.value)]
    if isinstance(returned, str):
        # This copies the characters out of a subclass without calling any of its methods.
        return [str.__getitem__(returned, slice(0, 200))]
    if isinstance(returned, list | tuple) and 0 < len(returned) <= 10:
        parts = [[] if isinstance(part, list | tuple) else readings(part) for part in returned]
        return [" ".join(part[0] for part in parts)] if all(parts) else []
    if type(returned).__module__ == "numpy" and hasattr(returned, "tolist"):
        plain = returned.tolist()
        return readings(plain) if isinstance(plain, str | list) else []
    return []
