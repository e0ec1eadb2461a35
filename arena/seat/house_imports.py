"""Making every import of a house bot fail in this process, however the module's name was put together."""

import sys

_HOUSE_PACKAGES = ("arena_house", "arena_roshambo")


class HouseImportRefused(ImportError):
    pass


class _Refuser:
    """Python asks this before it looks for any module that isn't loaded yet."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if _is_house(name):
            raise HouseImportRefused(f"imports a house bot ({name}), which is not allowed here; submit your own code")


def refuse_house_imports() -> None:
    for name in list(filter(_is_house, sys.modules)):
        del sys.modules[name]
    sys.meta_path.insert(0, _Refuser())


def _is_house(module: str) -> bool:
    return module.partition(".")[0] in _HOUSE_PACKAGES
