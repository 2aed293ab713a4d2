"""A ladder in the virtual world. Its built-ins play only if a test starts a worker."""

import asyncio
import io
import json
from contextlib import suppress

import msgspec

from seabattle_accounts.registry import Registry
from seabattle_accounts.students import Student
from seabattle_accounts.users import without_broker
from seabattle_audit import verify
from seabattle_competition.ladder.events import LadderCreated
from seabattle_errors import ConflictError
from seabattle_protocol.messages import encode
from seabattle_readmodel.ladder_tables import ladder_report
from seabattle_store import ladders
from seabattle_store.export import ladder_lines
from tests.support.games import SIGNER
from tests.support.world import RULES


def creation(**settings):
    usual = {"games": 2, "move_ms": 500, "strikes": 1, "width": 40, "max_games": 6}
    return encode(LadderCreated(rules=(msgspec.to_builtins(RULES[0]),), **usual | settings))


class VirtualLadder:
    def __init__(self, world, name="term"):
        self.world, self.name = world, name

    async def connect(self, *bots, **habits):
        """Gives the last one's task."""
        for bot in bots:
            with suppress(ConflictError):  # It connects again.
                await Registry(self.world.database, without_broker).add(Student(bot))
            task = await self.world.add_bot(bot, **habits)
        return task

    async def create(self, **settings):
        assert await self.world.ask(self.name, creation(**settings)) is None
        return self

    async def ask(self, event):
        return await self.world.ask(self.name, encode(event))

    async def report(self):
        return await self.world.database.read(ladder_report, self.name)

    async def rows(self):
        return {row.bot: row for row in (await self.report()).standings if row.kind != "built-in"}

    async def until(self, condition, seconds=600):
        async with asyncio.timeout(seconds):
            while not condition(report := await self.report()):
                await asyncio.sleep(0.25)
        return report

    async def until_settled(self, *bots, seconds=600):
        await self.until(
            lambda report: {row.bot for row in report.standings if row.settled} >= {*bots}, seconds
        )

    async def audited(self):
        """The export, once it has given the table and the records that are stored."""
        database = self.world.database
        export = b"".join([lines async for lines in ladder_lines(database, self.name)])
        found, stored = verify(io.BytesIO(export), [SIGNER.key]), await self.report()
        assert ([one.standings for one in found.ladders], found.tournaments) == ([stored.standings], [])
        for row in stored.standings:
            records = await database.read(ladders.results_of, self.name, row.entry)
            assert sum(score.wins for score in records.values()) == row.wins
        return [json.loads(line) for line in export.splitlines()]
