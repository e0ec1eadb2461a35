"""Programs for the tests: each language's starter, with other code in its two functions."""

import re
import shutil

import pytest

from arena.languages import LANGUAGES

ENDING = {name: language.endings[0] for name, language in LANGUAGES.items()}
_MOVE = {
    "c": "    return gestures[rand() % count];",
    "c++": "    return gestures[rng() % gestures.size()];",
    "java": "        return gestures.get(rng.nextInt(gestures.size()));",
    "javascript": "  return gestures[randomBelow(gestures.length)];",
}
_C_HEADERS = "assert.h fcntl.h signal.h pthread.h unistd.h arpa/inet.h sys/mman.h sys/stat.h dirent.h"


def needs(*languages):
    missing = [tool for name in languages for tool in LANGUAGES[name].tools if not shutil.which(tool)]
    return pytest.mark.skipif(bool(missing), reason=f"{', '.join(missing)} is not installed")


def case(language, *values, **options):
    return pytest.param(language, *values, marks=needs(language), **options)


EACH = [case(name) for name in LANGUAGES]


def doing(language, deed, before=""):
    """It does this on one line, before each move. `before` goes above its functions."""
    source = LANGUAGES[language].starter
    assert _MOVE[language] in source
    source = source.replace(_MOVE[language], f"{deed}\n{_MOVE[language]}")
    if language == "java":
        source = source.replace(
            "static String move(List<String> gestures) {",
            "static String move(List<String> gestures) throws Exception {",
        )
        source = source.replace("throws IOException", "throws Exception")
    if language == "c":
        before = "".join(f"#include <{header}>\n" for header in _C_HEADERS.split()) + before
    return re.sub(r"(?m)^(?= *// Return one of the gestures)", lambda _: f"{before}\n", source)


def line_of(text, source):
    (number,) = [number for number, line in enumerate(source.splitlines(), 1) if text in line]
    return number
