"""Sends a hand-in from this machine to a gateway, and waits for its verdict."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from seabattle_arena.arena import RemoteArena
from seabattle_errors import InputError, UnavailableError
from seabattle_protocol import names
from seabattle_runner.hand_ins.archives import ONE_BOT, Files, pack
from seabattle_runner.hand_ins.bounds import too_large
from seabattle_runner.hand_ins.folders import read_path
from seabattle_store.versions import UNFINISHED, Version

from .hand_ins import show_version

_POLL_SECONDS = 0.1
_LONGEST_POLL_SECONDS = 1


def upload_of(name: str, files: Files) -> tuple[str, bytes]:
    """Give a filename and its bytes. Junk is left out here, so that it is not sent."""
    if len(files) == 1 and "/" not in (only := next(iter(files))) and files[only]:
        filename, data = only, files[only]
    else:
        filename, data = name if name.lower().endswith(".zip") else f"{name}.zip", pack(files)
    if len(data) > ONE_BOT.archive_bytes:
        raise too_large(filename, ONE_BOT.archive_bytes)
    return filename, data


def read_upload(path: Path, home: Path) -> tuple[str, bytes]:
    """Read a file or a folder. `home` has the arena's keys, so it is never sent."""
    file, _, kind = path.name.rpartition(":")
    if kind.isidentifier() and file.endswith(".py") and not path.exists():
        raise InputError(
            f"leave out :{kind[:60]}, and hand in the file or its folder; the arena finds the class"
        )
    return upload_of(path.resolve().name or "bot", read_path(path, leaving_out=[home]))


async def upload(
    arena: RemoteArena, bot: str, filename: str, data: bytes, *, go_back: bool = True
) -> Version:
    names.check_name(bot)
    query = {"filename": filename.encode(errors="replace").decode(), "go_back": go_back}
    path = ("api", "bots", bot, "versions")
    version: Version = await arena.api.call("POST", *path, gives=Version, body=data, query=query, once=True)
    return version


async def await_verdict(
    arena: RemoteArena, version: Version, watch: Callable[[Version], None] = lambda _: None
) -> Version:
    """Wait for it, through a restart too, unless the arena says at once that it cannot build it now."""
    if version.status == "waiting" and version.log:
        return version
    seconds = _POLL_SECONDS
    while version.status in UNFINISHED:
        watch(version)
        await asyncio.sleep(seconds := min(seconds * 1.05, _LONGEST_POLL_SECONDS))
        with suppress(UnavailableError):
            version = await show_version(arena, version.bot, version.version)
    return version
