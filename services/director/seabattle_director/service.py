"""The director as a service: it works while it holds the lease, and stands by as a spare otherwise."""

from functools import partial

import structlog
from prometheus_client import Gauge

from seabattle_accounts.users import ChangeUser, read_change
from seabattle_bus.link import Bus, Link
from seabattle_contest.grading import Grader
from seabattle_errors import SeabattleError
from seabattle_protocol.requests import Outcome
from seabattle_protocol.signing import Signer
from seabattle_service.base import Service
from seabattle_service.tasks import Retry, first_to_end
from seabattle_store import keys, leases, requests
from seabattle_store.database import Database
from seabattle_store.news import QUIET_SECONDS, Listener
from seabattle_store.packer import Packer
from seabattle_store.partition_keeper import PartitionKeeper
from seabattle_store.partitions import SERVED_PARTITION, USER_REQUESTS
from seabattle_store.sequencing import Sequencer

from .loop import DirectorLoop

_RETRY_SECONDS = 0.25
_SEQUENCING_SECONDS = 0.5
_log = structlog.get_logger()

LEASES = Gauge("seabattle_director_leases", "1 for the director at work, 0 for a spare")
LEAVES = Gauge("seabattle_public_log_leaves", "Leaves under the public log's latest checkpoint")


class Director(Service):
    def __init__(
        self,
        database: Database,
        bus: Bus,
        signer: Signer,
        keeper: PartitionKeeper,
        *,
        game_partition: int | None = None,
        change_user: ChangeUser | None = None,
    ) -> None:
        """`game_partition` is an embedded run's one partition for games."""
        self._database = database
        self._bus = bus
        self._signer = signer
        self._keeper = keeper
        self._game_partition = game_partition
        self._stays = game_partition in (None, SERVED_PARTITION)  # An embedded run's is soon gone again.
        self._change_user = change_user
        self._retry = Retry("director_waiting", _RETRY_SECONDS)

    def not_ready_reason(self) -> str | None:
        return self._keeper.not_ready_reason() or self._retry.waiting_for

    async def run(self) -> None:
        LEASES.set_function(lambda: len(self._keeper.tasks))
        jobs = [self._keeper.run(self._serve_partition), self._keep_public_log()]
        if self._stays:
            jobs.append(Packer(self._database).run(lambda: self._keeper.tasks))
        await first_to_end(*jobs)

    async def _keep_public_log(self) -> None:
        """Keep adding to the public log.

        A spare does this too, so that receipts need not wait for a takeover.
        """
        sequencer, news = Sequencer(self._database, self._signer), Listener(self._database.news)
        retry = Retry("public_log_waiting", _RETRY_SECONDS)
        while True:
            await retry.run(sequencer.catch_up)
            LEAVES.set(sequencer.size)
            await news.wait(_SEQUENCING_SECONDS)

    async def _serve_partition(self, partition: int) -> None:
        try:
            await self._retry.run(partial(self._direct, partition))
        finally:
            self._retry.recovered()  # A spare waits for nothing.

    async def _direct(self, partition: int) -> None:
        database = self._database
        await database.write(keys.claim, self._signer.key)
        await Sequencer(database, self._signer).sign()
        async with self._bus.connect() as link:
            fence = await database.write_autocommit(leases.fence, self._keeper.holder, partition)
            loop = DirectorLoop(database, link, self._signer, fence, self._game_partition)
            await loop.load()
            self._retry.recovered()
            jobs = [loop.serve(), loop.presence.run(loop.accounts, loop.is_busy), _await_failure(link)]
            if self._stays:
                jobs.append(Grader(database, partition).run())
            if self._change_user:
                jobs.append(serve_user_requests(database, self._change_user))
            await first_to_end(*jobs)


async def _await_failure(link: Link) -> None:
    """Raise as soon as the link fails, though the loop may be asleep. Nothing is delivered on it."""
    while True:
        await link.take()


async def serve_user_requests(database: Database, change_user: ChangeUser) -> None:
    """Carry out requests for brokers' users.

    It runs beside the loop, so a slow management API holds nothing up.
    """
    news = Listener(database.news, "users")
    while True:
        for request in await database.read(requests.waiting, USER_REQUESTS):
            outcome = Outcome()
            try:
                await change_user(read_change(request.body))
            except SeabattleError as error:
                _log.error("user_not_changed", cause=str(error))
                outcome = Outcome.refusing(error)
            await database.write(requests.settle, {request.id: outcome})
        await news.wait(QUIET_SECONDS)
