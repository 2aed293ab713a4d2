"""Everyone's code in one zip: a folder for each account, with the hand-in that counts."""

import asyncio
import io
import time
from collections.abc import AsyncIterator
from datetime import UTC
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from seabattle_arena.arena import LocalArena
from seabattle_arena.use_cases import use_case
from seabattle_errors import ConflictError
from seabattle_store import versions
from seabattle_store.database import Database

from .class_list import ClassList, class_list
from .gradebook import gradebook

# No account's name has a dot, so it is no folder's.
INDEX = "index.csv"


class _Outlet(io.RawIOBase):
    """It cannot seek, so the zip is written from start to end, and can be sent as it is made."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def take(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken


async def class_code(database: Database, listed: ClassList, index: bytes) -> AsyncIterator[bytes]:
    """Only one hand-in is in memory at a time."""
    outlet = _Outlet()
    with ZipFile(outlet, "w", ZIP_DEFLATED) as whole:
        whole.writestr(INDEX, index)
        for student in listed.students:
            if (one := student.hand_in) and not one.gone:
                data = await database.read(versions.archive_of, student.name, one.version)
                if data is None:
                    raise ConflictError(f"the hand-in of {student.name} has just been deleted; ask again")
                await asyncio.to_thread(_copy, data, whole, student.name, one.at)
                yield outlet.take()
    yield outlet.take()


def _copy(data: bytes, whole: ZipFile, folder: str, at: int) -> None:
    """Its paths were made safe when it was handed in."""
    with ZipFile(io.BytesIO(data)) as own:
        for member in own.infolist():
            copy = ZipInfo(f"{folder}/{member.filename}", time.gmtime(at // 1000)[:6])
            copy.create_system, copy.external_attr = member.create_system, member.external_attr
            whole.writestr(copy, own.read(member), ZIP_DEFLATED)


@use_case("GET /api/contest/code")
async def everyones_code(arena: LocalArena) -> AsyncIterator[bytes]:
    """Everyone's code as of her own deadline, as a zip with a folder for each account."""
    listed = await class_list(arena)
    return class_code(arena.database, listed, gradebook(listed.students, UTC))
