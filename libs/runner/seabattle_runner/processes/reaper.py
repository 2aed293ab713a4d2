"""A small process that outlives its parent just long enough to end the parent's bots.

It reads `+GROUP` and `-GROUP` lines. When its input ends, even by `kill -9` of the parent, it kills the
groups that are left, and any process that left its group but still has the run's mark in its environment.
"""

import os
import signal
import sys
from contextlib import suppress

MARK = "SEABATTLE_RUN_MARK"


def reap(mark: str) -> None:
    import psutil

    groups: set[int] = set()
    for line in sys.stdin:
        (groups.add if line[0] == "+" else groups.discard)(int(line[1:]))
    for group in groups:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.environ().get(MARK) == mark:
                process.kill()


if __name__ == "__main__":
    reap(sys.argv[1])
