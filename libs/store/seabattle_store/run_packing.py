"""Packs the games of a command that has an embedded arena to itself, such as `match`.

Such a command fills one core. So a second process packs beside a long one, which packs only what is left.
"""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from seabattle_errors import UnavailableError
from seabattle_service.offload import offload
from seabattle_service.tasks import background, first_to_end

from . import log
from .database import Database, Sqlite
from .packer import Packer

# Fewer are packed sooner than a process starts.
_EVENTS_FOR_A_PROCESS = 25_000
_LOOK_SECONDS = 0.5


@asynccontextmanager
async def packing_beside(database: Database) -> AsyncIterator[None]:
    """Pack beside the block and after it. A failure leaves the rest to the next command."""
    assert isinstance(database, Sqlite)
    before = await database.read(log.length)
    async with background(_start_when_worth_it(database, before)):
        yield
    with suppress(UnavailableError):
        # No more than it has added, so that it does not wait for all of an earlier release's games.
        await Packer(database).catch_up(await database.read(log.length) - before)


async def _start_when_worth_it(database: Sqlite, before: int) -> None:
    with suppress(UnavailableError):
        while await database.read(log.length) - before < _EVENTS_FOR_A_PROCESS:
            await asyncio.sleep(_LOOK_SECONDS)
        # Not nice, since the referee waits while it writes.
        await offload(partial(_pack_for, os.getpid(), Path(database.address)), niceness=0)


def _pack_for(command: int, path: Path) -> None:
    async def await_its_end() -> None:
        while os.getppid() == command:
            await asyncio.sleep(_LOOK_SECONDS)

    asyncio.run(first_to_end(Packer(Sqlite(path), behind_events=0).run(), await_its_end()))
