"""`make cluster`: the chaos run's tournaments and checks, on a cluster that loses one node after another."""

import argparse
import math
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from seabattle_service.logs import set_up_logs
from seabattle_stack.conda import fetch
from tests.chaos import checks, public_log
from tests.chaos.battle import Battle
from tests.cluster import faults
from tests.cluster.network import leave_the_machines_network
from tests.cluster.servers import BrokerNode, Cluster, DatabaseNode
from tests.support.programs import provide_toolchains
from tests.support.servers import chosen_programs
from tests.support.services import running_arena
from tests.support.waiting import until

EXPOSED_BY = {"replication": ["part_the_primary_from_its_standby"], "nodes": ["unplug_a_bots_node"]}
TOO_FEW = "on too few nodes"

parser = argparse.ArgumentParser(prog="python -m tests.cluster", description=__doc__)
parser.add_argument("--only", nargs="+", choices=faults.FAULTS)
parser.add_argument(
    "--break", dest="broken", choices=EXPOSED_BY, help="take a safeguard out, so that the run fails"
)
parser.add_argument("--keep", type=Path, help="a new folder in which to leave the logs and the data")
options = parser.parse_args()
if sys.platform != "linux" or os.geteuid() or not shutil.which("ip"):
    sys.exit("A cluster's hosts are network namespaces, so this needs Linux, root and iproute2's `ip`.")
provide_toolchains("bwrap")  # All that may need the network comes first.
for kind in (BrokerNode, DatabaseNode):
    if chosen_programs() == "conda" or not kind._find_on_machine(kind.__new__(kind)):
        fetch(kind.conda_package, kind.conda_series)
leave_the_machines_network()
set_up_logs(None)
DatabaseNode.is_synchronous = options.broken != "replication"


class ClusterBattle(Battle):
    victims = ()

    def __init__(self, *args):
        super().__init__(*args)
        self.problems = []

    @property
    def database(self):
        return self.stack.primary.settings


def grow(cluster, cli):
    """From the one node on which the queues were made. Yields what does not hold."""
    cluster.start_the_other_brokers()
    if TOO_FEW not in cli.run("db", "upgrade").stderr:
        yield "db upgrade did not warn of queues on one node"
    for node in cluster.brokers[1:]:
        node.take_its_share()
    until(lambda: faults.is_whole(cluster), 180)
    if TOO_FEW in cli.run("db", "upgrade").stderr:
        yield "db upgrade warned of queues that are on every node"


def lose_each(battle):
    """False if play has stopped for good."""
    for name in options.only or EXPOSED_BY.get(options.broken, faults.FAULTS):
        until(lambda: faults.is_whole(battle.stack), 180)
        battle.await_services()
        battle.await_progress()
        print(time.strftime("%H:%M:%S"), name.replace("_", " "), end=": ", flush=True)
        change, play = faults.FAULTS[name](battle)
        print(f"{change:.1f} s until any new leader, and {play:.1f} s more until play", flush=True)
        if play > faults.MOST_SECONDS:
            battle.problems.append(f"after {name}, play did not go on within {faults.MOST_SECONDS} s")
        if play == math.inf:
            return False
    until(lambda: faults.is_whole(battle.stack), 180)
    battle.await_services()
    return True


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
    folder = options.keep or Path(scratch)
    (cluster := Cluster(folder)).start()
    with running_arena(cluster.env(), folder, ()) as arena:
        problems = list(grow(cluster, arena.cli))
        (battle := ClusterBattle(cluster, arena, "nodes" if options.broken == "nodes" else None)).begin()
        with public_log.checkpoints_seen(battle) as checkpoints:
            if lose_each(battle):
                battle.problems += checks.run(battle, checkpoints)
        problems += battle.problems
    for node in (*cluster.brokers, *cluster.databases):
        node.kill()
print(*(f"FAILED: {problem}" for problem in problems), "" if problems else "Every check holds.", sep="\n")
sys.exit(1 if problems else 0)
