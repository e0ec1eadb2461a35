"""Making wasmtime load the library that suits this Python."""

import platform
import sysconfig


def report_pythons_own() -> None:
    """Call this before importing wasmtime, in a process of the arena's own.

    wasmtime picks its library by `platform.machine()`. On Windows on Arm that can be "ARM64" in a Python for x64.
    """
    if sysconfig.get_platform() == "win-amd64":
        vars(platform)["machine"] = lambda: "AMD64"
