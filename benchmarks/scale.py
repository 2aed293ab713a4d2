"""Many games open at once, and a long log."""

import json
import time
from statistics import median

from .rig import Rig, rate, timed
from .table import at_least, at_most, row

_EVENTS = "SELECT sum(position) FROM partitions"
# A bot may hold 4,096 games, so 10,000 take three matches.
_MATCHES, _GAMES = 3, 3400


def run(rig: Rig) -> None:
    short, quick = _with_log_of(rig, 200_000)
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
    at_least("with those open / with 256", crowded / short, 0.7)
    long, slow = _with_log_of(rig, 2_000_000)
    at_least("long log / short log", long / short, 0.9)
    row("start-up on the long log / on the short", slow / quick)


def _with_log_of(rig: Rig, events: int) -> tuple[float, float]:
    """The full path's rate, and the seconds until a restarted referee has served a whole game."""
    while rig.sql(_EVENTS) < events:
        rig.full_path()
    row("events in the log", rig.sql(_EVENTS))
    tiny = rig.write("tiny.toml", "width = 2\nheight = 2\nfleet = [{size = 1}]")

    def restart() -> None:
        rig.up()
        rig.match("random", "random", "--games", 1, "--rules", tiny)

    rig.stack.stop_service("referee")
    start = row("from a stopped referee to a finished game", timed(restart), "s")
    return row("full path", median(rate(rig.full_path()) for _ in range(2)), "moves/s"), start
