"""Removing a person from results folders, and keeping their scores under a neutral name."""

import secrets

WHAT_IT_DOES = (
    "Their name, ID, email, code, prints and tracebacks are removed. Their scores stay under a neutral name, so nobody "
    "else's result changes. This can't be undone."
)
OUT_OF_REACH = (
    "It can't reach copies outside this folder: backups, the files that were handed in, downloaded results, "
    "gradebooks, feedback pages, or what a browser has kept."
)


def new_neutral_name() -> str:
    """It is drawn at random, so that neither it nor its place in a list says who it was."""
    return f"erased-{secrets.token_hex(5)}"
