"""Every list and page of the API, with 100,000 games stored."""

from functools import partial
from statistics import quantiles

from benchmarks.director import play_tiny_games
from benchmarks.rig import Rig, timed
from benchmarks.table import at_most, row

_STORED = "SELECT count(*) FROM games"
_TRIES = 40


def run(rig: Rig) -> None:
    if rig.sql(_STORED) < 100_000:
        play_tiny_games(rig, 100_000)
    # The longest games there are.
    long = rig.match("random", "hunter", "--rules", "flying-dutchman", "--games", 2)["id"]
    rig.await_projections()
    row("games stored", rig.sql(_STORED))
    listed = rig.http.get(f"{rig.url()}/api/tournaments").json()["tournaments"]
    cup = max(listed, key=lambda tournament: tournament["games"])["id"]
    middle = rig.sql("SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY started_at) FROM games")
    filters = [
        *("", "limit=1000", f"after={middle}:a", "live=true", "live=false", "reason=timeout", "rules=salvo"),
        *("bot=random", "bot=nobody", "loser=random-3", f"tournament={cup}", f"tournament={cup}&live=true"),
        *(f"tournament={cup}&bot=random-2&loser=random-5", "bot=random-2&rules=flying-dutchman"),
        *("bot=random-2&loser=random-5&reason=fleet_destroyed&limit=1000", "bot=random&reason=timeout"),
    ]
    paths = [
        *(f"/api/games?{query}" for query in filters),
        *(f"/api/games/{long}-1{end}" for end in ("", "?seq=300", "/events", "/export")),
        *("/api/tournaments", "/api/tournaments?status=running", f"/api/tournaments/{cup}"),
        *("/api/bots", "/api/bots/random", "/api/ratings", "/api/rules", "/api/key", "/", "/docs"),
    ]

    def fetch(path: str) -> None:
        rig.http.get(rig.url() + path).raise_for_status()

    p95 = {
        path: 1000 * quantiles([timed(partial(fetch, path)) for _ in range(_TRIES)], n=20)[-1]
        for path in paths
    }
    for path in sorted(p95, key=lambda path: -p95[path])[:3]:
        row(path[:60], p95[path], "ms")
    at_most(f"the slowest of {len(paths)} addresses, at p95", max(p95.values()), 100, "ms")
