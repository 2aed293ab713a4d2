"""Many games open at once, and a long log."""

import json
import time
from functools import partial

from benchmarks.rig import Rig, private_rig, rate, timed
from benchmarks.table import at_least, at_most, in_turns, row

_EVENTS = "SELECT sum(position) FROM partitions"
# A bot may hold 4,096 games, so 10,000 take three matches.
_MATCHES, _GAMES = 3, 3400


def run(rig: Rig) -> None:
    _crowd(rig)
    _fill(rig, 2_000_000)
    # A second stack, so that the two logs can take turns.
    with private_rig() as young:
        _fill(young, 200_000)
        rigs = {"long log": rig, "short log": young}
        long, short = in_turns({name: partial(_rate, one) for name, one in rigs.items()}, "moves/s").values()
        at_least("long log / short log", long / short, 0.9)
        slow, quick = in_turns(
            {f"start-up, {name}": partial(_start_up, one) for name, one in rigs.items()}, "s"
        ).values()
        row("start-up, long log / short log", slow / quick)


def _crowd(rig: Rig) -> None:
    before = rate(rig.full_path())
    matches = [
        rig.start("match", "random", "hunter", "--games", _GAMES, "--capacity", _GAMES, "--json")
        for _ in range(_MATCHES)
    ]
    most_open = most_memory = 0.0
    while any(match.poll() is None for match in matches):
        most_open = max(most_open, rig.metric("referee", "seabattle_open_games"))
        most_memory = max(most_memory, rig.megabytes("referee"))
        time.sleep(1)
    reports = [json.loads(rig.finish(match)) for match in matches]
    rig.await_projections()
    ids = ", ".join(f"'{report['id']}'" for report in reports)
    span = rig.sql(f"SELECT max(finished_at) - min(started_at) FROM games WHERE tournament IN ({ids})") / 1000
    at_least("games open at once", most_open, 10_000)
    at_most(
        "lost on time",
        rig.sql(f"SELECT count(*) FROM games WHERE tournament IN ({ids}) AND reason = 'timeout'"),
        0,
    )
    at_most("the referee's memory", most_memory, 500, "MB")
    crowded = row("with those open", sum(report["moves"] for report in reports) / span, "moves/s")
    usual = row("with 256 open, before and after", (before + rate(rig.full_path())) / 2, "moves/s")
    at_least("with those open / with 256", crowded / usual, 0.7)


def _fill(rig: Rig, events: int) -> None:
    while (missing := events - rig.sql(_EVENTS)) > 0:
        games = min(4096, missing // 115 + 1)
        rig.match("random", "hunter", "--games", games, "--capacity", games)
    rig.await_projections()
    row("events in a log", rig.sql(_EVENTS))


def _rate(rig: Rig) -> float:
    return rate(rig.match("random", "hunter", "--games", 512, "--capacity", 256))


def _start_up(rig: Rig) -> float:
    """From a stopped referee to one that serves all its partitions."""
    rig.stack.stop_service("referee")
    return timed(rig.up)
