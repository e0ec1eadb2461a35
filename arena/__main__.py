"""`python -m arena`."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the working folder first on the import path, where a student's random.py would be run.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]

    from arena.cli import main

    main()
