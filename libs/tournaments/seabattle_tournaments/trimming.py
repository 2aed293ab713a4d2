"""Keeps the home's `runs` within its limits. The oldest logs, copies and runs go first.

To measure the folder takes a look at every file. So whoever adds to it also adds to a tally, and it is
measured only when enough has come. The tally is a file's length, which any process can add to without a lock.
"""

import asyncio
import os
import shutil
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

import msgspec

from seabattle_arena import reading
from seabattle_arena.arena import Arena
from seabattle_errors import SeabattleError
from seabattle_protocol import limits
from seabattle_runner.processes.logs import BotLog
from seabattle_stack import files
from seabattle_store.usage import bytes_in

from .saved_runs import Run, log_path, run_folder, saved_run

_TALLY, _DROPPED = "runs.tally", "runs.dropped"
_TROUBLE = ".trouble"  # Ends the name of an empty file beside a log in which the arena has made a remark.
_BLOCK = 4096  # The least that a file takes, and what a byte of the tally stands for.
_RUN_BYTES = 50_000  # More than a run takes, so that no trim has thousands to ask the arena about.
_LOOK_SECONDS = 1

IsOver: TypeAlias = Callable[[str], Awaitable[bool]]


class _Item(NamedTuple):
    at: float
    path: str
    size: int


class KeptLog(BotLog):
    """A local bot's log of one game, in the home."""

    def __init__(self, home: Path, game: str, bot: str) -> None:
        super().__init__(path := log_path(home, game, bot))
        self._home, self._file = home, path
        self._has_remark = False

    def note(self, remark: str) -> None:
        super().note(remark)
        if self._file and not self._has_remark:
            self._has_remark = True
            with suppress(OSError):
                files.create(Path(f"{self._file}{_TROUBLE}"))

    def close(self) -> None:
        was_open = not self.is_closed
        super().close()
        if was_open and self.seen and self._file:
            _add_to_tally(self._home, bytes_in(self._file))


def logs_dropped_until(home: Path) -> int:
    """Give the time of the newest log that has been dropped, or 0."""
    with suppress(OSError, ValueError):
        return int(files.read(home / _DROPPED) or 0)
    return 0


@asynccontextmanager
async def trimming(home: Path, arena: Arena | None = None, run: Run | None = None) -> AsyncIterator[None]:
    """Trim beside the block and after it, whenever that is due. `run` is the one that the block plays.

    Without an `arena` to say which tournaments are over, it drops only logs.
    """

    async def is_over(tournament: str) -> bool:
        if arena and not (run and run.id == tournament):
            with suppress(SeabattleError):  # It may be another arena's, and unfinished there.
                return not (await reading.stream_status(arena, tournament)).open
        return False

    async def watch() -> None:
        while not done.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), _LOOK_SECONDS)
            if _take_tally(home):
                await trim(home, is_over)

    if run:
        copies = (run_folder(home, run.id) / f"{bot.name}.zip" for bot in run.entrants if bot.sandboxed)
        _add_to_tally(home, _RUN_BYTES + sum(map(bytes_in, copies)))
    done = asyncio.Event()
    watching = asyncio.create_task(watch())
    try:
        await asyncio.sleep(0)  # So that it looks once, however short the block is.
        yield
        done.set()
        await watching
    finally:
        watching.cancel()


async def trim(home: Path, is_over: IsOver) -> None:
    """Drop what is over the limits, but for all that an unfinished tournament needs to go on."""
    copies, runs = await asyncio.to_thread(_trim_logs, home)
    for one in _past(copies, limits.RUN_COPIES_BYTES):
        if await is_over((folder := Path(one.path)).name):
            await asyncio.to_thread(_delete, folder.glob("*.zip"))
    for one in sorted(runs, reverse=True)[limits.RUNS :]:
        folder = Path(one.path)
        if await asyncio.to_thread(_may_go, home, folder.name) and await is_over(folder.name):
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)


def _may_go(home: Path, tournament: str) -> bool:
    """One that says whose entry played under which pseudonym stays, since grades may hang on that."""
    with suppress(OSError, ValueError, msgspec.DecodeError):
        return (run := saved_run(home, tournament)) is not None and not any(bot.label for bot in run.entrants)
    return False


def _trim_logs(home: Path) -> tuple[list[_Item], list[_Item]]:
    """Drop logs. Give the folders that have copies, with the size of those, and the folders that have runs.

    Logs of trouble are what commands point to, so they have room of their own, which no chatter can take.
    """
    logs: dict[bool, list[_Item]] = defaultdict(list)
    copies, runs = list[_Item](), list[_Item]()
    for folder in _entries_of(home / "runs"):
        found = {one.name: one for one in _entries_of(folder.path)}
        zips: list[_Item] = []
        for name, entry in found.items():
            if name.endswith((".log", ".zip", "run.json")) and (item := _item_of(entry)):
                if name.endswith(".log"):
                    logs[name + _TROUBLE in found].append(item)
                else:
                    (zips if name.endswith(".zip") else runs).append(item._replace(path=folder.path))
        if zips:
            copies.append(max(zips)._replace(size=sum(one.size for one in zips)))
    dropped = _past(logs[False], limits.LOCAL_LOGS_BYTES) + _past(logs[True], limits.TROUBLE_LOGS_BYTES)
    _delete(Path(one.path + ending) for one in dropped for ending in ("", _TROUBLE))
    for emptied in {Path(one.path).parent for one in dropped}:
        with suppress(OSError):  # Only those of `bot run` can be empty.
            emptied.rmdir()
    if dropped:
        with suppress(OSError):
            files.write(home / _DROPPED, str(max(int(1000 * max(dropped).at), logs_dropped_until(home))))
    return copies, runs


def _past(items: list[_Item], most: int) -> list[_Item]:
    """Give the oldest, for which there is no room. The newest always stays."""
    newest_first, total = sorted(items, reverse=True), 0
    for number, one in enumerate(newest_first):
        if (total := total + one.size) > most and number:
            return newest_first[number:]
    return []


def _entries_of(folder: str | Path) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        yield from entries


def _item_of(entry: os.DirEntry[str]) -> _Item | None:
    with suppress(OSError):  # Another command may be trimming too.
        status = entry.stat()
        return _Item(status.st_mtime, entry.path, _blocks(status.st_size) * _BLOCK)
    return None


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _blocks(size: int) -> int:
    return -(-size // _BLOCK)


def _add_to_tally(home: Path, size: int) -> None:
    with suppress(OSError):
        tally = os.open(home / _TALLY, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            os.write(tally, b"." * _blocks(size))
        finally:
            os.close(tally)


def _take_tally(home: Path) -> bool:
    """Say whether a trim is due, and if so begin the tally again. Of several commands, one is told yes."""
    if bytes_in(home / _TALLY) * _BLOCK >= limits.RUNS_TRIMMED_EVERY_BYTES:
        with suppress(OSError):
            (home / _TALLY).unlink()
            return True
    return False
