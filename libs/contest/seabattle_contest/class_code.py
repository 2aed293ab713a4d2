"""Everyone's code in one zip: a folder for each account, with the hand-in that counts."""

import io
import stat
from collections.abc import AsyncIterator, Iterator
from datetime import UTC, datetime
from zipfile import ZipFile

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import OptionalAssignment, OptionalContest
from seabattle_arena.use_cases import use_case
from seabattle_errors import ConflictError
from seabattle_store import versions
from seabattle_store.database import Database

from .class_list import ClassList, class_list
from .gradebook import gradebook

# No account's name has a dot, so it is no folder's.
INDEX = "index.csv"
_MODE = stat.S_IFREG | 0o644


async def class_code(database: Database, listed: ClassList, index: bytes) -> AsyncIterator[bytes]:
    """Yield the zip in parts. Only one hand-in is in memory at a time."""
    # Both are slow to import.
    from anyio import from_thread, to_thread
    from stream_zip import ZIP_AUTO, stream_zip

    def files() -> Iterator[tuple[str, datetime, bytes]]:
        yield INDEX, datetime.now(UTC), index
        # One who has left a team may keep an earlier version than its own, so its members come last.
        in_order = sorted(listed.students, key=lambda student: student.desk.account == student.player)
        for account, one in sorted({student.player: student.hand_in for student in in_order}.items()):
            if one and not one.gone:
                archive = from_thread.run(database.read, versions.archive_of, account, one.version)
                if archive is None:
                    raise ConflictError(f"the hand-in of {account} has just been deleted; ask again")
                at = datetime.fromtimestamp(one.at // 1000, UTC)
                with ZipFile(io.BytesIO(archive)) as own:  # Its paths were made safe when it was handed in.
                    yield from ((f"{account}/{path}", at, own.read(path)) for path in own.namelist())

    members = ((path, at, _MODE, ZIP_AUTO(len(data), level=6), [data]) for path, at, data in files())
    # The library's own async form would have us unpack each hand-in on the event loop.
    parts = iter(stream_zip(members))
    while part := await to_thread.run_sync(next, parts, b""):
        yield part


@use_case("GET /api/contest/code")
async def everyones_code(
    arena: LocalArena, contest: OptionalContest = None, assignment: OptionalAssignment = None
) -> AsyncIterator[bytes]:
    """Everyone's code as of her own deadline, as a zip with a folder for each account."""
    listed = await class_list(arena, contest=contest, assignment=assignment)
    return class_code(arena.database, listed, gradebook(listed, UTC))
