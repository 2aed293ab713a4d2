"""The hand-in routes, as the command line calls them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from seabattle_client.api import ApiClient
from seabattle_errors import InputError, NotFoundError, UnavailableError
from seabattle_protocol import names
from seabattle_runner.hand_ins.archives import ONE_BOT, Files, pack
from seabattle_runner.hand_ins.bounds import too_large
from seabattle_runner.hand_ins.folders import read_path
from seabattle_store.trials import Trial
from seabattle_store.versions import UNFINISHED, Version
from seabattle_tournaments.jobs.toolchains import Toolchains

from .hand_ins import Versions
from .trials import NewTrial

_POLL_SECONDS = 0.1
_LONGEST_POLL_SECONDS = 1


def upload_of(name: str, files: Files) -> tuple[str, bytes]:
    """A filename and its bytes. Junk is left out here, so that it is not sent."""
    if len(files) == 1 and "/" not in (only := next(iter(files))) and files[only]:
        filename, data = only, files[only]
    else:
        filename, data = name if name.lower().endswith(".zip") else f"{name}.zip", pack(files)
    if len(data) > ONE_BOT.archive_bytes:
        raise too_large(filename, ONE_BOT.archive_bytes)
    return filename, data


def read_upload(path: Path, home: Path) -> tuple[str, bytes]:
    """`home` has the arena's keys, so it is never sent."""
    file, _, kind = path.name.rpartition(":")
    if kind.isidentifier() and file.endswith(".py") and not path.exists():
        raise InputError(
            f"leave out :{kind[:60]}, and hand in the file or its folder; the arena finds the class"
        )
    return upload_of(path.resolve().name or "bot", read_path(path, leaving_out=[home]))


class HandInClient:
    def __init__(self, api: ApiClient) -> None:
        """Its root is /api."""
        self._api = api

    async def toolchains(self) -> Toolchains:
        return await self._api.call("GET", "arena", "toolchains", gives=Toolchains)

    async def submit(self, bot: str, filename: str, data: bytes, *, go_back: bool = True) -> Version:
        name = filename.encode(errors="replace").decode()
        return await self._api.ask(
            "POST", *_versions(bot), gives=Version, body=data, filename=name, go_back=go_back
        )

    async def verdict(self, version: Version, watch: Callable[[Version], None] = lambda _: None) -> Version:
        """Wait for it, through a restart too, unless the arena says at once that it cannot build it now."""
        if version.status == "waiting" and version.log:
            return version
        seconds = _POLL_SECONDS
        while version.status in UNFINISHED:
            watch(version)
            await asyncio.sleep(seconds := min(seconds * 1.05, _LONGEST_POLL_SECONDS))
            with suppress(UnavailableError):
                version = await self.find(version.bot, version.version)
        return version

    async def versions(self, bot: str) -> Versions:
        return await self._api.call("GET", *_versions(bot), gives=Versions)

    async def find(self, bot: str, version: str) -> Version:
        return await self._api.call("GET", *_versions(bot, version), gives=Version)

    async def choose(self, bot: str, version: str) -> Version:
        return await self._api.ask("POST", *_versions(bot, version), "choose", gives=Version)

    async def archive(self, bot: str, version: str) -> bytes:
        return await self._api.read(*_versions(bot, version), "files")

    async def start_trial(self, bot: str, wanted: NewTrial) -> Trial:
        names.check_name(bot)
        return await self._api.ask("POST", "arena", "bots", bot, "trials", gives=Trial, body=wanted)


def _versions(bot: str, *version: str) -> tuple[str, ...]:
    names.check_name(bot)
    for text in version:
        if not text.lower().removeprefix("sha256:").removeprefix("#").isalnum():
            raise NotFoundError(f"{bot} has no version {text[:80]!r}", see="seabattle bot versions")
    return "bots", bot, "versions", *version
