"""A worker for the virtual world, in which no process can run. It takes real jobs, and its bots only wait."""

import asyncio
from functools import partial
from hashlib import sha256

from seabattle_accounts.registry import Registry
from seabattle_accounts.students import Student
from seabattle_accounts.users import without_broker
from seabattle_bots import Hunter
from seabattle_engine import Resign
from seabattle_protocol.contest_stream import contest_and_number
from seabattle_protocol.messages import Hello, command_line
from seabattle_runner.sandbox.limits import Limits, Policy
from seabattle_sdk.brains import InlineBrain, derived_seed
from seabattle_store import checks, versions
from seabattle_store.database import time_now
from seabattle_tournaments.jobs.dispatch import answer_poll
from seabattle_tournaments.jobs.forms import Capabilities, Poll
from seabattle_worker.client import HostedClient
from tests.support.world import RULES


def _seed_of(bot, game):
    """Graded matches share their seeds, as the audit demands of those that are frozen together."""
    match, _, number = game.rpartition("-")
    return derived_seed(bot, number if contest_and_number(match)[0] else game)


class _OneProcess(InlineBrain):
    """Its games take turns."""

    def __init__(self, worker, job):
        super().__init__(Hunter, partial(_seed_of, job.bot))
        self._worker, self._bot, self._turn = worker, job.bot, asyncio.Lock()
        self._plays = job.version or job.command

    async def ask(self, seat):
        answer, seconds = super().ask(seat), self._worker.seconds.get(self._bot, 0)
        rival = seat.view().opponent if self._worker.yields else None
        if self._plays in self._worker.resigns or (self._bot, rival) in self._worker.yields:
            answer = command_line(Resign(), seat.game, seat.turn)
        async with self._turn:
            await asyncio.sleep(seconds + self._worker.crowding)
        seat.thinking_ms = round(1000 * seconds)
        return answer


class VirtualWorker:
    def __init__(self, world):
        self.world = world
        self.seconds = {}  # Each bot's, for a move.
        self.resigns = set()  # The versions and built-ins that lose every game.
        self.yields = set()  # Each bot that loses every game to one rival, with that rival.
        self.crowding = 0  # The seconds for which every move waits for a core.
        world.run(self._take_jobs())

    async def hand_in(self, bot, text="", *, judged=True):
        """Gives a function that accepts it, which has been called if it is `judged`."""
        database, digest = self.world.database, sha256(f"{bot}{text}".encode()).hexdigest()
        if not (earlier := await database.read(versions.of_account, bot)):
            await Registry(database, without_broker).add(Student(bot))
        version = versions.Version(
            bot, digest, len(earlier) + 1, 0, "bot.py", 1, 1, "python", [], "waiting", ""
        )
        choice = versions.Choice(await database.read(time_now), by_organiser=False)
        await database.write(versions.add, version, b"", digest, choice)
        pace = 1000 * self.seconds.get(bot, 0)
        check = checks.Check(
            "tiny", checks.digest_of(RULES[0]), "passed", move_ms=1, thinking_ms=pace, without_built_ins=True
        )
        accept = partial(database.write, versions.report, bot, digest, "accepted", "", [check])
        if judged:
            await accept()
        return accept

    async def _take_jobs(self):
        playing, told = {}, Capabilities(toolchains={"python": "3"})
        while True:
            used = {lease: client.thinking_ms for lease, (client, _) in playing.items() if client.thinking_ms}
            poll = Poll(list(playing), capabilities=told, used_ms=used, is_busy=bool(self.crowding))
            orders, told = await answer_poll(self.world.database, "w", poll, Policy(Limits(), ())), None
            for lease in orders.ending:
                playing.pop(lease)[1].cancel()
            for job in orders.new:
                bus = await self.world.bus_of(job.lease)
                client = HostedClient(bus, _OneProcess(self, job), lambda: Hello(128))
                playing[job.lease] = client, self.world.run(client.run(patient=True))
            await asyncio.sleep(0.5)
