"""`make soak`: tournaments and spectators without a break, while each service's memory is watched."""

import argparse
import sys
import tempfile
import threading
import time
from pathlib import Path
from statistics import median

import psutil

from seabattle_engine import VARIANTS
from tests.support.servers import private_stack
from tests.support.services import SERVICES, running_arena

_ALLOWED_GROWTH = 1.05


def watch(arena, over):
    while not over.wait(0.2):
        for game in arena.json("/api/games", live=True, limit=2)["games"]:
            stream = arena.events(f"/api/games/{game['id']}/stream")
            next(stream)
            stream.close()
            for path in (f"games/{game['id']}", f"tournaments/{game['tournament']}", "bots", "ratings"):
                arena.json(f"/api/{path}")


def sample(arena, over, samples):
    while not over.wait(2):
        samples.append(
            {name: psutil.Process(arena.processes[name].pid).memory_info().rss / 1e6 for name in SERVICES}
        )


def soak(arena, seconds):
    cli, (name, url) = arena.cli, arena.register()
    cli.spawn("bot", "run", "hunter", "--url", url, "--capacity", 32)
    cup = cli.write(
        "soak.toml", f'rules = {list(VARIANTS)}\ngames = 8\nbots = ["@{name}", "hunter", "random"]'
    )
    over, samples, reports = threading.Event(), [], []
    threads = [
        threading.Thread(target=job, args=(arena, over, *rest)) for job, *rest in ([watch], [sample, samples])
    ]
    for thread in threads:
        thread.start()
    try:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            reports.append(cli.json("tournament", "run", cup))
        assert all(thread.is_alive() for thread in threads)
    finally:
        over.set()
    games, moves = (sum(report[key] for report in reports) for key in ("games", "moves"))
    print(f"{len(reports)} tournaments, {games:,} games, {moves:,} moves. Median MB in each quarter:")
    size, flat = len(samples) // 4, True
    for service in SERVICES:
        quarters = [median(row[service] for row in samples[n * size : (n + 1) * size]) for n in range(4)]
        print(f"  {service:<9}", *(f"{megabytes:6.1f}" for megabytes in quarters))
        flat &= quarters[3] <= quarters[1] * _ALLOWED_GROWTH  # The first quarter fills the caches.
    return flat


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.chaos.soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    minutes = parser.parse_args().minutes
    with (
        tempfile.TemporaryDirectory() as folder,
        private_stack(Path(folder) / "stack") as stack,
        running_arena(stack.env(), Path(folder)) as running,
    ):
        sys.exit(0 if soak(running, minutes * 60) else "FAILED: memory grew")
