"""The real referee, director and bots in virtual time, over a bus and a database that fail when told to."""

import asyncio
import io
import json
import time
from collections import Counter
from contextlib import asynccontextmanager
from functools import partial

import msgspec

from seabattle_audit import verify
from seabattle_bots import Hunter
from seabattle_bus.link import BusError
from seabattle_bus.memory import MemoryBroker, MemoryLink
from seabattle_competition.events import Player, TournamentStarted
from seabattle_director.service import Director
from seabattle_engine import ruleset_from_toml
from seabattle_protocol import names
from seabattle_protocol.messages import Hello, encode
from seabattle_referee.service import Referee
from seabattle_sdk.brains import InlineBrain, derived_seed
from seabattle_sdk.client import Client
from seabattle_store import packer, public_log, requests, sequencing
from seabattle_store.append import append
from seabattle_store.database import Database, StoreError
from seabattle_store.export import tournament_lines
from seabattle_store.partition_keeper import PartitionKeeper
from seabattle_store.proofs import with_proofs
from seabattle_store.tournaments import load_tournament, pages_in
from tests.support.games import SIGNER
from tests.support.public_log import disagreeing, stored_leaves
from tests.support.rig import scratch_database
from tests.support.virtual import as_virtual_test

_BOARD = "width = 4\nheight = 4\n"
RULES = [
    ruleset_from_toml(_BOARD + text)
    for text in (
        "fleet = [{size = 2}, {size = 1}]",
        "fleet = [{size = 3}]\nshots = 3",
        "fleet = [{size = 3}]\nmovable = true\nagain_on_hit = false",
    )
]
_THINK_SECONDS = 0.1


class Life:
    """One process. Each of its calls to a server passes through `step`, before and after."""

    def __init__(self, world, role):
        self.world, self.role = world, role
        self.links = set()
        self.task = None
        self.dead = False
        self.frozen_until = 0

    async def step(self, name, failure):
        """Returns True if the call is to be made twice."""
        loop = asyncio.get_running_loop()
        fault = None if self.dead else self.world.fault_at(f"{self.role} {name}")
        if fault == "crash":
            self.dead = True
            self.cut()
            self.task.cancel()
        elif fault == "freeze":
            self.frozen_until = loop.time() + 9
            loop.call_later(4, self.cut)  # The broker misses its heartbeats.
        elif fault == "delay":
            await asyncio.sleep(1.3)
        elif fault == "fail" and failure is BusError:
            self.cut()
        if loop.time() < self.frozen_until:
            await asyncio.sleep(self.frozen_until - loop.time())
        if self.dead or fault == "fail":
            await asyncio.sleep(0)
            raise failure("a simulated fault")
        return fault == "duplicate"

    def cut(self):
        for link in list(self.links):
            link.close()


class _Database(Database):
    def __init__(self, life):
        super().__init__()
        self._life, self._real = life, life.world.database
        self.news = self._real.news

    async def _call(self, method, work, /, *args, **kwargs):
        name = "commit" if (work is append and args[1]) or "with_requests" in repr(work) else "query"
        name = {sequencing._publish: "checkpoint", packer._replace_rows: "packing"}.get(work, name)
        await self._life.step(f"before {name}", StoreError)
        result = await getattr(self._real, method)(work, *args, **kwargs)
        if name == "checkpoint":
            latest = await self._real.read(public_log.latest)
            self._life.world.published.setdefault(latest.checkpoint.note, time.time())
        await self._life.step(f"after {name}", StoreError)
        return result

    async def read(self, *args, **kwargs):
        return await self._call("read", *args, **kwargs)

    async def write(self, *args, **kwargs):
        return await self._call("write", *args, **kwargs)

    async def write_autocommit(self, *args, **kwargs):
        return await self._call("write_autocommit", *args, **kwargs)

    async def release_room(self):
        pass

    async def shrink(self):
        raise NotImplementedError

    async def rewrite(self, tables):
        raise NotImplementedError

    async def close(self):
        pass

    async def _watch(self):
        raise NotImplementedError


class _Link(MemoryLink):
    async def publish(self, messages):
        name = "probe" if all(b'"marker"' in message.body for message in messages) else "publish"
        twice = await self.life.step(f"before {name}", BusError)
        await super().publish([*messages, *messages] if twice else messages)
        self.life.world.told += [message.body for message in messages if not message.exchange]
        await self.life.step(f"after {name}", BusError)

    async def ack(self, last):
        await self.life.step("before ack", BusError)
        await super().ack(last)


class _Bus:
    def __init__(self, life, user):
        self._life, self.user = life, user

    @asynccontextmanager
    async def connect(self, heartbeat=10):
        await self._life.step("before connect", BusError)
        link = _Link(self._life.world.broker, self.user)
        link.life = self._life
        self._life.links.add(link)
        try:
            yield link
        finally:
            self._life.links.discard(link)
            link.close()


class _Thinker(InlineBrain):
    def ask(self, seat):
        return self._later(super().ask(seat))

    async def _later(self, answer):
        await asyncio.sleep(self.seconds)
        return answer


class World:
    def __init__(self, database, plan=lambda point, nth: None):
        """`plan` gives the fault, if any, for the nth pass of a point such as `referee after commit`."""
        self.database = database
        self.broker = MemoryBroker()
        self.told, self.faults, self.clients = [], [], []
        self.lives = {}  # The latest of each role.
        self.published = {}  # Each checkpoint, and when.
        self._plan, self._passed = plan, Counter()
        self._tasks = []

    def fault_at(self, point):
        self._passed[point] += 1
        if fault := self._plan(point, self._passed[point]):
            self.faults.append((point, fault))
        return fault

    @asynccontextmanager
    async def running(self, referees=1, directors=1):
        async with self.broker.bus("seabattle").connect() as self._admin:
            for partition in (0, 1):
                await self._admin.declare_partition(partition)
            roles = ["referee"] * referees + ["director"] * directors
            self._tasks += [asyncio.create_task(self._supervise(role, n)) for n, role in enumerate(roles)]
            try:
                yield self
            finally:
                self._plan = lambda point, nth: None
                for task in self._tasks:
                    task.cancel()
                ends = await asyncio.gather(*self._tasks, return_exceptions=True)
                assert all(isinstance(end, asyncio.CancelledError) for end in ends), ends

    async def _supervise(self, role, number):
        for birth in range(10**6):
            life = self.lives[role] = Life(self, role)
            database = _Database(life)
            keeper = PartitionKeeper(database, role, holder=f"{number}-{birth}")
            service = (Referee if role == "referee" else Director)(
                database, _Bus(life, "seabattle"), SIGNER, keeper
            )
            life.task = asyncio.create_task(service.run())
            try:
                await life.task
            except asyncio.CancelledError:
                if asyncio.current_task().cancelling():
                    raise
            await asyncio.sleep(0.5)

    async def add_bot(self, name, capacity=2, version=None, think_seconds=_THINK_SECONDS):
        """Gives its task. To cancel that takes the bot offline."""
        brain = _Thinker(Hunter, partial(derived_seed, name))
        brain.seconds = think_seconds
        self.clients.append(Client(await self.bus_of(name), brain, lambda: Hello(capacity, version)))
        return self.run(self.clients[-1].run(patient=True))

    async def bus_of(self, account):
        await self._admin.declare_inbox(account)
        return _Bus(Life(self, "bot"), names.broker_user(account))

    def run(self, work):
        """Gives its task, which ends with the world."""
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]

    @staticmethod
    def setup(bots, games=1, **settings):
        players = tuple(Player(bot, False) for bot in bots)
        usual = {"format": "round-robin", "move_ms": 500, "strikes": 1, "wait_ms": 600_000}
        return TournamentStarted(
            players=players, rules=msgspec.to_builtins(RULES), games=games, **usual | settings
        )

    async def ask(self, name, body):
        """The director's refusal, or None."""
        request = await self.database.write(requests.submit, -1, name, body)
        async with asyncio.timeout(600):
            while not (outcome := await self.database.read(requests.outcome_of, request)):
                await asyncio.sleep(0.1)
        return outcome.refusal

    async def play(self, name, bots, games=1, **settings):
        await self.database.write(requests.submit, -1, name, encode(self.setup(bots, games, **settings)))
        return await self.finished(name)

    async def finished(self, name):
        async with asyncio.timeout(600):
            while not ((reader := await load_tournament(pages_in(self.database), name)) and reader.signed):
                await asyncio.sleep(1)
        return reader.tournament

    async def audited(self, name):
        """The export, once it has been verified and found to hold all that any bot was told."""
        export = b"".join([lines async for lines in tournament_lines(self.database, name)])
        verify(io.BytesIO(export), [SIGNER.key])
        history = [json.loads(line) for line in export.splitlines()]
        told = [json.loads(line) for body in self.told for line in body.splitlines()]
        told = [line for line in told if names.tournament_of(line.get("game", "")) == name]
        assert {e["hash"] for line in told for e in line.get("events", ())} <= {
            line["hash"] for line in history
        }
        return history

    async def public_leaves(self, name):
        """Once they have all of that tournament, and agree with every checkpoint ever published."""
        async with asyncio.timeout(600):
            while len(await self.database.read(public_log.indexes_of, [name])) < 2:
                await asyncio.sleep(1)
        parts = await with_proofs(self.database, name, tournament_lines(self.database, name))
        assert verify(io.BytesIO(b"".join([part async for part in parts])), [SIGNER.key]).in_log
        leaves = await self.database.read(stored_leaves)
        assert len(set(leaves)) == len(leaves) and not disagreeing(self.published, leaves)
        return leaves


def in_a_world(test):
    """Runs an async test in virtual time, with a running `World` as its first argument."""

    async def run(**fixtures):
        async with scratch_database((-1, 0, 1)) as database, World(database).running() as world:
            await test(world, **fixtures)

    return as_virtual_test(test, run)
