"""The languages other than Python that a bot may be written in. Such a bot reads and writes the protocol's lines."""

from arena.languages.table import (
    COMMAND,
    ENDINGS,
    LANGUAGES,
    Language,
    in_words,
    language_called,
    language_of,
    source_files,
    why_its_language_is_refused,
)

__all__ = [
    "COMMAND",
    "ENDINGS",
    "LANGUAGES",
    "Language",
    "in_words",
    "language_called",
    "language_of",
    "source_files",
    "why_its_language_is_refused",
]
