"""Where the referee's child processes begin: as a template to fork from, or as a single seat."""

import os
import sys


def main(role: str, folder: str, *libraries: str) -> None:
    """A template takes orders on standard input. A seat moves its pipes off the standard streams first."""
    if role == "template":
        from arena.sandbox.linux import template

        template.run(folder, libraries)
        return
    from arena.sandbox import limits, scratch
    from arena.sandbox.linux import confinement, syscalls
    from arena.seat.serve import serve

    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(0, os.O_BINARY)
        msvcrt.setmode(1, os.O_BINARY)
    requests, replies = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    if sys.platform == "linux":
        syscalls.die_with_parent()
    else:
        from arena.sandbox.process import exit_with_parent

        exit_with_parent(os.getppid(), lambda: scratch.remove(folder))
    if role == "confined":
        serve(requests, replies, folder, confinement.confine)
    serve(requests, replies, folder, lambda folder, package, allowed: limits.limit_resources(allowed))


if __name__ == "__main__":
    main(*sys.argv[1:])
