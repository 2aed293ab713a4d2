"""The full path, beside the limit of its stack and beside other libraries."""

import json
import subprocess
from collections import Counter
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from random import Random
from statistics import median

import psutil

from benchmarks import baselines
from benchmarks.rig import COMMAND, Report, Rig, rate, repeated, timed
from benchmarks.room import await_packing
from benchmarks.table import ROUNDS, at_least, at_most, in_turns, row
from seabattle_engine import PRESETS, decide, evolve, new_game, random_command

_LOG_BYTES = "SELECT pg_total_relation_size('events')"


def run(rig: Rig) -> None:
    rig.match("random", "hunter", "--games", 256)
    paths, costs = list[Report](), Counter[str]()

    def full_path() -> float:
        paths.append(_counted_path(rig, costs))
        return rate(paths[-1])

    others = {"textbook consumer": partial(baselines.moves_a_second, rig.env, games=256, packed=1, seconds=3)}
    rates = in_turns(
        others
        | (peers := _peers(rig))
        | {
            "full path": full_path,
            "the stack's limit": partial(baselines.moves_a_second, rig.env, games=256, packed=64),
            "the limit with a host's inbox": partial(
                baselines.moves_a_second, rig.env, games=256, packed=64, hosted=True
            ),
            "embedded": lambda: rate(rig.full_path(embedded=True)),
        },
        "moves/s",
    )
    full = rates["full path"]
    at_least("full path / limit", full / rates["the stack's limit"], 0.6)
    row("full path / limit with a host's inbox", full / rates["the limit with a host's inbox"])
    best = max(others | peers, key=rates.__getitem__)
    at_least(f"full path / best peer, {best}", full / rates[best], 1.4)
    at_least("embedded / full path", rates["embedded"] / full, 1)
    _print_costs(costs, sum(path["moves"] for path in paths), sum(path["games"] for path in paths))
    _one_game(rig)
    engine = row("engine alone, random play", repeated(_random_game), "moves/s")
    audit = _audit(rig, paths[0])
    if spiel := rates.get("OpenSpiel"):
        at_least("engine / OpenSpiel", engine / spiel, 20)
        at_least("audit verify / OpenSpiel", audit / spiel, 10)
    at_most("seabattle --help", median(timed(lambda: rig.run("--help")) for _ in range(7)), 0.3, "s")


def _peers(rig: Rig) -> dict[str, Callable[[], float]]:
    if not (find_spec("pyspiel") and find_spec("eventsourcing")):
        print("  The peers are left out: install the extra `bench`.")
        return {}
    from benchmarks import peers

    saves = {
        f"eventsourcing, {size} a save": partial(peers.event_sourcing, rig.env, size) for size in (1, 64)
    }
    return {**saves, "OpenSpiel": peers.open_spiel}


def _counted_path(rig: Rig, costs: Counter[str]) -> Report:
    def meters() -> dict[str, float]:
        commits = rig.metric("referee", "seabattle_batch_events_count")
        messages = rig.metric("referee", "seabattle_messages_total")
        return rig.cpu_seconds() | {"commits": commits, "messages": messages, "bytes": rig.sql(_LOG_BYTES)}

    before, report = meters(), rig.full_path()
    lag = timed(rig.await_projections)
    costs.update({name: value - before[name] for name, value in meters().items()})
    costs["lag"] = max(costs["lag"], round(lag * 1000))
    await_packing(rig.sql)  # Or the packer would catch up in a yardstick's time.
    return report


def _print_costs(costs: Counter[str], moves: int, games: int) -> None:
    row("projections complete after the command ends, at worst", costs.pop("lag"), "ms")
    row("moves in a message to the referee", moves / costs.pop("messages"))
    row("moves in a commit", moves / costs.pop("commits"))
    row("log bytes for a game, with indexes", costs.pop("bytes") / games)
    for name, seconds in costs.items():
        row(f"CPU for a move: {name}", seconds / moves * 1e6, "µs")


def _one_game(rig: Rig) -> None:
    measures = {
        "round trip with no logic": lambda: (
            1000 / baselines.moves_a_second(rig.env, games=1, packed=64, seconds=3, hosted=True)
        ),
        "one game alone, a move": lambda: (
            1000 / rate(rig.match("random", "hunter", "--games", 6, "--capacity", 1))
        ),
    }
    bare, ours = in_turns(measures, "ms").values()
    at_most("one game alone / round trip", ours / bare, 1.3)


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
    seconds = median(timed(lambda: rig.run("audit", "verify", file)) for _ in range(ROUNDS))
    row("export bytes for a game", file.stat().st_size / report["games"])
    row("audit verify: memory for 1,000 games / for 100", peaks[1] / peaks[0], "", f"{peaks[1] / 1e6:.0f} MB")
    return row("audit verify", report["moves"] / seconds, "moves/s")
