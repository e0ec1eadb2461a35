#!/usr/bin/env bash
# Runs tests/platforms on conda-forge's Windows Python, under Wine. It needs Debian, micromamba and .venv.
set -euo pipefail
cd "$(dirname "$0")/.."
unset PYTHONDONTWRITEBYTECODE
home=$PWD/.platforms/windows
packages=$home/python/Lib/site-packages
export WINEPREFIX=$home/wine WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=d;mscoree=d;mshtml=d"

if ! command -v wine >/dev/null || ! command -v x86_64-w64-mingw32-gcc >/dev/null; then
    scripts/apt_install.sh wine wine64 gcc-mingw-w64-x86-64-win32
fi
mkdir -p "$home"
trap 'wineserver --kill || true' EXIT # only this prefix's

prepare_wine() {
    wine winecfg -v win10 </dev/null >/dev/null 2>&1
    # Wheels built with Rust call ProcessPrng, which Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -x c - -ladvapi32 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" <<'C'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long long size) { return SystemFunction036(to, size); }
C
}
[ -e "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" ] || prepare_wine &
preparing_wine=$!

# Python 3.12 calls two functions that Wine 8 lacks.
[ -e "$home/python/python.exe" ] || micromamba create -qy -p "$home/python" --platform win-64 -c conda-forge python=3.11

wheel=$(scripts/build_wheel.sh "$home")
install() {
    .venv/bin/pip install --quiet --platform win_amd64 --python-version 3.11 --only-binary=:all: --upgrade \
        --root-user-action ignore --target "$packages" "$@"
}
if [ ! "$home/installed" -nt pyproject.toml ]; then
    # pip reads markers for this machine, so what only Windows needs is named here.
    # The tests import a small part of the libraries, so compiling all of them would be wasted.
    install --no-compile "$wheel[web,wasm]" colorama tzdata
    touch "$home/installed"
fi
install --no-deps "$wheel"
wait "$preparing_wine"

run_tests() {
    wine "$home/python/python.exe" -P -m pytest -p no:cacheprovider --confcutdir tests/platforms tests/platforms "$@" </dev/null 2>&1 | cat
}
if [ $# -gt 0 ]; then
    run_tests "$@"
    exit
fi

# Most of the time goes on starting one Python after another, so two halves run at once.
first_half="league or endless_loop"
run_tests -k "$first_half" >"$home/first-half.log" &
running_first_half=$!
status=0
run_tests -k "not ($first_half)" || status=$?
wait "$running_first_half" || status=$?
cat "$home/first-half.log"
exit "$status"
