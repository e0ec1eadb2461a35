"""A tournament's two seeds: one for its own matches, which may be shown, and one for marks, which never is."""

import hashlib
import secrets
from dataclasses import dataclass

from arena.tournament.settings_files import TournamentFile

PUBLIC_SEED = "check"
"""Behind every match whose moves, prints or errors a student sees when their bot is checked or marked."""


@dataclass(frozen=True)
class Seeds:
    shown: str
    marking: str


def new_seed() -> str:
    return secrets.token_hex(16)


def secret_of(file: TournamentFile) -> str | None:
    """The seed of a file that names a rubric is an assignment's secret, and is used only for marks."""
    return file.settings.seed if file.rubric else None


def seeds_of(given: str | None, file: TournamentFile) -> Seeds:
    """`given` is the seed on the command line. A seed that the user chooses repeats the matches and the marks."""
    if secret := secret_of(file):
        shown = given if given and given != secret else _derived_from(secret)
        return Seeds(shown=shown, marking=secret)
    chosen = given or file.settings.seed
    return Seeds(shown=chosen or new_seed(), marking=chosen or new_seed())


def _derived_from(secret: str) -> str:
    """A hash, so that one file repeats its matches, and the secret can't be worked out from what is shown."""
    return hashlib.blake2b(secret.encode(errors="replace"), person=b"shown seed", digest_size=16).hexdigest()
