#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
env=$source/../env

python=python3
if ! python3 -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))'; then
    apt-get update
    apt-get install -y python3.11 python3.11-venv
    python=python3.11
fi
"$python" -m venv "$env"
"$env/bin/pip" install "$source/{{ wheel }}[wasm]" {{ libraries | safe }}

# Build the WebAssembly sandbox now, and not for each submission. It is used where the container has no other.
first=$(mktemp -d)/first.py
"$env/bin/arena" new "$first"
"$env/bin/arena" check "$first" --game rps --rounds 10 --sandbox wasm
