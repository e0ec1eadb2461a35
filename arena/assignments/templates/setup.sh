#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
root=$(dirname "$source")
env=$root/env

has() {
    command -v "$1" > /dev/null
}

# Prints the name of a Python that is new enough, is not a pre-release, and can make an environment.
usable_python() {
    local check='import sys, ensurepip; v = sys.version_info; sys.exit(v < (3, 11) or v.releaselevel != "final")'
    for python in python{{ python }} python3 python3.11; do
        if "$python" -c "$check" 2> /dev/null; then
            echo "$python"
            return
        fi
    done
    return 1
}

# Ubuntu 22.04's own python3.11 is 3.11.0rc1, so uv fetches a released one, to where the user nobody can read it.
make_env_with_uv() {
    if ! python3 -m pip --version && has apt-get; then
        apt-get update
        apt-get install -y python3-pip
    fi
    local tools
    tools=$(mktemp -d)
    python3 -m pip install --target "$tools" uv==0.14.0 &&
        UV_PYTHON_INSTALL_DIR=$root/python "$tools/bin/uv" venv --seed --managed-python --python {{ python }} "$env"
}

if ! usable_python && has dnf; then
    dnf install -y python3.11 || echo "dnf has no Python 3.11, so uv will fetch one."
fi
if python=$(usable_python); then
    "$python" -m venv "$env"
elif ! make_env_with_uv; then
    echo "Python 3.11 or later could not be installed. On Gradescope, choose a newer base image." >&2
    exit 1
fi
"$env/bin/pip" install "$source/{{ wheel }}[wasm]" {{ libraries | safe }}
{% if apt_packages %}

# The compilers and runtimes of the assignment's other languages.
if has apt-get; then
    apt-get update
    apt-get install -y --no-install-recommends {{ apt_packages | safe }}
else
    dnf install -y {{ dnf_packages | safe }}
fi
{% endif %}

# Build the WebAssembly sandbox now, and not for each submission. It is used where the container has no other.
first=$(mktemp -d)/first.py
"$env/bin/arena" new "$first"
"$env/bin/arena" check "$first" --game rps --rounds 10 --sandbox wasm
