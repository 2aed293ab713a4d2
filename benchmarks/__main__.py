"""`python -m benchmarks [NAME…]` runs those named, or all, on one private stack."""

import os
import shutil
import sys

from benchmarks import (
    admiral_speed,
    closing_round,
    director,
    draft_runs,
    envs,
    gateway,
    grading,
    hand_ins,
    idle,
    ladder,
    ladder_rate,
    lists,
    measuring,
    neighbours,
    packed_readers,
    programs,
    public_log,
    release,
    room,
    scale,
    similar,
    slow_bots,
    spectators,
    speed,
    waits,
)
from benchmarks.rig import private_rig
from seabattle_stack.conda import fetch

# `lists` wants the games that `director` leaves.
BENCHMARKS = {
    "speed": speed.run,
    "programs": programs.run,
    "measuring": measuring.run,
    "admiral": admiral_speed.run,
    "envs": envs.run,
    "release": release.run,
    "starter": release.run_starters,
    "waits": waits.run,
    "spectators": spectators.run,
    "neighbours": neighbours.run,
    "gateway": gateway.run,
    "hand-ins": hand_ins.run,
    "run": draft_runs.run,
    "idle": idle.run,
    "ladder": ladder.run,
    "ladder-rate": ladder_rate.run,
    "closing-round": closing_round.run,
    "slow-bots": slow_bots.run,
    "grading": grading.run,
    "similar": similar.run,
    "public-log": public_log.run,
    "room": room.sizes,
    "packing": room.cost,
    "packed-readers": packed_readers.beside_rows,
    "million": packed_readers.with_a_million,
    "scale": scale.run,
    "director": director.run,
    "lists": lists.run,
}
# What `table` stands for: those in the table of docs/performance.md.
TABLE = {"speed", "measuring", "admiral", "starter", "waits", "idle", "ladder-rate"}

wanted = {name for given in sys.argv[1:] for name in (TABLE if given == "table" else [given])}
if unknown := wanted - BENCHMARKS.keys():
    sys.exit(f"There is no benchmark {min(unknown)}; choose from table, {', '.join(BENCHMARKS)}.")
if sys.platform == "linux" and not shutil.which("bwrap"):  # The stack's worker looks for it as it starts.
    os.environ["PATH"] += os.pathsep + str(fetch("bubblewrap") / "bin")
print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}")
with private_rig() as rig:
    for name, run in BENCHMARKS.items():
        if name in wanted or not wanted:
            print(f"\n{name}", flush=True)
            run(rig)
