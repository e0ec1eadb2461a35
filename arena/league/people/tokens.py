"""The secrets in private links, and the code that a class joins with."""

import hashlib
import hmac
import re
import secrets

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
"""Without those that are misread from the back of a room."""


def new_token() -> str:
    """128 random bits, in letters that survive a shell, a spreadsheet and a mail merge."""
    return "t" + secrets.token_hex(16)


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def form_key(token: str) -> str:
    """What a form must send back beside the cookie. Another site can't read it, or work it out."""
    return hmac.new(token.encode(errors="replace"), b"form", "sha256").hexdigest()


def derived(secret: str, purpose: str) -> str:
    """A token that is the same each time, and that only the holder of the secret can work out."""
    return "t" + hmac.new(secret.encode(errors="replace"), purpose.encode(errors="replace"), "sha256").hexdigest()[:32]


def new_code() -> str:
    return "-".join("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(2))


def same_code(typed: str, code: str) -> bool:
    """Letter case, spaces and dashes don't matter."""
    typed, code = (re.sub(r"[\W_]", "", text.upper()) for text in (typed, code))
    return same(typed, code)


def same(one: str, other: str) -> bool:
    """Compare secrets in a time that doesn't show how much of a guess was right."""
    return hmac.compare_digest(hashed(one), hashed(other))


def read_link(text: str) -> tuple[str, str] | None:
    """The server's address and the token, from the address of any of a student's pages, however it was copied."""
    link = re.fullmatch(r"""[<"']?(https?://[^/\s]+)/s/(\w+)([/?#]\S*|[>"'.]*)""", text.strip(), re.ASCII)
    return (link[1], link[2]) if link else None
