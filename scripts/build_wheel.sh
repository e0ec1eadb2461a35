#!/usr/bin/env bash
# Builds the project's wheel from a clean copy in the given folder, and prints its path.
set -euo pipefail
rm -rf "$1/source" "$1/wheel"
mkdir -p "$1/source"
cp -r pyproject.toml README.md arena bots docs roshambo tournaments "$1/source"
.venv/bin/pip wheel --quiet --no-deps --no-build-isolation --wheel-dir "$1/wheel" "$1/source" >&2
ls "$1"/wheel/*.whl
