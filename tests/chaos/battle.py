"""Two of each service, three remote bots and a runner, in a tournament too long to end by itself."""

import sys
from contextlib import contextmanager, suppress

import asyncpg
import httpx

from seabattle_engine import VARIANTS
from tests.support.cli import ROOT
from tests.support.servers import private_stack, sql
from tests.support.services import running_arena
from tests.support.waiting import until

SERVICES = [f"{kind}{number}" for kind in ("referee", "director", "query") for number in (1, 2)]
# No fault is aimed at the first two. The runner's own bot is `hunter`.
BOTS = ("steady1", "steady2", "victim")
MOVE_MS = 2000


class Battle:
    def __init__(self, stack, arena, broken):
        self.stack, self.arena, self.cli = stack, arena, arena.cli
        self.processes = arena.processes
        self.urls = {}
        self._broken = broken

    def begin(self):
        if self._broken == "fencing":
            sql(self.cli.env, "DROP INDEX events_by_stream")
            sql(self.cli.env, "CREATE INDEX events_by_stream ON events (stream, seq)")
        self.urls = {name: self.cli.json("bot", "add", name)["url"] for name in BOTS}
        for name in (*SERVICES, *BOTS):
            self.start(name)
        self.await_services()
        bots = [*(f"@{name}" for name in BOTS), "hunter"]
        text = f"rules = {list(VARIANTS)}\ngames = 9999\ncapacity = 24\nmove_ms = {MOVE_MS}\nbots = {bots}"
        self.processes["runner"], self.tournament = self.cli.begin(
            "tournament", "run", self.cli.write("chaos.toml", text)
        )
        until(lambda: self.query("SELECT count(*) FROM streams WHERE partition >= 0"))

    def start(self, name):
        python = {"PYTHONPATH": str(ROOT), "log": f"{name}.log"}
        if name in BOTS:
            program = [sys.executable, "-m", "tests.chaos.bot"]
            self.processes[name] = self.cli.spawn(name, self.urls[name], program=program, **python)
        elif name == "runner":
            self.processes[name] = self.cli.spawn("tournament", "resume", self.tournament, "--json")
        elif name.startswith("referee") and self._broken:
            program = [sys.executable, "-m", "tests.chaos.sabotage", self._broken]
            self.arena.start(name, program=program, PYTHONPATH=str(ROOT))
        else:
            self.arena.start(name)

    def await_services(self):
        until(lambda: all(map(self.arena.is_ready, SERVICES)), 120)

    def query(self, statement):
        """None while Postgres is down."""
        with suppress(OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError):
            return sql(self.cli.env, statement)

    def moves(self):
        """In the busiest partition, which is the one that the referee at work holds."""
        return self.query("SELECT max(position) FROM partitions WHERE partition >= 0")

    def await_progress(self, seconds=120):
        before = until(self.moves, seconds)
        until(lambda: (self.moves() or 0) > before + 30, seconds)

    def at_work(self, kind):
        """The one of a pair whose loss matters more."""
        gauge = {"referee": "seabattle_open_games", "director": "seabattle_director_leases"}.get(kind)
        with suppress(httpx.HTTPError):
            if gauge and self.arena.metric(f"{kind}2", gauge):
                return f"{kind}2"
        return f"{kind}1"


@contextmanager
def battle_in(folder, broken):
    with private_stack(folder / "stack") as stack, running_arena(stack.env(), folder, ()) as arena:
        battle = Battle(stack, arena, broken)
        battle.begin()
        yield battle
