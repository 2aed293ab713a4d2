"""All that a worker may do in an arena. Beyond asking for jobs, it reaches only those that it holds."""

from collections.abc import Mapping
from typing import Protocol

from sqlalchemy import Connection

from seabattle_client.api import ApiClient
from seabattle_errors import ConflictError, NotFoundError
from seabattle_protocol import limits, names
from seabattle_store import bot_logs, jobs, leases, trials, versions
from seabattle_store.database import Database

from ..hosting import DirectHosting
from .dispatch import answer_poll, run_of
from .forms import SEEDS_AT_ONCE, Orders, Policy, Poll, Report


class Work(Protocol):
    """A job is named by its lease."""

    async def poll(self, poll: Poll) -> Orders: ...

    async def archive(self, job: str) -> bytes:
        """The files of its version, as a zip."""

    async def seeds(self, job: str, first: int) -> list[int]:
        """Its bot's, for `SEEDS_AT_ONCE` games from that number."""

    async def busy_rivals(self, job: str) -> list[str] | None:
        """As `Hosting` has it."""

    async def add_logs(self, job: str, by_game: Mapping[str, bytes]) -> None: ...

    async def report(self, job: str, report: Report) -> None: ...


class DirectWork:
    def __init__(self, database: Database, holder: str, policy: Policy) -> None:
        self._database = database
        self._holder = holder
        self._policy = policy

    async def poll(self, poll: Poll) -> Orders:
        return await answer_poll(self._database, self._holder, poll, self._policy)

    def _parts(self, connection: Connection, job: str) -> list[str]:
        """`run`, a tournament and a bot; or `build`, a bot and a version."""
        if leases.holder_of(connection, job) != self._holder or job.count(".") != 2:
            raise ConflictError("another worker has taken over this job")
        return job.split(".")

    def _version(self, connection: Connection, job: str) -> tuple[str, str]:
        kind, first, second = self._parts(connection, job)
        if kind == names.BUILD:
            return first, second
        return jobs.hand_in_of(connection, first, second)

    async def archive(self, job: str) -> bytes:
        def read(connection: Connection) -> bytes | None:
            return versions.archive_of(connection, *self._version(connection, job))

        if (data := await self._database.read(read)) is None:
            raise NotFoundError("its files have been deleted, with its account", see="seabattle bot list")
        return data

    async def seeds(self, job: str, first: int) -> list[int]:
        _, tournament, bot = await self._database.read(self._parts, job)
        if (run := await self._database.read(run_of, tournament)) is None:
            raise ConflictError("this job is over")
        return [run.seed_for(bot, f"-{number}") for number in range(first, first + SEEDS_AT_ONCE)]

    async def busy_rivals(self, job: str) -> list[str] | None:
        _, tournament, _ = await self._database.read(self._parts, job)
        return await DirectHosting(self._database).busy_rivals(tournament)

    async def add_logs(self, job: str, by_game: Mapping[str, bytes]) -> None:
        def write(connection: Connection) -> None:
            _, tournament, bot = self._parts(connection, job)
            # A trial keeps only its author's log, or strangers' trials would push a rival's own logs out.
            if trials.account_of(connection, tournament) not in (None, bot):
                return
            _, version = self._version(connection, job)
            versions.lock_account(connection, bot)
            own = {
                game: text[: 3 * limits.LOG_END_BYTES]
                for game, text in by_game.items()
                if names.STREAM_ID.fullmatch(game)
                and names.run_account(names.tournament_of(game), bot) == job
            }
            if own and versions.is_kept(connection, bot, version):  # Or it has just been erased.
                bot_logs.add(connection, bot, own)

        await self._database.write(write)

    async def report(self, job: str, report: Report) -> None:
        def write(connection: Connection) -> None:
            versions.report(
                connection, *self._version(connection, job), report.status, report.log, report.rules
            )

        await self._database.write(write)


class RemoteWork:
    def __init__(self, api: ApiClient, holder: str) -> None:
        self._api = api
        self._root = ("workers", holder)

    async def poll(self, poll: Poll) -> Orders:
        return await self._api.call("POST", *self._root, gives=Orders, body=poll)

    async def archive(self, job: str) -> bytes:
        return await self._api.read(*self._root, job, "files")

    async def seeds(self, job: str, first: int) -> list[int]:
        return await self._api.call("GET", *self._root, job, "seeds", gives=list[int], first=first)

    async def busy_rivals(self, job: str) -> list[str] | None:
        (busy,) = await self._api.call("GET", *self._root, job, "rivals", gives=list[list[str] | None])
        return busy

    async def add_logs(self, job: str, by_game: Mapping[str, bytes]) -> None:
        await self._api.call("POST", *self._root, job, "logs", gives=object, body=by_game)

    async def report(self, job: str, report: Report) -> None:
        await self._api.call("POST", *self._root, job, "report", gives=object, body=report)
