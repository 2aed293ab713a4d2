"""The hand-ins that this machine has built. It is only a cache: a version's files are all that it needs."""

import asyncio
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

import msgspec

from seabattle_errors import UnavailableError
from seabattle_protocol import names
from seabattle_service.offload import offload

from ..cpu_usage import CORES
from ..hand_ins.archives import Files
from ..hand_ins.recipes import QUICK_BYTES, Recipe, recipe_of
from ..processes.program import Program
from ..sandbox.limits import MB, Sandbox
from ..sandbox.machine import this_machine
from .building import build
from .noexec import noexec_problem, runs_own_program
from .toolchains import BUILD_EDITION, Commands, commands_of

# So many builds are kept, and so many bytes. Drafts have room of their own, so they push no version out.
_KEPT = {False: (200, 2048 * MB), True: (100, 512 * MB)}
_RECORD = "build.json"
_ONLY_A_DRAFT = "draft"  # An empty file, which goes once the same files are used as a version.


class Built(msgspec.Struct, frozen=True):
    folder: str
    commands: Commands
    sandbox: Sandbox
    log: str = ""
    rules: tuple[str, ...] = ()  # Those that it claims.
    remark: str = ""  # As in `Program`.

    def program(self, name: str) -> Program:
        _, run, settings, greets = self.commands
        return Program(name, run, Path(self.folder), greets, settings, self.remark, sandbox=self.sandbox)


class _Record(msgspec.Struct):
    recipe: Recipe
    paths: list[str]
    size: int
    log: str


class Builds:
    """A folder of builds.

    Several processes may share the folder. One that uses a build holds a lock, which keeps it there.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._turns = {is_draft: asyncio.Semaphore(CORES) for is_draft in (False, True)}
        self._locks: dict[str, list[int]] = {}

    async def get(
        self, version: str, fetch: Callable[[], Awaitable[Files]], sandbox: Sandbox, *, is_draft: bool = False
    ) -> Built:
        """Give a version's build, making it if need be.

        It stays until `release`, or our end. Raises `InputError` for the hand-in's faults, and
        `UnavailableError` if it could not run from here.
        """
        place = self._folder / f"{version}-{await asyncio.to_thread(_machine_key, sandbox)}"
        while (lock := _lock(place)) is None:
            async with self._turns[is_draft]:
                if not place.exists():
                    await self._build(place, await fetch(), sandbox, is_draft=is_draft)
        record = msgspec.json.decode((place / _RECORD).read_bytes(), type=_Record)
        if runs_own_program(record.recipe) and (problem := noexec_problem(self._folder)):
            os.close(lock)
            raise UnavailableError(problem)
        self._locks.setdefault(folder := str(place / "bot"), []).append(lock)
        if not is_draft:
            (place / _ONLY_A_DRAFT).unlink(missing_ok=True)
        place.touch()
        return Built(
            folder,
            commands_of(record.recipe, record.paths, sandbox.limits),
            sandbox,
            record.log,
            record.recipe.rules,
        )

    def release(self, built: Built) -> None:
        os.close((locks := self._locks[built.folder]).pop())
        if not locks:
            del self._locks[built.folder]

    async def _build(self, place: Path, files: Files, sandbox: Sandbox, *, is_draft: bool) -> None:
        is_quick = sum(map(len, files.values())) <= QUICK_BYTES
        recipe = await offload(partial(recipe_of, files), is_quick=is_quick)
        commands, made, log = commands_of(recipe, files, sandbox.limits), files, ""
        await asyncio.to_thread(self._prune)
        with self._staging() as staging:
            if commands.build:
                await asyncio.to_thread(_write, staging / "source", files)
                made, log = await build(staging / "source", files, commands, sandbox)
                await asyncio.to_thread(shutil.rmtree, staging / "source")
            await asyncio.to_thread(_write, staging / "bot", made)
            record = _Record(recipe, list(files), sum(map(len, made.values())), log)
            await asyncio.to_thread(_write_synced, staging / _RECORD, msgspec.json.encode(record))
            if is_draft:
                (staging / _ONLY_A_DRAFT).touch()
            try:
                staging.rename(place)
            except OSError:
                if not place.exists():  # Or another process was quicker.
                    raise

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        while (lock := _lock(staging := Path(tempfile.mkdtemp(dir=self._folder, prefix=".")))) is None:
            pass  # It was pruned before we had the lock.
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            os.close(lock)

    def _prune(self) -> None:
        """Delete builds that are over the limits.

        The least recently used go first, and with them what killed processes left half built.
        """
        found, counts, sizes = [], Counter[bool](), Counter[bool]()
        for place in self._folder.glob("*"):
            with suppress(OSError):
                found.append((place.stat().st_mtime, place))
        for _, place in sorted(found, reverse=True):
            counts[is_draft := (place / _ONLY_A_DRAFT).exists()] += 1
            with suppress(OSError, msgspec.DecodeError):
                sizes[is_draft] += msgspec.json.decode((place / _RECORD).read_bytes(), type=_Record).size
            most, most_bytes = _KEPT[is_draft]
            if place.name.startswith(".") or counts[is_draft] > most or sizes[is_draft] > most_bytes:
                _delete(place)

    def versions(self) -> set[str]:
        return {place.name[:64] for place in self._folder.glob("*") if names.VERSION.match(place.name)}

    def discard(self, versions: Collection[str]) -> None:
        """Delete their builds and any that were left half built, but for those that some process is using."""
        for place in list(self._folder.glob("*")):
            if place.name.startswith(".") or place.name[:64] in versions:
                _delete(place)


def _delete(place: Path) -> None:
    if (lock := _lock(place, alone=True)) is not None:
        with suppress(OSError):  # Renamed first, so that nobody finds half of it.
            shutil.rmtree(place.rename(place.with_name(f".gone-{place.name.removeprefix('.gone-')}")))
        os.close(lock)


def _lock(place: Path, *, alone: bool = False) -> int | None:
    """Lock a folder, and give the descriptor to close. None if it is gone, or cannot be had `alone`."""
    import portalocker  # Every match imports this module, and few build anything.

    try:
        lock = os.open(place, os.O_RDONLY | os.O_DIRECTORY)
    except (FileNotFoundError, NotADirectoryError):
        return None
    with suppress(portalocker.AlreadyLocked, FileNotFoundError):
        portalocker.lock(lock, portalocker.LOCK_EX | portalocker.LOCK_NB if alone else portalocker.LOCK_SH)
        if os.path.samestat(os.fstat(lock), place.stat()):
            return lock
    os.close(lock)
    return None


def _machine_key(sandbox: Sandbox) -> str:
    """Give a digest of what a build depends on here.

    A build is made again if a toolchain changes, or the built-ins that it might copy are forbidden.
    """
    tools = [(tool, Path(tool).stat().st_mtime_ns) for tool in this_machine().toolchains.values()]
    return sha256(repr((tools, sandbox.limits.built_ins, BUILD_EDITION)).encode()).hexdigest()[:8]


def _write(folder: Path, files: Files) -> None:
    """Write files for any user to read and run: an archive from Windows cannot say which are programs."""
    for path, data in files.items():
        (file := folder / path).parent.mkdir(parents=True, exist_ok=True)
        _write_synced(file, data)
    for made in (folder, *folder.rglob("*")):
        made.chmod(0o755)


def _write_synced(file: Path, data: bytes) -> None:
    """Write a file and sync it, or a power cut could leave a build that looks whole and has empty files."""
    with file.open("wb") as opened:
        opened.write(data)
        opened.flush()
        os.fsync(opened.fileno())
