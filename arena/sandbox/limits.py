"""The limits on a seat's memory, files, output and threads, and those that the system can enforce by itself."""

import os
import sys

from arena.records import Limits

MEGABYTE = 1 << 20
SCRATCH_BYTES = 32 * MEGABYTE
SCRATCH_FILES = 500
OUTPUT_BYTES = MEGABYTE
THREADS = 32
OPEN_FILES = 32


def limit_resources(limits: Limits) -> None:
    if sys.platform == "win32":
        return
    import resource

    wanted = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: SCRATCH_BYTES, resource.RLIMIT_NOFILE: OPEN_FILES}
    if sys.platform == "linux":
        sizes = os.open("/proc/self/statm", os.O_RDONLY)
        mapped = int(os.read(sizes, 100).split()[0]) * resource.getpagesize()
        os.close(sizes)
        wanted[resource.RLIMIT_AS] = mapped + limits.memory * MEGABYTE
    else:
        # Linux counts threads against this limit too, and has seccomp for the job.
        wanted[resource.RLIMIT_NPROC] = 0
    for kind, value in wanted.items():
        _, ceiling = resource.getrlimit(kind)
        lowest = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        resource.setrlimit(kind, (lowest, lowest))
