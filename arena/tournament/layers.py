"""The places where a setting may be given, and which of them decides it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.tournament.settings import EventSettings


@dataclass(frozen=True)
class Layer:
    """Settings from one place, whose paths are relative to `base`."""

    settings: EventSettings
    base: Path
    is_file: bool = False


class Layers:
    """The flags, then an event's own settings, then the tournament's: the first to set a key decides it."""

    def __init__(self, *layers: Layer) -> None:
        self.layers = layers

    @property
    def own(self) -> Layer:
        """The event's own settings, where all three layers are present."""
        return self.layers[1]

    def setter(self, *keys: str) -> Layer | None:
        """The first layer that sets any of the keys."""
        for layer in self.layers:
            if any(getattr(layer.settings, key, None) is not None for key in keys):
                return layer
        return None

    def get(self, key: str, default: Any = None) -> Any:
        layer = self.setter(key)
        return getattr(layer.settings, key) if layer else default

    def down_to(self, weakest: Layer | None) -> "Layers":
        """That layer and the stronger ones. With None, all of them."""
        if weakest is None:
            return self
        return Layers(*self.layers[: self.layers.index(weakest) + 1])
