"""Each surface-N.txt lists what a release offered. The files are never edited."""

from pathlib import Path

from public_surface import surface


def test_nothing_that_was_released_has_been_removed():
    released = {line for path in Path(__file__).parent.glob("surface-*.txt") for line in path.read_text().splitlines()}
    assert len(released) > 1100
    assert sorted(released - set(surface())) == []
