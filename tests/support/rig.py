"""The real referee over the in-process bus and SQLite, with bots played line by line."""

import asyncio
import json
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache
from pathlib import Path
from random import Random

from seabattle_accounts import kinds
from seabattle_bus.link import Message
from seabattle_bus.memory import MemoryBroker
from seabattle_cli.settings import Settings
from seabattle_cli.wiring import WiredArena
from seabattle_engine import GameStarted, random_fleet, ruleset
from seabattle_protocol import names
from seabattle_protocol.messages import CreateGame, encode
from seabattle_referee.service import Referee
from seabattle_service.tasks import background
from seabattle_store import leases, log, migrate
from seabattle_store.append import NewStream, append
from seabattle_store.database import Sqlite
from seabattle_store.partition_keeper import PartitionKeeper
from tests.support.games import SIGNER
from tests.support.public_log import in_home
from tests.support.virtual import as_virtual_test


@cache
def _migrated():
    """An empty database's bytes. To migrate each one would take longer than most tests do."""
    with tempfile.TemporaryDirectory() as folder:
        in_home(Path(folder), migrate.upgrade)
        return Path(folder, "arena.db").read_bytes()


@asynccontextmanager
async def scratch_database(partitions=(0,)):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "arena.db")).write_bytes(_migrated())
        database = Sqlite(file)
        try:
            await database.read(lambda connection: connection.exec_driver_sql("PRAGMA synchronous=OFF"))
            await database.write(leases.add_partitions, partitions)
            yield database
        finally:
            await database.close()


class Wire:
    """One user's connection."""

    def __init__(self, link):
        self.link = link

    async def send(self, *lines, key="p0", has_priority=False):
        """Returns what comes back at once."""
        body = b"\n".join(line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
        await self.link.publish([Message(names.EXCHANGE, key, body, has_priority=has_priority)])
        return await self.heard()

    async def heard(self, seconds=0.01):
        await asyncio.sleep(seconds)
        deliveries = await self.link.take(0)
        if deliveries:
            await self.link.ack(deliveries[-1])
        return [json.loads(line) for delivery in deliveries for line in delivery.body.split(b"\n")]

    async def answer(self, prompt, has_priority=False, **fields):
        return await self.send(
            {"type": prompt["want"], "game": prompt["game"], "turn": prompt["turn"]} | fields,
            has_priority=has_priority,
        )


class Rig:
    def __init__(self, database, held):
        self.database = database
        self.broker = MemoryBroker()
        self.cut_off = []
        self._held = held

    async def open(self):
        self.services = Wire(await self._held.enter_async_context(self.broker.bus("seabattle").connect()))
        await self.services.link.declare_partition(0)
        self.anna, self.boris = await self.bot("anna"), await self.bot("boris")
        keeper = PartitionKeeper(self.database, "referee")

        async def cut_off(name):
            self.cut_off.append(name)

        referee = Referee(self.database, self.broker.bus("seabattle"), SIGNER, keeper, cut_off=cut_off)
        await self._held.enter_async_context(background(referee.run()))
        await asyncio.sleep(0.5)

    async def bot(self, account):
        link = await self._held.enter_async_context(self.broker.bus(names.broker_user(account)).connect())
        await self.services.link.declare_inbox(account)
        await link.consume(names.inbox(account))
        return Wire(link)

    async def host_anna(self):
        await self.database.write(kinds.add_run_accounts, "g", ["anna"])
        self.anna = await self.bot("run.g.anna")

    async def create(
        self, game="g-1", rules="traditional", move_ms=1000, game_ms=None, accounts=("anna", "boris")
    ):
        setup = GameStarted(ruleset(rules), ("anna", "boris"), 0, move_ms, game_ms, 3)
        await self.services.send(encode(CreateGame(game, setup, accounts)))

    async def begin(self, game="g-1", rules="traditional", **settings):
        """Both fleets are placed. Returns anna's first prompt to fire."""
        await self.create(game, rules, **settings)
        self.fleets = [random_fleet(ruleset(rules), Random(seat)) for seat in (0, 1)]
        for wire, units in zip((self.anna, self.boris), self.fleets, strict=True):
            await wire.answer((await wire.heard())[-1], units=units)
        (prompt,) = await self.anna.heard()
        return prompt

    def water(self, seat):
        decks = {cell for unit in self.fleets[seat] for cell in unit}
        return [(x, y) for x in range(10) for y in range(10) if (x, y) not in decks]

    async def history(self, game="g-1"):
        entries = (await self.database.read(log.histories, [game])).get(game, [])
        return [json.loads(entry.body) for entry in entries]

    async def ending(self, game="g-1"):
        return next((event for event in await self.history(game) if event["type"] == "game_finished"), None)


def rigged(test):
    """Runs an async test in virtual time, with a `Rig` as its first argument."""

    async def run(**fixtures):
        async with scratch_database() as database, AsyncExitStack() as held:
            rig = Rig(database, held)
            await rig.open()
            await test(rig, **fixtures)

    return as_virtual_test(test, run)


def write_entries(connection, partition, entries, streams=None):
    """As a writer that takes the partition for a moment. Whoever held it starts again from the log."""
    leases.add_partitions(connection, [partition])
    bump = f"UPDATE partitions SET epoch = epoch + 1 WHERE partition = {partition} RETURNING epoch"
    fence = leases.Fence(partition, connection.exec_driver_sql(bump).scalar())
    append(
        connection,
        fence,
        entries,
        streams or [NewStream(entry.stream) for entry in entries if entry.seq == 1],
    )


def arena_over(database):
    """For calling use cases, with no services and no broker."""
    return WiredArena(Settings(database_url=None, broker_url=None), database)
