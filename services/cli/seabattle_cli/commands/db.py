"""`db`: back up, restore, migrate and pack the arena, and change its key."""

import asyncio
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import Annotated

from typer import Argument, Option

from seabattle_accounts.passwords import gateway_url
from seabattle_arena import backups, maintenance, room
from seabattle_errors import CommandError, ConflictError, InputError
from seabattle_protocol.signing import Signer
from seabattle_service.tasks import Retry, background
from seabattle_stack import files
from seabattle_store import keys, leases, migrate, snapshots
from seabattle_store.database import DiskFullError
from seabattle_store.packer import Packer, games_left
from seabattle_store.sequencing import Sequencer

from ..arenas import chosen_arena
from ..home_lock import unserved
from ..options import ArenaUrl, Commands, Json, Yes
from ..output import confirm, count, moment, print_json, size, warn
from ..room_tables import print_usage
from ..settings import KEY_FILE, Settings, read_settings
from ..wiring import STACK_PASSED_BY, USE_IT, WiredArena, database_of, open_arena, passes_stack_by

_REPORT_SECONDS = 15
_STEP_BYTES = 10_000_000

app = Commands()


@app.command("gateway-url")
def print_gateway_url() -> None:
    """Print the SEABATTLE_BROKER_URL for gateways, which is no administrator's."""
    if not (url := read_settings().broker_url):
        raise InputError("set SEABATTLE_BROKER_URL to the administrator's URL, from which it is worked out")
    print(gateway_url(url.get_secret_value()))


@app.command()
async def upgrade(
    partitions: Annotated[int | None, Option(min=1, max=256, help="Raise their number. 4 at first.")] = None,
    wait: Annotated[bool, Option("--wait", help="Wait for the servers to come up.")] = False,
) -> None:
    """Migrate the database, and declare the queues."""
    async with open_arena(checked=False, timeout=None) as arena:
        if arena.embedded:
            arena.warn(f"SEABATTLE_DATABASE_URL is not set, so this is the embedded arena in {arena.home}")
        attempt = partial(
            maintenance.upgrade, arena, None if arena.embedded else arena.management, partitions
        )
        await (Retry("waiting", 0.5).run(attempt) if wait else attempt())
    print(f"The database has schema {migrate.REVISION}.")


@app.command()
async def rebuild() -> None:
    """Make the projections again from the log."""
    async with open_arena(timeout=None) as arena:
        entries = await maintenance.rebuild(arena)
    print(f"The projections are made again from {entries:,} entries.")


@app.command()
async def pack() -> None:
    """Pack all finished games now, and give the room back to the disk."""
    async with open_arena(await _existing_arena(), timeout=None) as arena:
        before = await room.database_bytes(arena)
        async with _saying_what_it_needs(arena, copies=0):
            await arena.update_public_log()
            async with background(_say_how_far(packer := Packer(arena.database))):
                await packer.catch_up()
        print(f"Packed {count(packer.games, 'game')}.", flush=True)
        if left := await arena.database.read(games_left):
            print(f"{left:,} more are not in the public log yet. The running arena will pack them by itself.")
        # SQLite writes its copy twice: to a temporary file, and to its write-ahead log.
        async with _saying_what_it_needs(arena, copies=2):
            await arena.database.shrink()
        after = await room.database_bytes(arena)
    print(f"The database takes {size(after)}" + f", down from {size(before)}" * (after < before) + ".")


@asynccontextmanager
async def _saying_what_it_needs(arena: WiredArena, *, copies: int) -> AsyncIterator[None]:
    try:
        yield
    except* DiskFullError:
        most = _STEP_BYTES + copies * await room.kept_bytes(arena)
        raise CommandError(
            f"the disk is too full for this, which needs up to {size(most)} to work in. "
            "Free that much, and run it again. Nothing is lost, and what is packed stays packed"
        ) from None


async def _say_how_far(packer: Packer) -> None:
    while True:
        await asyncio.sleep(_REPORT_SECONDS)
        print(f"{count(packer.games, 'game')} so far. It is safe to stop.", file=sys.stderr, flush=True)


@app.command()
async def usage(as_json: Json = False, _: ArenaUrl = None) -> None:
    """Say what takes the room, and how long the disk will last."""
    if not read_settings().arena_url:
        await _existing_arena()
    async with chosen_arena() as arena:
        found = await room.show_usage(arena)
    (print_json if as_json else print_usage)(found)


@app.command("backup")
async def back_up(
    file: Annotated[Path, Argument(metavar="FILE", help="A new file, or - for standard output.")],
) -> None:
    """Save the whole arena in one file while it plays, and check that file."""
    # It does not migrate, so it can be run before an upgrade.
    settings, is_piped = await _existing_arena(), str(file) == "-"
    if is_piped and sys.stdout.isatty():
        raise InputError("a backup is no text; name a file, or send it to one with >")
    if not is_piped and (file.exists() or not file.parent.is_dir()):
        raise InputError(
            f"{file} exists already; name another" if file.exists() else f"there is no folder {file.parent}"
        )
    database = database_of(settings, None)
    with tempfile.TemporaryDirectory() if is_piped else nullcontext() as scratch:
        written = Path(scratch, "backup") if scratch else file
        try:
            backup = await backups.back_up(
                database, settings.folder, written, partial(_secrets_for, settings)
            )
        finally:
            await database.close()
        taken = size(written.stat().st_size)
        if is_piped:
            with written.open("rb") as whole:
                shutil.copyfileobj(whole, sys.stdout.buffer)
    print(
        f"Wrote and checked {'the backup' if is_piped else file}: {count(backup.database.events, 'event')} "
        f"as of {moment(backup.made_at)}, in {taken}.\n"
        "It has the signing key and the class's details, so keep it private.",
        file=sys.stderr if is_piped else sys.stdout,
    )


@app.command()
async def restore(file: Annotated[Path, Argument(metavar="FILE", help="Or - for standard input.")]) -> None:
    """Put a backup into an empty home or database."""
    if str(file) != "-":
        await _restore(file)
        return
    with tempfile.NamedTemporaryFile() as copy:  # A zip is read from its end.
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.flush()
        await _restore(Path(copy.name))


@app.command()
async def change_key(yes: Yes = False) -> None:
    """Sign with another key: the one that is set here, or else a new one. Stop the services first."""
    settings = await _existing_arena()
    async with open_arena(settings) as arena:
        known, signer = await arena.database.read(keys.newest_first), settings.existing_signer()
        path, seed = settings.folder / KEY_FILE, None
        if signer is None or [signer.key] == known[:1]:
            if settings.signing_key and (files.read(path) or "").strip() != settings.signing_seed():
                raise ConflictError("SEABATTLE_SIGNING_KEY is the arena's key already; set it to the new one")
            signer = Signer(bytes.fromhex(seed := token_hex(32)))
        if await arena.database.read(leases.any_held):
            raise ConflictError("a referee or a director is at work with the old key; stop them all first")
        confirm("Every watcher of this arena stops until it is given the new key", yes=yes)
        if seed:
            files.set_aside(path)
            files.write(path, seed)
        await arena.database.write(keys.change, signer.key)
        await Sequencer(arena.database, signer).sign()
    print(signer.key, flush=True)
    stale = " Unset SEABATTLE_SIGNING_KEY, which has the old one." if seed and settings.signing_key else ""
    print(f"This is the arena's public key from now on, so announce it.{stale}", file=sys.stderr)


async def _restore(file: Path) -> None:
    settings = _own_settings()
    with backups.opened_backup(file) as (packed, backup), unserved(settings.folder):
        arena = WiredArena(settings, database_of(settings, None))
        try:
            management = None if arena.embedded else arena.management
            await backups.restore(arena.database, arena.home, packed, backup)
            print(f"Restored {count(backup.database.events, 'event')}, as of {moment(backup.made_at)}.")
            await maintenance.upgrade(arena, management)
        finally:
            await arena.close()
    if (key := backup.database.key) and settings.signer().key != key:
        warn(
            f"SEABATTLE_SIGNING_KEY is not this arena's key, which is now in {settings.folder / KEY_FILE}. "
            "Before you start the services, unset it or set it to that, and so too the organiser's token."
        )


def _own_settings() -> Settings:
    """Refuse where the shell may well mean another arena than the one that these commands would reach."""
    if (settings := read_settings()).arena_url:
        raise InputError("this works only on the arena's own machine; there, unset SEABATTLE_ARENA_URL")
    if passes_stack_by(settings):
        raise InputError(STACK_PASSED_BY)
    return settings


async def _existing_arena() -> Settings:
    """Do the same for a command that would do harm on a mistyped home, or beside a stack that is down."""
    if (settings := _own_settings()).database_url:
        return settings
    has_arena = (settings.folder / "arena.db").exists()
    if (settings.folder / "stack").exists():
        way = f"run `seabattle stack up --no-services`, and then {USE_IT}"
        database = database_of(settings, None)
        is_empty = await database.read(snapshots.is_empty)
        await database.close()
        if is_empty:
            raise InputError(f"this shell uses the embedded arena, which is empty. For the stack's, {way}")
        warn(f"this is for the embedded arena, and not for this home's stack. For that, {way}")
    if not has_arena:
        raise InputError(f"{settings.home} has no arena; is SEABATTLE_HOME set as for the arena?")
    return settings


def _secrets_for(settings: Settings, key: str | None) -> Mapping[str, str]:
    signer = settings.existing_signer()
    if key and key != (signer and signer.key):
        raise InputError(
            f"a backup has the arena's signing key, {key[:12]}…, and this shell lacks it; "
            "set SEABATTLE_SIGNING_KEY as the referees have it"
        )
    return settings.secrets()
