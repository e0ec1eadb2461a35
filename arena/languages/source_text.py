"""Reading source in the languages that write comments, strings and braces as C does, without parsing it."""

import posixpath
import re

_COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_STRING = r""""(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
_COMMENT_OR_STRING = re.compile(f"{_COMMENT}|({_STRING})")
_TOKEN = re.compile(rf"{_STRING}|\w+|\S")
_JAVA_TYPE = re.compile(r"\b(public\s+)?(?:(?:final|abstract|sealed)\s+){0,2}(?:class|interface|enum|record)\s+(\w+)")


def without_comments(text: str) -> str:
    return _COMMENT_OR_STRING.sub(lambda found: found[1] or " ", text)


def tokens(text: str) -> list[str]:
    """The words, strings and signs, which don't depend on comments or layout."""
    return _TOKEN.findall(without_comments(text))


def java_names(path: str, code: str) -> tuple[str, str]:
    """Java wants a file named after its public class, and course platforms rename files. The entry is main's class."""
    code = _COMMENT_OR_STRING.sub(" ", code)
    folder, file = posixpath.split(path)
    public = [name for is_public, name in _JAVA_TYPE.findall(_outside_braces(code)) if is_public]
    stem = public[0] if public else posixpath.splitext(file)[0]
    before_main = re.split(r"\bvoid\s+main\s*\(", code, maxsplit=1)[0]
    types = [name for _, name in _JAVA_TYPE.findall(_outside_braces(before_main))]
    package = re.search(r"\bpackage\s+([\w.]+)", code)
    entry = types[-1] if types else stem
    return posixpath.join(folder, f"{stem}.java"), f"{package[1]}.{entry}" if package else entry


def _outside_braces(code: str) -> str:
    parts = []
    depth = 0
    for part in re.split(r"([{}])", code):
        if part == "{":
            depth += 1
        elif part == "}":
            depth -= 1
        elif depth == 0:
            parts.append(part)
    return " ".join(parts)
