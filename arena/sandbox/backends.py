"""Which sandbox this machine uses."""

import sys

from arena.sandbox.interface import Sandbox
from arena.sandbox.linux.backend import LinuxSandbox
from arena.sandbox.process import ProcessSandbox

NativeSandbox: type[Sandbox] = LinuxSandbox if sys.platform == "linux" else ProcessSandbox
