"""Builds a command's own bots that are to play in a sandbox."""

import asyncio
from pathlib import Path

from msgspec.structs import replace

from seabattle_errors import CommandError, InputError
from seabattle_stack.files import create

from .builds.building import sandbox_problem
from .builds.cache import Builds
from .builds.local_files import files_of
from .entrants import Entrant
from .hand_ins.archives import Files, pack, unpack
from .hand_ins.tidying import version_of
from .processes.program import ProgramError
from .sandbox.limits import Sandbox


class LocalBuilds:
    """What it builds stays for as long as this process lives."""

    def __init__(self, home: Path, sandbox: Sandbox) -> None:
        self._home = home
        self._sandbox = sandbox
        self._builds = Builds(home / "builds")
        self._trial: asyncio.Task[str | None] | None = None

    async def built(self, bot: Entrant, copy: Path | None = None) -> Entrant:
        """Any other bot comes back as it is. Raises `ProgramError` for the bot's own faults.

        Its files are kept in `copy`, and once it has a version they come from there.
        """
        if not bot.sandboxed:
            return bot
        self._trial = self._trial or asyncio.create_task(sandbox_problem())
        if problem := await self._trial:
            raise CommandError(problem)
        try:
            files = await asyncio.to_thread(self._files, bot, copy)

            async def fetch() -> Files:
                return files

            version = version_of(files)
            return replace(bot, version=version, built=await self._builds.get(version, fetch, self._sandbox))
        except InputError as error:
            raise ProgramError(f"cannot start {bot.name}: {error}".replace("\n", "\n  ")) from None

    def _files(self, bot: Entrant, copy: Path | None) -> Files:
        if copy and bot.version:
            files = unpack(copy.name, copy.read_bytes(), whole=True) if copy.exists() else {}
            if version_of(files) != bot.version:
                raise InputError(f"{copy} no longer has the files that it started with")
            return files
        files = files_of(bot.command or "", Path(bot.folder), [self._home])
        if copy:
            create(copy).write_bytes(pack(files))
        return files
