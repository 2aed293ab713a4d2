"""The full path, beside the limit of its stack and beside other libraries."""

import json
import subprocess
from collections import Counter
from importlib.util import find_spec
from random import Random
from statistics import median

import psutil

from seabattle_engine import PRESETS, decide, evolve, new_game, random_command

from . import baselines
from .rig import COMMAND, Report, Rig, rate, repeated, timed
from .table import at_least, at_most, row

_ROUNDS = 3
_LOG_BYTES = "SELECT pg_total_relation_size('events')"
_ECHO = """
import json, sys
for line in sys.stdin:
    if "suggestion" in (prompt := json.loads(line)):
        print(json.dumps(prompt["suggestion"]), flush=True)
"""


def run(rig: Rig) -> None:
    rig.match("random", "hunter", "--games", 256)
    # In turns, and the median of each, so that a slow minute of the machine's spoils no ratio.
    limits, paths, embedded, costs = [], [], [], Counter[str]()
    for _ in range(_ROUNDS):
        limits.append(baselines.moves_a_second(rig.env, games=256, packed=64))
        paths.append(_counted_path(rig, costs))
        embedded.append(rate(rig.full_path(embedded=True)))
    others = {"textbook consumer": baselines.moves_a_second(rig.env, games=256, packed=1)}
    if find_spec("pyspiel") and find_spec("eventsourcing"):
        from . import peers

        others |= {f"eventsourcing, {size} a save": peers.event_sourcing(rig.env, size) for size in (1, 64)}
        others["OpenSpiel"] = peers.open_spiel()
    else:
        print("  The peers are left out: install the extra `bench`.")
    for name, value in others.items():
        row(name, value, "moves/s")
    limit = row("the stack's limit", median(limits), "moves/s", f"{min(limits):,.0f} to {max(limits):,.0f}")
    rates = sorted(map(rate, paths))
    full = row("full path", median(rates), "moves/s", f"{rates[0]:,.0f} to {rates[-1]:,.0f}")
    at_least("full path / limit", full / limit, 0.4)
    at_least("full path / best peer", full / max(others.values()), 1)
    at_least("embedded / full path", row("embedded", median(embedded), "moves/s") / full, 1)
    _print_costs(costs, sum(path["moves"] for path in paths), sum(path["games"] for path in paths))
    _one_game(rig)
    engine = row("engine alone, random play", repeated(_random_game), "moves/s")
    audit = _audit(rig, paths[0])
    if spiel := others.get("OpenSpiel"):
        at_least("engine / OpenSpiel", engine / spiel, 20)
        at_least("audit verify / OpenSpiel", audit / spiel, 10)
    echo = rig.write("echo.py", _ECHO)
    bridged = rig.match(f"a={echo}", f"b={echo}", "--games", 64, "--capacity", 8, embedded=True)
    at_least("bridge, two echoing bots at capacity 8", rate(bridged), 1000, "moves/s")
    at_most("seabattle --help", median(timed(lambda: rig.run("--help")) for _ in range(7)), 0.3, "s")


def _counted_path(rig: Rig, costs: Counter[str]) -> Report:
    def meters() -> dict[str, float]:
        commits = rig.metric("referee", "seabattle_batch_events_count")
        messages = rig.metric("referee", "seabattle_messages_total")
        return rig.cpu_seconds() | {"commits": commits, "messages": messages, "bytes": rig.sql(_LOG_BYTES)}

    before, report = meters(), rig.full_path()
    lag = timed(rig.await_projections)
    costs.update({name: value - before[name] for name, value in meters().items()})
    costs["lag"] = max(costs["lag"], round(lag * 1000))
    return report


def _print_costs(costs: Counter[str], moves: int, games: int) -> None:
    row("projections complete after the command ends, at worst", costs.pop("lag"), "ms")
    row("moves in a message to the referee", moves / costs.pop("messages"))
    row("moves in a commit", moves / costs.pop("commits"))
    row("log bytes for a game, with indexes", costs.pop("bytes") / games)
    for name, seconds in costs.items():
        row(f"CPU for a move: {name}", seconds / moves * 1e6, "µs")


def _one_game(rig: Rig) -> None:
    bare, ours = [], []
    for _ in range(_ROUNDS):
        bare.append(1000 / baselines.moves_a_second(rig.env, games=1, packed=64, seconds=3))
        ours.append(1000 / rate(rig.match("random", "hunter", "--games", 6, "--capacity", 1)))
    trip = row("round trip with no logic", median(bare), "ms")
    at_most("one game alone / round trip", row("one game alone, a move", median(ours), "ms") / trip, 1.3)


def _random_game(random: Random = Random(0)) -> int:  # noqa: B008
    game, moves = new_game(PRESETS["traditional"]), 0
    while not game.outcome:
        seat = 0 if game.wants(0) else 1
        for event in decide(game, seat, random_command(game, seat, random)):
            game = evolve(game, event)
        moves += 1
    return moves


def _audit(rig: Rig, report: Report) -> float:
    """The whole command, start-up included. Its memory is watched on this file and on one a tenth as long."""
    peaks = []
    for played in (rig.match("random", "hunter", "--games", 100), report):
        file = rig.folder / "export.jsonl"
        file.write_bytes(rig.run("audit", "export", played["id"]))
        process, peak = psutil.Popen([COMMAND, "audit", "verify", file], stdout=subprocess.DEVNULL), 0
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            psutil.wait_procs([process], 0.02)
        peaks.append(peak)
    assert json.loads(rig.run("audit", "verify", file, "--json"))["moves"] == report["moves"]
    seconds = median(timed(lambda: rig.run("audit", "verify", file)) for _ in range(_ROUNDS))
    row("export bytes for a game", file.stat().st_size / report["games"])
    row("audit verify: memory for 1,000 games / for 100", peaks[1] / peaks[0], "", f"{peaks[1] / 1e6:.0f} MB")
    return row("audit verify", report["moves"] / seconds, "moves/s")
