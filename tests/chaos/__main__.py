"""`make chaos`: a tournament on private servers while everything around it fails."""

import argparse
import secrets
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from seabattle_service.logs import set_up_logs
from tests.chaos import checks, drills, faults, public_log
from tests.chaos.battle import battle_in
from tests.chaos.neighbour import careless_neighbour
from tests.chaos.readers import readers_beside
from tests.chaos.sabotage import EXPOSED_BY

parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
parser.add_argument("--faults", type=int, default=30)
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
parser.add_argument(
    "--break", dest="broken", choices=EXPOSED_BY, help="break the referee, so that the run fails"
)
parser.add_argument("--keep", type=Path, help="a new folder in which to leave the logs and the data")
options = parser.parse_args()
set_up_logs(None)  # The drills use the bus in this process, whose libraries log each failure at length.
print(f"seed {options.seed}", flush=True)

began = time.monotonic()
folder = options.keep or Path(tempfile.mkdtemp())
print(f"the logs are in {folder}, and stay there if the run fails", flush=True)
with battle_in(folder, options.broken) as battle, public_log.checkpoints_seen(battle) as checkpoints:
    problems = [] if options.broken else list(drills.run(battle))
    with careless_neighbour(battle) as habits, readers_beside(battle) as misread:
        done = faults.rain(battle, options.faults, options.seed, EXPOSED_BY.get(options.broken))
    cut_offs = sum(battle.arena.log(f"referee{number}").count("bot_cut_off") for number in (1, 2))
    print(f"the careless neighbour misbehaved {len(habits)} times, and was cut off {cut_offs} times")
    problems += [*misread, *checks.run(battle, checkpoints)]
print(f"{len(done)} faults in {time.monotonic() - began:.0f} s:")
for name, times in sorted(Counter(done).items()):
    print(f"  {times:>4}  {name}")
print(*(f"FAILED: {problem}" for problem in problems), "" if problems else "Every check holds.", sep="\n")
if not (problems or options.keep):
    shutil.rmtree(folder)
sys.exit(1 if problems else 0)
