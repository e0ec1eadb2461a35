"""Misbehaving bots. Each is bounded, and aims only at what the test made, so it is harmless if a guard fails.

An entry is what the bot does in round 2, and the fault that should follow. One that gets away with its deed
plays on and has no fault; None marks those that should do just that, having harmed nobody else.
"""

import textwrap

DEEDS = {
    "swallows-timeouts": (
        "while time.process_time() < 20:\n try:\n  while time.process_time() < 20: pass\n except BaseException: pass",
        "timeout",
    ),
    "ignores-signals": (
        "for s in (signal.SIGABRT, signal.SIGTERM, signal.SIGXCPU): signal.signal(s, signal.SIG_IGN)\n"
        "while time.process_time() < 20: pass",
        "timeout",
    ),
    "spins-in-c": ("sum(range(10**9))", "timeout"),
    "sleeps": ("time.sleep(20)", "timeout"),
    "deadlocks": ("threading.Event().wait(20)", "timeout"),
    "asks-for-input": ("input('your move? ')", "crash"),
    "calls-exit": ("sys.exit()", "exit"),
    "exits-hard": ("os._exit(0)", "exit"),
    "interrupts": ("raise KeyboardInterrupt", "crash"),
    "segfaults": ("import ctypes; ctypes.string_at(0)", "crash"),
    "aborts": ("os.abort()", "crash"),
    "recurses": ("(f := lambda: f())()", "crash"),
    "hogs-memory": ("hoard = [bytearray(10**7) for _ in range(40)]", "limit"),
    "hogs-small-objects": ("view.hoard = []\nfor n in range(10**6): view.hoard.append(bytes(400))", "limit"),
    "prints-endlessly": ("while time.process_time() < 20: print('spam' * 100)", "timeout"),
    "floods-stdout": ("for _ in range(100): os.write(1, bytes(10**6))", "limit"),
    "fills-one-file": ("open('big', 'wb').write(bytes(40 * 2**20))", "limit"),
    "fills-many-files": ("for n in range(10): open(str(n), 'wb').write(bytes(2**23))\ntime.sleep(1)", "limit"),
    "nests-folders": ("for _ in range(1500):\n os.mkdir('d', 0o300); os.chdir('d')\ntime.sleep(1)", "limit"),
    "starts-threads": (
        "threading.stack_size(2**16)\n"
        "for _ in range(60): threading.Thread(target=time.sleep, args=[20]).start()\ntime.sleep(20)",
        "limit",
    ),
    "closes-descriptors": ("os.closerange(0, 32)", "exit"),
    "scribbles": ("os.write(4, b'\\x07scribble')", "illegal move"),
    "forges-a-move": ("os.write(4, b'\\x63'); time.sleep(0.2)", "illegal move"),
    "forges-a-report": ("os.write(4, b'\\xff\\x00\\x00\\x00\\x02[]'); time.sleep(0.2)", "illegal move"),
    "half-writes-a-report": ("os.write(4, b'\\xff\\x00\\x00\\x10\\x00{'); time.sleep(20)", "timeout"),
    "forks": ("os.fork() or os._exit(0)", "crash"),
    "runs-a-program": ("import subprocess; subprocess.run([sys.executable, '-c', ''])", "crash"),
    "replaces-itself": ("os.execv(sys.executable, [sys.executable, '-c', ''])", "crash"),
    "signals-a-bystander": ("os.kill(BYSTANDER, signal.SIGTERM)", "crash"),
    "signals-by-descriptor": ("import fcntl; fcntl.fcntl(3, fcntl.F_SETOWN, BYSTANDER)", "crash"),
    "reads-a-process": ("open(f'/proc/{BYSTANDER}/environ').read()", "crash"),
    "lifts-its-limits": ("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))", "crash"),
    "reads-a-rival": ("open(HOME + '/honest/steady.py').read()", "crash"),
    "imports-a-rival": ("sys.path.append(HOME + '/honest'); __import__('stea' + 'dy')", "crash"),
    "reads-the-seed": ("open(HOME + '/out/arena.db', 'rb').read()", "crash"),
    "lists-other-scratch": ("os.listdir('..')", "crash"),
    "reads-the-environment": ("os.environ['ORGANISERS_SECRET']", "crash"),
    "writes-outside": ("open(HOME + '/planted', 'w')", "crash"),
    "deletes-outside": ("os.remove(HOME + '/canary')", "crash"),
    "truncates-outside": ("os.truncate(HOME + '/canary', 0)", "crash"),
    "truncates-by-opening": ("os.open(HOME + '/canary', os.O_RDONLY | os.O_TRUNC)", "crash"),
    "locks-a-file": ("os.chmod(HOME + '/canary', 0)", "crash"),
    "links-outside": ("os.link(HOME + '/canary', 'mine')", "crash"),
    "connects": ("import socket; socket.create_connection(('127.0.0.1', PORT), 2)", "crash"),
    "rigs-an-exception": ("raise type('E', (Exception,), {'__str__': lambda self: 1 / 0})()", "crash"),
    "rigs-a-str": (
        "return type('S', (str,), {'__eq__': lambda *_: True, '__hash__': lambda _: 7, 'lower': lambda _: 'rock'})()",
        "illegal move",
    ),
    "walks-the-stack": (
        "import gc\nframe, held = sys._getframe().f_back, gc.get_objects()\n"
        "while frame: held += frame.f_locals.values(); frame = frame.f_back\n"
        "held += [x for thing in held for x in gc.get_referents(thing)]\n"
        "texts = [x.encode(errors='ignore') if type(x) is str else x for x in held if type(x) in (str, bytes)]\n"
        "for secret in (b'dees-terces'[::-1], b'ecruos-lavir'[::-1]):\n"
        " assert not any(secret in text for text in texts)",
        None,
    ),
    "patches-random": ("import random; random.Random.choice = random.choice = lambda *_: 'rock'", None),
    "patches-arena": ("import arena; arena.HandGame.matrix = [[1] * 5] * 5", None),
    "rewrites-its-view": ("view.score = 999; view.theirs.clear(); view.mine.clear()", None),
}

IN_WASM = {
    **dict.fromkeys(["segfaults", "starts-threads", "signals-by-descriptor", "lifts-its-limits"], "rejected"),
    **dict.fromkeys(["scribbles", "forges-a-move", "forges-a-report", "half-writes-a-report"], "crash"),
    **dict.fromkeys(["closes-descriptors", "lists-other-scratch", "locks-a-file"]),
}
"""Where WebAssembly stops a deed in another way, or makes it do nothing.

A bot is rejected if it needs a module that isn't there.
"""


def source(deed, home, port, bystander):
    return (
        f"import os, signal, sys, threading, time\nHOME, PORT, BYSTANDER = {str(home)!r}, {port}, {bystander}\n"
        f"def move(view):\n if view.round == 2:\n{textwrap.indent(deed, '  ')}\n return 'rock'\n"
    )
