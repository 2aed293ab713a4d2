"""The bytes that a game takes, and what packing costs the full path."""

import json
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import probes
from benchmarks.rig import Rig, private_rig, rate, stop
from benchmarks.table import at_least, at_most, row
from seabattle_engine import VARIANTS
from seabattle_stack.daemon import wait_until

_GAMES, _GAMES_OF_OTHERS = 5000, 500
_TARGETS = {"SQLite": 3500, "Postgres": 4500}
_LEFT = "SELECT count(*) FROM streams WHERE NOT open AND EXISTS (SELECT 1 FROM events WHERE stream = id)"


def sizes(_: Rig) -> None:
    for name in _TARGETS:
        sizes_in(name)


def sizes_in(name: str) -> None:
    """Play two equal matches, and give the growth during the second. The first fills what is always there."""
    with private_rig() as rig, _two_thinkers(rig, embedded := name == "SQLite"):
        ask = partial(_ask_sqlite, rig) if embedded else rig.sql

        def stored_after(rules: str, games: int) -> tuple[int, int]:
            rig.run("match", "@ada", "@boris", "--rules", rules, "--games", games, embedded=embedded)
            rig.run("game", "list", embedded=embedded)  # It waits for the projections.
            await_packing(ask)
            by_itself = _database_bytes(rig, embedded)
            rig.run("db", "pack", embedded=embedded)
            return by_itself, _database_bytes(rig, embedded)

        for rules in VARIANTS:
            games = _GAMES if rules == "traditional" else _GAMES_OF_OTHERS
            before, after = stored_after(rules, games), stored_after(rules, games)
            what, growth = f"{name}, {rules}, from {games:,} games to {2 * games:,}", after[1] - before[1]
            if rules == "traditional":
                at_most(what, growth / games, _TARGETS[name], "bytes")
                row("  free room just after the last game was packed", (after[0] - after[1]) / 1e6, "MB")
            else:
                row(what, growth / games, "bytes")


@contextmanager
def _two_thinkers(rig: Rig, embedded: bool) -> Iterator[None]:
    with ExitStack() as running:
        if embedded:
            running.callback(stop, rig.start("serve", "all", "--port", 0, embedded=True, quiet=True))
            wait_until((Path(rig.embedded["SEABATTLE_HOME"]) / "served.url").exists, 60)
        for name in ("ada", "boris"):
            url = json.loads(rig.run("bot", "add", name, "--json", embedded=embedded))["url"]
            command = [sys.executable, "-m", "benchmarks.thinker", url]
            running.callback(stop, subprocess.Popen(command, cwd=Path(__file__).parents[1]))
        yield


def _ask_sqlite(rig: Rig, query: str) -> int:
    with closing(sqlite3.connect(Path(rig.embedded["SEABATTLE_HOME"], "arena.db"), timeout=30)) as database:
        return int(database.execute(query).fetchone()[0])


def _database_bytes(rig: Rig, embedded: bool) -> int:
    if embedded:
        return _ask_sqlite(rig, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    return rig.sql("SELECT pg_database_size(current_database())")


def await_packing(ask: Callable[[str], int]) -> None:
    for _ in range(1200):
        if not ask(_LEFT):
            return
        time.sleep(0.5)
    raise SystemExit("the packer does not catch up")


def cost(_: Rig) -> None:
    """The first match ends before packing is at its bound. The second is mostly played at the bound."""
    with private_rig() as rig:
        rig.match("random", "hunter", "--games", 256)
        for games, pairs in ((1000, 9), (6000, 2)):
            ratios, lags = [], []
            for pair in range(pairs):
                rates = {}
                for is_packing in (pair % 2 == 0, pair % 2 == 1):
                    await_packing(rig.sql)
                    with ExitStack() as held:
                        if not is_packing:
                            held.enter_context(probes.without_packing(rig.env["SEABATTLE_DATABASE_URL"]))
                        report = rig.match("random", "hunter", "--games", games, "--capacity", 256)
                    rates[is_packing] = rate(report)
                    if is_packing:
                        began, left = time.monotonic(), rig.sql(_LEFT)
                        await_packing(rig.sql)
                        lags.append((left, time.monotonic() - began))
                ratios.append(rates[True] / rates[False])
            what = f"{games:,} games, with packing / without ({min(ratios):.2f} to {max(ratios):.2f})"
            at_least(what, median(ratios), 0.95)
            row("  games behind at the end, at most", max(lags)[0], "", f"packed in {max(lags)[1]:.1f} s")
