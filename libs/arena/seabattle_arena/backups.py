"""A backup is one zip with the whole arena: its database, its secrets, and the runs of local bots."""

import asyncio
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec

from seabattle_errors import CommandError, InputError
from seabattle_stack import files
from seabattle_store import migrate, snapshots
from seabattle_store.database import Database, Sqlite
from seabattle_store.snapshots import Snapshot

_CONTENTS = "backup.json"
_HOME = "home/"


class Backup(msgspec.Struct):
    """What a backup says of itself. It is stored data."""

    format: Literal[1]
    made_at: int
    database: Snapshot


async def back_up(
    database: Database, home: Path, file: Path, secrets_for: Callable[[str | None], Mapping[str, str]]
) -> Backup:
    """Write it while the arena plays. The file appears only once it has been read back and found whole.

    `secrets_for` gives the secrets by their files' names, for the arena's public key.
    """
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".") as name:
        scratch, made_at = Path(name), int(time.time() * 1000)
        draft = files.create(scratch / "backup.zip")
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as packed:
            if isinstance(database, Sqlite):
                snapshot = await asyncio.to_thread(
                    snapshots.save_sqlite, Path(database.address), packed, scratch
                )
            else:
                snapshot = await database.write(snapshots.save_postgres, packed)
            for secret, text in secrets_for(snapshot.key).items():
                packed.writestr(f"{_HOME}{secret}", text)
            # After the database, since a run is saved before its tournament begins.
            for path in sorted(home.glob("runs/*/*")):
                with suppress(FileNotFoundError):
                    packed.write(path, f"{_HOME}{path.relative_to(home)}")
            packed.writestr(_CONTENTS, msgspec.json.encode(Backup(1, made_at, snapshot)))
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        with opened_backup(draft) as (_, backup):
            draft.replace(file)
    return backup


@contextmanager
def opened_backup(file: Path) -> Iterator[tuple[ZipFile, Backup]]:
    """Open it, and check all of it."""
    try:
        packed = ZipFile(file)
    except (BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"{file} is no backup that `seabattle db backup` made, or it is cut short") from None
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    with packed:
        try:
            backup = msgspec.json.decode(packed.read(_CONTENTS), type=Backup)
            snapshots.check_saved(packed, backup.database)
        except (KeyError, msgspec.DecodeError):
            raise InputError(f"{file} is no backup that this release's `db backup` could have made") from None
        except (BadZipFile, CommandError, EOFError, OSError, RuntimeError, ValueError, zlib.error) as error:
            raise InputError(f"{file} is damaged: {str(error)[:200]}") from None
        if backup.database.schema > migrate.REVISION:
            raise InputError(f"{file} is from a later release; upgrade seabattle")
        yield packed, backup


async def restore(database: Database, home: Path, packed: ZipFile, backup: Backup) -> None:
    """Fill an empty arena. The database comes last, so after a failure the same command works again."""
    if backup.database.is_embedded != isinstance(database, Sqlite):
        raise InputError(
            "this is the backup of an embedded arena; unset SEABATTLE_DATABASE_URL and SEABATTLE_BROKER_URL"
            if backup.database.is_embedded
            else "this is the backup of an arena on servers; set SEABATTLE_DATABASE_URL and "
            "SEABATTLE_BROKER_URL, as `seabattle stack up --no-services` and `stack env` do"
        )
    await database.read(snapshots.check_empty)
    for name in packed.namelist():
        if name.startswith(_HOME):
            _unpack(packed, name, home)
    if isinstance(database, Sqlite):
        await database.close()
        await asyncio.to_thread(snapshots.load_sqlite, packed, Path(database.address))
        await database.write(snapshots.take_up)
    else:
        await database.write(snapshots.load_postgres, packed, backup.database)


def _unpack(packed: ZipFile, name: str, home: Path) -> None:
    inside = PurePosixPath(name.removeprefix(_HOME))
    if inside.is_absolute() or ".." in inside.parts or not inside.parts:
        raise InputError(f"the backup has a file outside the home, {name[:100]!r}")
    if (
        (path := home / inside).is_file()
        and len(inside.parts) == 1
        and path.read_bytes() != packed.read(name)
    ):
        files.set_aside(path)  # This home's other arena may need it.
    with packed.open(name) as member, files.create(path).open("wb") as file:
        shutil.copyfileobj(member, file)
