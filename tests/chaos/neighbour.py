"""A careless account, which goes through all its habits for as long as the faults last."""

import json
import subprocess
import sys
import threading
from contextlib import contextmanager
from itertools import cycle

from benchmarks.careless import HABITS
from tests.support.cli import ROOT

_BUSIEST = "SELECT partition FROM partitions WHERE partition >= 0 ORDER BY position DESC LIMIT 1"


@contextmanager
def careless_neighbour(battle):
    """Gives the list of the habits that it has been through."""
    over, done = threading.Event(), []

    def misbehave():
        for habit in cycle(HABITS):
            if over.wait(3):
                return
            # It may have been cut off, and the reset fails while a server is down.
            reset = battle.cli.spawn("bot", "reset", "careless", "--json", log="careless.log")
            if (said := reset.communicate()[0]) and (partition := battle.query(_BUSIEST)) is not None:
                where = [f"p{partition}", *battle.tournaments.values()]
                command = [
                    sys.executable,
                    "-m",
                    "benchmarks.careless",
                    json.loads(said)["url"],
                    habit,
                    *where,
                ]
                subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
                done.append(habit)

    thread = threading.Thread(target=misbehave)
    thread.start()
    try:
        yield done
        assert thread.is_alive()
    finally:
        over.set()
        thread.join()
