#!/usr/bin/env bash
# Runs tests/platforms on a Python from conda-forge: the newest, or the version given. It needs micromamba and .venv.
set -euo pipefail
cd "$(dirname "$0")/.."
unset PYTHONDONTWRITEBYTECODE
home=$PWD/.platforms/conda${1:+-$1}

[ -e "$home/python/bin/pip" ] || micromamba create -qy -p "$home/python" -c conda-forge "python${1:+=$1}" pip
python=$home/python/bin/python
wheel=$(scripts/build_wheel.sh "$home")
# The tests import a small part of the libraries, so compiling all of them would be wasted.
"$python" -m pip install --quiet --root-user-action ignore --no-compile "$wheel"
"$python" -m pip install --quiet --root-user-action ignore --force-reinstall --no-deps "$wheel"
"$python" -P -m pytest -p no:cacheprovider --confcutdir tests/platforms tests/platforms -k "not league"
