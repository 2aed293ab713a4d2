"""Takes a hand-in in. No fault of the arena's costs its author the version or its time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from secrets import token_hex
from typing import NamedTuple
from weakref import WeakValueDictionary

import structlog
from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_competition.contest.events import Actor
from seabattle_competition.contest.state import Contest
from seabattle_errors import ConflictError, SeabattleError, TooManyError, UnavailableError
from seabattle_protocol import limits
from seabattle_runner.hand_ins.archives import Files, is_archive
from seabattle_runner.hand_ins.recipes import QUICK_BYTES
from seabattle_runner.hand_ins.tidying import Received, receive, receive_files
from seabattle_service.offload import offload
from seabattle_service.tasks import to_next_beat
from seabattle_store import contests, ladders, uploads, versions
from seabattle_store.database import Database, StoreError, time_now
from seabattle_store.versions import UNFINISHED, Choice, Version
from seabattle_tournaments.jobs.dispatch import live_workers
from seabattle_tournaments.jobs.toolchains import await_workers, missing_toolchain

from .freezing import admit, choice_of, counts_for, ever_counted
from .hand_ins import charge_unless_repeated, explain, find, is_repeated

_FILENAME_CHARACTERS = 200
_HELD_BYTES = 256 * 1024 * 1024
_RETRY_SECONDS = 1


class _Upload(NamedTuple):
    bot: str
    filename: str
    received: Received
    at: int
    go_back: bool
    by: Actor
    assignment: str | None
    reason: str | None

    def choice_in(self, contest: Contest) -> Choice:
        return choice_of(contest, self.bot, self.at, self.assignment, self.by)


class _HeldError(UnavailableError):
    def __init__(self, cause: StoreError) -> None:
        self.public_message = (
            f"{cause.public_message.partition(';')[0]}. This hand-in waits in the arena's memory, and keeps "
            "its time. Tell the organiser, and check later that it is among your versions"
        )
        super().__init__(self.public_message)


class Intake:
    """An upload that the database cannot store is held in memory, and `run` stores it as soon as it can."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unpacking = asyncio.Semaphore(2)
        self._turns = WeakValueDictionary[str, asyncio.Lock]()
        self._held: list[_Upload] = []
        self._failure = StoreError()

    @asynccontextmanager
    async def uploading(self, bot: str) -> AsyncIterator[None]:
        """Hold the account's freeze up while the block reads and submits an upload."""
        upload = token_hex(8)
        with suppress(StoreError):
            await self._database.write(uploads.begin, upload, bot)
        try:
            yield
        finally:
            with suppress(StoreError):
                await self._database.write(uploads.end, upload)

    async def submit(
        self,
        bot: str,
        filename: str,
        data: bytes | Files,
        *,
        seconds: float,
        go_back: bool,
        by: Actor,
        assignment: str | None = None,
        reason: str | None = None,
    ) -> Version:
        """What cannot be unpacked raises. What has no bot in it is kept as a rejected version.

        It took `seconds` to send. With `go_back`, files that are an earlier version's make that play again.
        """
        # Its time is that of its first byte, so neither a slow line nor a queue makes anybody late.
        at = await self._database.read(time_now) - int(1000 * min(seconds, limits.UPLOAD_GRACE_SECONDS))
        await self._database.read(registry.find, bot)
        async with self._turns.setdefault(bot, asyncio.Lock()):  # Or a small one could overtake a large one.
            async with self._unpacking:
                received = await (_unpacked(filename, data) if isinstance(data, bytes) else tidied(data))
            version = await self._store(_Upload(bot, filename, received, at, go_back, by, assignment, reason))
        if version.status == "waiting":
            with suppress(ConflictError):
                if missing := missing_toolchain(await await_workers(self._database), version.language):
                    version = await self._database.write(_reject_unless_offered, version, missing)
        await explain(self._database, [version])
        return version

    async def _store(self, upload: _Upload) -> Version:
        before = [one for one in self._held if one.bot == upload.bot]  # Hers are stored in their order.
        if not before:
            try:
                return await self._database.write(_store, upload, is_held=False)
            except StoreError as failure:
                self._failure = failure
        elif before[-1].received.version == upload.received.version:
            raise _HeldError(self._failure)
        else:
            upload.choice_in(await self._database.read(contests.of_account, upload.bot))  # It may refuse.
        if sum(len(one.received.archive) for one in (*self._held, upload)) > _HELD_BYTES:
            raise self._failure
        self._held.append(upload)
        raise _HeldError(self._failure)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(to_next_beat(_RETRY_SECONDS))
            with suppress(StoreError):
                while self._held:
                    try:
                        await self._database.write(_store, self._held[0], is_held=True)
                    except StoreError:
                        raise
                    except SeabattleError as refusal:  # Her account or her deadline has changed meanwhile.
                        structlog.get_logger().warning("held_hand_in_refused", cause=str(refusal))
                    del self._held[0]


async def _unpacked(filename: str, data: bytes) -> Received:
    is_quick = len(data) <= QUICK_BYTES and not is_archive(filename, data)
    return await offload(partial(receive, filename, data), is_quick=is_quick)


async def tidied(files: Files) -> Received:
    """Give a draft's files as a hand-in of them would be."""
    return await offload(partial(receive_files, files), is_quick=sum(map(len, files.values())) <= QUICK_BYTES)


def _store(connection: Connection, upload: _Upload, *, is_held: bool) -> Version:
    bot, filename, received, *_ = upload
    held = contests.Held(connection, registry.find(connection, bot).contest, by=upload.by)
    versions.lock_account(connection, bot)
    kept = versions.of_account(connection, bot)
    same = next((one for one in kept if one.version == received.version), None)
    try:
        choice = upload.choice_in(held.contest)
    except ConflictError:
        if same and is_repeated(held, same, upload.assignment):
            return same
        raise

    def charge() -> None:
        if not is_held:  # She has been told that it keeps its time, and cannot be told otherwise now.
            charge_unless_repeated(held, bot, received.version, choice)

    if same and same.status != "rejected":
        if upload.go_back or not counts_for(held, same, choice.assignment):
            charge()
            versions.choose(connection, same, choice)
            admit(held, same, choice, upload.reason)
    else:
        if not is_held:
            _check_queue(connection, bot, kept)
        charge()
        shown = "".join(c if c.isprintable() else "?" for c in filename[-_FILENAME_CHARACTERS:])
        number, size = max((one.number for one in kept), default=0) + 1, len(received.archive)
        version = Version(
            bot,
            received.version,
            number,
            0,
            shown,
            received.files,
            size,
            received.language,
            [],
            "waiting",
            "",
        )
        if received.problem:
            version.status, version.log = "rejected", received.problem
        versions.add(connection, version, received.archive, received.fingerprint, choice)
        admit(held, version, choice, upload.reason)
        versions.prune(connection, bot, partial(_needed, held, bot))
    return find(connection, bot, received.version)


def _needed(held: contests.Held, bot: str) -> set[str]:
    """Or an author could push her frozen version out in mid-round, and lose the rest to chosen rivals."""
    return ever_counted(held, bot) | ladders.versions_at_play(held.connection, bot)


def _check_queue(connection: Connection, bot: str, kept: list[Version]) -> None:
    """Those that wait for the arena do not keep her from handing in, up to all that she may keep."""
    unfinished = [one for one in kept if one.status in UNFINISHED]
    if len(unfinished) < limits.UNFINISHED_VERSIONS:
        return
    workers, failed = [*filter(None, live_workers(connection).values())], versions.failed_at(connection, bot)
    moving = sum(
        one.version not in failed and not missing_toolchain(workers, one.language) for one in unfinished
    )
    if moving >= limits.UNFINISHED_VERSIONS or len(unfinished) >= limits.VERSIONS:
        raise TooManyError(f"{bot} has {len(unfinished)} versions being built; wait for one of them").coded(
            "too_many_builds"
        )


def _reject_unless_offered(connection: Connection, version: Version, missing: str) -> Version:
    """If the arena has built this language before, it is only short of that worker for now."""
    if not versions.has_accepted(connection, version.language):
        versions.report(connection, version.bot, version.version, "rejected", missing, [])
    return find(connection, version.bot, version.version)
