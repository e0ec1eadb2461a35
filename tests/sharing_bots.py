"""Bots whose copies would affect one another by accident, if they simply ran in one process.

Each is its files, and the start of the reason why it must play alone; or nothing, if the arena can keep it apart.
"""


def bot(top, number, why="", **files):
    """`number` is an expression that picks the gesture."""
    main = f"{top}\ndef move(view):\n    return view.gestures[int({number}) % len(view.gestures)]\n"
    return {"bot.py": main} | {name.replace("__", "/") + ".py": t for name, t in files.items()}, why


COUNTER = "calls = 0\ndef tick():\n    global calls\n    calls += 1\n    return calls\n"
KEPT_APART = {
    "alias": bot("from random import Random as RNG\nr = RNG()", "r.random() * 5"),
    "late-generator": bot("import random", "random.Random().random() * 5"),
    "reseeds": bot("import random", "random.seed() or random.random() * 5"),
    "system-random": bot("import random\nr = random.SystemRandom()", "r.random() * 5"),
    "secrets": bot("import secrets", "secrets.randbelow(5)"),
    "urandom": bot("from os import urandom", "urandom(1)[0]"),
    "uuid": bot("import uuid", "uuid.uuid4().int"),
    "by-importlib": bot("import importlib\nr = importlib.import_module('random')", "r.randrange(5)"),
    "in-a-library": bot("import statistics", "abs(statistics.NormalDist(9, 3).samples(1)[0])"),
    "numpy-global": bot("import numpy as np", "np.random.randint(5)"),
    "numpy-from": bot("from numpy.random import randn", "abs(randn()) * 9"),
    "numpy-seeded": bot("import numpy as np\nnp.random.seed(42)", "np.random.choice(5)"),
    "numpy-generator": bot("import numpy as np\nrng = np.random.default_rng()", "rng.integers(5)"),
    "pandas-sample": bot("import pandas as pd\ns = pd.Series(range(5))", "s.sample().iloc[0]"),
    "helper-random": bot("import aid", "aid.pick()", aid="import random\ndef pick(): return random.randrange(5)"),
    "helper-reseeds": bot("import aid", "aid.random()*5", aid="from random import *\nseed()"),
    "helper-globals": bot("from aid import tick", "tick()", aid=COUNTER),
    "helper-package": bot("from lib.aid import tick", "tick()", lib__aid=COUNTER),
    "helper-late": bot("def tick():\n    import aid\n    return aid.tick()", "tick()", aid=COUNTER),
    "helper-plays": ({"bot.py": "from aid import move", "aid.py": bot(COUNTER, "tick()")[0]["bot.py"]}, ""),
    "held-by-class": bot("import aid", "aid.A().pick(range(5))", aid="import random\nclass A: pick = random.choice"),
}  # fmt: skip
ALONE = {
    "class-attribute": bot(
        "from collections import Counter\nTally = Counter\nTally.seen = []",
        "Tally.seen.append(1) or len(Tally.seen)", "changes collections.Counter.seen",
    ),
    "module-attribute": bot(
        "import math\ndef tick():\n    math.calls = getattr(math, 'calls', 0) + 1\n    return math.calls",
        "tick()", "changes math.calls",
    ),
    "set-on-loading": bot("import math, random\nmath.pick = random.randrange(5)", "math.pick", "changes math.pick"),
    "built-in": bot("import builtins as b\nb.log = []", "b.log.append(1) or len(b.log)", "changes builtins.log"),
    "environment": bot(
        "import os\ndef tick():\n    os.environ['N'] = os.environ.get('N', '') + 'x'\n    return len(os.environ['N'])",
        "tick()", "changes os.environ",
    ),
    "view-class": bot(
        "def tick(kind):\n    kind.calls = getattr(kind, 'calls', 0) + 1\n    return kind.calls",
        "tick(type(view))", "changes view.calls",
    ),
    "file": bot(
        "def tick():\n    with open('log.txt', 'a') as log:\n        log.write('x')\n        return log.tell()",
        "tick()", "writes files",
    ),
    "thread": bot(
        "import threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()",
        "threading.active_count()", "keeps a thread",
    ),
    "scipy-generator": bot("from scipy.stats import randint", "randint.rvs(0, 5) if view.round < 9 else 0", "draws"),
    "c-generator": bot("import ctypes\nc = ctypes.CDLL(None)", "c.rand()", "uses ctypes"),
    "decimal-context": bot(
        "import decimal\ndef tick():\n    decimal.getcontext().prec += 1\n    return decimal.getcontext().prec",
        "tick()", "moved differently beside other copies, from round 0",
    ),
    "logger": bot(
        "import logging\nlog = logging.getLogger('bot')\nlog.addHandler(logging.NullHandler())",
        "len(log.handlers)", "moved differently",
    ),
}  # fmt: skip
UNSEEN_IN_THE_TRIAL = {
    "late-attribute": bot(
        "import math\nsame = math\nsame.log_ = []", "view.round > 250 and (math.log_.append(1) or len(math.log_))",
    ),
    "late-file": bot(
        "def tick():\n    with open('log.txt', 'a') as log:\n        log.write('x')\n        return log.tell()",
        "view.round > 250 and tick()",
    ),
}  # fmt: skip
