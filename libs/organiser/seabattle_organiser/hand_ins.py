"""An author's versions: handing one in, and going back to an earlier one."""

import asyncio
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection

from seabattle_errors import ConflictError, NotFoundError, TooManyError
from seabattle_formats.hand_ins.archives import is_archive
from seabattle_formats.hand_ins.receiving import Received, receive
from seabattle_formats.hand_ins.recipes import QUICK_BYTES
from seabattle_protocol import limits, names
from seabattle_protocol.entries import is_over
from seabattle_readmodel.boards import hand_in_of
from seabattle_service.apart import run_apart
from seabattle_store import bot_logs, jobs, log, versions
from seabattle_store.database import Database
from seabattle_store.versions import UNFINISHED, Choice, Version

from .desk import Desk, admit, check_account, desk_of
from .saved_runs import game_seed
from .toolchains import await_kits, missing_toolchain

_FILENAME_CHARACTERS = 200
_LEAST_DIGITS = 7


@dataclass
class Versions:
    """Newest first. `desk` says until when this account may hand in."""

    versions: list[Version]
    desk: Desk | None = None


async def submit(
    database: Database,
    bot: str,
    filename: str,
    data: bytes,
    turns: asyncio.Semaphore,
    *,
    go_back: bool,
    by_organiser: bool,
) -> Version:
    """What cannot be unpacked raises. What has no bot in it is kept as a rejected version, for her to see.

    With `go_back`, files that are an earlier version's make that one play again.
    """
    # Its time is that of its arrival, so the queue before a deadline makes nobody late.
    choice = await database.read(admit, bot, by_organiser=by_organiser)
    async with turns:
        version, received = await _received(bot, filename, data)
    kits = await await_kits(database)
    if version.status == "waiting" and (missing := missing_toolchain(kits, version.language)):
        version.status, version.log = "rejected", missing
    return await database.write(_store, version, received, choice, go_back)


async def _received(bot: str, filename: str, data: bytes) -> tuple[Version, Received]:
    work = partial(receive, filename, data)
    is_quick = len(data) <= QUICK_BYTES and not is_archive(filename, data)
    received = await run_apart(work, is_quick=is_quick)
    version, _, files, archive, language, problem = received
    shown = "".join(c if c.isprintable() else "?" for c in filename[-_FILENAME_CHARACTERS:])
    found = Version(bot, version, 0, 0, shown, files, len(archive), language, [], "waiting", "")
    if problem:
        found.status, found.log = "rejected", problem
    return found, received


def _store(
    connection: Connection, version: Version, received: Received, choice: Choice, go_back: bool
) -> Version:
    versions.lock_account(connection, version.bot)
    kept = of_account(connection, version.bot).versions
    same = next((one for one in kept if one.version == version.version and one.status != "rejected"), None)
    if same:
        if go_back:
            versions.choose(connection, same, choice)
    elif sum(one.status in UNFINISHED for one in kept) >= limits.UNFINISHED_VERSIONS:
        raise TooManyError(
            f"{version.bot} has {limits.UNFINISHED_VERSIONS} versions being built; wait for one of them"
        )
    else:
        version.number = max((one.number for one in kept), default=0) + 1
        versions.add(connection, version, received.archive, received.fingerprint, choice)
        versions.prune(connection, version.bot)
    return find(connection, version.bot, version.version)


def of_account(connection: Connection, bot: str) -> Versions:
    check_account(connection, bot)
    return Versions(versions.of_account(connection, bot), desk_of(connection, bot))


def find(connection: Connection, bot: str, wanted: str) -> Version:
    """By its number, or by its hash or the start of that."""
    text = wanted.strip().lower().removeprefix("sha256:").removeprefix("#")
    for one in of_account(connection, bot).versions:
        if text == str(one.number) or (len(text) >= _LEAST_DIGITS and one.version.startswith(text)):
            return one
    raise NotFoundError(f"{bot} has no version {wanted[:80]!r}", see="seabattle bot versions")


def find_accepted(connection: Connection, bot: str, wanted: str) -> Version:
    if (version := find(connection, bot, wanted)).status != "accepted":
        raise ConflictError(
            f"version {version.number} is {version.status}, and only an accepted one can play"
        )
    return version


def choose(connection: Connection, bot: str, wanted: str, *, by_organiser: bool) -> Version:
    """It plays in the tournaments that start from now on."""
    choice = admit(connection, bot, by_organiser=by_organiser)
    versions.lock_account(connection, bot)
    versions.choose(connection, version := find_accepted(connection, bot, wanted), choice)
    return find(connection, bot, version.version)


def archive_of(connection: Connection, bot: str, wanted: str) -> tuple[Version, bytes]:
    version = find(connection, bot, wanted)
    if (data := versions.archive_of(connection, bot, version.version)) is None:
        raise NotFoundError(f"version {version.number} has just been deleted", see="seabattle bot versions")
    return version, data


def log_of(connection: Connection, bot: str, game: str) -> str:
    """It is empty if the bot printed nothing, or if the log has given way to newer ones."""
    check_account(connection, bot)
    data = bot_logs.find(connection, bot, game) if names.STREAM_ID.fullmatch(game) else None
    return (data or b"").decode(errors="backslashreplace").replace("\r\n", "\n")


def seed_of(connection: Connection, bot: str, game: str) -> int | None:
    """None unless the game is over, and one of this account's versions played it on a worker."""
    own = {one.version for one in of_account(connection, bot).versions}
    history = log.histories(connection, [game]).get(game) if names.STREAM_ID.fullmatch(game) else None
    if not (history and is_over(history) and hand_in_of(history, bot) in own):
        return None
    seed = jobs.seed_of(connection, names.tournament_of(game))
    return None if seed is None else game_seed(seed, bot, game)
