"""Two of each service, and three tournaments too long to end by themselves.

One has three bots over AMQP and a built-in. One has local programs with a short limit. The third is left to
the arena, and has a bot over the WebSocket, a built-in and a hand-in. A ladder that never settles rates the
built-ins and the hand-in.
"""

import sys
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import asyncpg
import httpx

from seabattle_engine import VARIANTS
from tests.support.cli import ROOT
from tests.support.programs import provide_toolchains
from tests.support.programs_of_bots import small_rules
from tests.support.servers import private_stack, sql
from tests.support.services import running_arena
from tests.support.waiting import until

SERVICES = [
    f"{kind}{number}" for kind in ("referee", "director", "query", "gateway", "worker") for number in (1, 2)
]
# No fault is aimed at any but `victim`. The runner's own bot is `hunter`.
AMQP_BOTS = ("steady1", "steady2", "victim")
BOTS = (*AMQP_BOTS, "web")
LADDER = "climb"
RUNNERS = ("runner", "host")
MOVE_MS, LOCAL_MOVE_MS = 2000, 300


class Battle:
    victims = ("victim",)  # The bots that may lose on time.

    def __init__(self, stack, arena, broken):
        self.stack, self.arena, self.cli = stack, arena, arena.cli
        self.processes = arena.processes
        self.urls, self.tournaments, self.token = {}, {}, None
        self._broken = broken

    def begin(self):
        if self._broken == "fencing":
            sql(self.cli.env, "DROP INDEX events_by_stream")
            sql(self.cli.env, "CREATE INDEX events_by_stream ON events (stream, seq)")
        self.urls = {name: self.cli.json("bot", "add", name)["url"] for name in (*BOTS, "careless")}
        for name in (*SERVICES, *BOTS):
            self.start(name)
        self.await_services()
        bots = [*(f"@{name}" for name in AMQP_BOTS), "hunter"]
        text = f"rules = {list(VARIANTS)}\ngames = 9999\ncapacity = 24\nmove_ms = {MOVE_MS}\nbots = {bots}"
        self._begin("runner", text)
        self.cli.run("bot", "new", "starter")
        bots = [f"program={sys.executable} {ROOT / 'tests/chaos/local_bot.py'}", "starter/bot.py:MyBot"]
        limits = f"games = 999999\ncapacity = 4\nmove_ms = {LOCAL_MOVE_MS}"
        self._begin("host", f"rules = '{small_rules(self.cli)}'\n{limits}\nbots = {bots}")
        self.token = self.cli.out("organiser", "token").strip()
        arena = ("--arena", self.arena.url_as("organiser", self.token, "gateway1"))
        self.cli.run("bot", "add", "handed-in")
        self.cli.run("bot", "submit", "starter", "--as", "handed-in", *arena)
        text = f"games = 99999\ncapacity = 8\nmove_ms = {MOVE_MS}\nbots = ['@web', 'hunter', '@handed-in']"
        self._begin("laptop", text, *arena)
        # Not for game 1: the two bots that are ready last may stay busy with the third for a long time.
        started = f"SELECT count(*) FROM streams WHERE id LIKE '{self.tournaments['laptop']}-%'"
        until(lambda: self.query(started))
        self.processes.pop("laptop").kill()
        endless = ("--width", 10, "--max-games", 100_000, "--games", 2, "--move-ms", MOVE_MS)
        self.cli.run("ladder", "create", LADDER, "--rules", "single-cell", "--hand-ins-only", *endless)

    def _begin(self, runner, text, *options):
        file = self.cli.write(f"{runner}.toml", text)
        self.processes[runner], self.tournaments[runner] = self.cli.begin("tournament", "run", file, *options)

    def start(self, name):
        python = {"PYTHONPATH": str(ROOT), "log": f"{name}.log"}
        if name in BOTS:
            program = [sys.executable, "-m", "tests.chaos.bot"]
            urls = [_from_node(self.urls[name], BOTS.index(name))]
            if name not in AMQP_BOTS:
                urls = [self.arena.url_as(name, urlsplit(urls[0]).password, f"gateway{n}") for n in (1, 2)]
            self.processes[name] = self.cli.spawn(name, *urls, program=program, **python)
        elif name in RUNNERS:
            self.processes[name] = self.cli.spawn("tournament", "resume", self.tournaments[name], "--json")
        elif name.startswith("referee") and self._broken:
            program = [sys.executable, "-m", "tests.chaos.sabotage", self._broken]
            self.arena.start(name, program=program, PYTHONPATH=str(ROOT))
        else:
            self.arena.start(name)

    def await_services(self):
        until(lambda: all(map(self.arena.is_ready, SERVICES)), 120)

    @property
    def database(self):
        return self.cli.env

    def query(self, statement):
        """None while Postgres is down."""
        with suppress(OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError):
            return sql(self.database, statement)

    def moves(self):
        """In the busiest partition, which is the one that the referee at work holds."""
        return self.query("SELECT max(position) FROM partitions WHERE partition >= 0")

    def await_progress(self, seconds=120):
        before = until(self.moves, seconds)
        until(lambda: (self.moves() or 0) > before + 30, seconds)

    def at_work(self, kind):
        """The one of a pair whose loss matters more."""
        gauge = {
            "referee": "seabattle_open_games",
            "director": "seabattle_director_leases",
            "gateway": "seabattle_gateway_sockets",
            "worker": "seabattle_worker_jobs",
        }.get(kind)

        def load(name):
            with suppress(httpx.HTTPError):
                return gauge and self.arena.metric(name, gauge)

        return max((f"{kind}1", f"{kind}2"), key=lambda name: load(name) or 0)


def _from_node(url, number):
    """In a cluster, each bot begins on another node."""
    hosts = (listed := urlsplit(url).netloc.rpartition("@")[2]).split(",")
    return url.replace(listed, ",".join(hosts[number:] + hosts[:number]))


@contextmanager
def battle_in(folder, broken):
    provide_toolchains("bwrap")
    with private_stack(folder / "stack") as stack, running_arena(stack.env(), folder, ()) as arena:
        battle = Battle(stack, arena, broken)
        battle.begin()
        yield battle
