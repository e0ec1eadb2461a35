"""Where the referee's child processes begin: as a template to fork from, a single seat, or a WebAssembly host."""

import os
import sys


def main(role: str, folder: str, *more: str) -> None:
    """A template takes orders on standard input. The others move their pipes off the standard streams first."""
    from arena.sandbox import limits, scratch
    from arena.sandbox.linux import confinement, syscalls

    confinements = {
        "confined": confinement.confine,
        "filtered": confinement.confine_without_landlock,
        "plain": lambda folder, job: limits.limit_resources(job),
    }
    if role == "template":
        from arena.sandbox.linux import template

        template.run(folder, confinements[more[0]], more[1:])
        return
    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(0, os.O_BINARY)
        msvcrt.setmode(1, os.O_BINARY)
    requests, replies = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    if sys.platform == "linux" and role != "wasm":
        syscalls.die_with_parent()
    else:
        from arena.sandbox.process import exit_with_parent

        exit_with_parent(os.getppid(), lambda: scratch.remove(folder))
    if role == "wasm":
        from arena.sandbox.wasm import processor

        processor.report_pythons_own()
        from arena.sandbox.wasm import host

        syscalls.keep_niceness()
        host.run(requests, replies, folder, *more)
    else:
        from arena.seat.serve import serve

        serve(requests, replies, folder, confinements[role])


if __name__ == "__main__":
    main(*sys.argv[1:])
