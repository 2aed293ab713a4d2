"""An author's versions: listing them, going back to an earlier one, and their files and logs."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_errors import ConflictError, NotFoundError
from seabattle_protocol import names
from seabattle_protocol.entries import is_over
from seabattle_readmodel.boards import hand_in_of
from seabattle_store import bot_logs, jobs, log, versions
from seabattle_store.database import Database, time_now
from seabattle_store.versions import UNFINISHED, Choice, Version
from seabattle_tournaments.jobs.dispatch import live_workers
from seabattle_tournaments.jobs.forms import WAITS
from seabattle_tournaments.jobs.toolchains import missing_toolchain, problem_of
from seabattle_tournaments.saved_runs import game_seed

from .deadlines import Desk, check_open, desk_of, record_past_deadlines

_LEAST_DIGITS = 7


@dataclass
class Versions:
    """Newest first. `desk` says until when this account may hand in."""

    versions: list[Version]
    desk: Desk | None = None


async def explain_waiting(database: Database, found: Sequence[Version]) -> None:
    """Put into the log of each that the arena cannot build now why that is."""
    if unfinished := [one for one in found if one.status in UNFINISHED]:
        workers = (await database.read(live_workers)).values()
        for one in unfinished:
            if cause := problem_of(database, workers) or missing_toolchain(
                [*filter(None, workers)], one.language
            ):
                one.status, one.log = "waiting", WAITS.format(cause.rstrip("."))


def of_account(connection: Connection, bot: str) -> Versions:
    registry.find(connection, bot)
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
    registry.find(connection, bot)
    versions.lock_account(connection, bot)
    version, at = find_accepted(connection, bot, wanted), time_now(connection)
    if not by_organiser:
        if versions.last_chosen(connection, bot) == version.version:
            return version  # The same request has come again, perhaps after the deadline.
        check_open(connection, bot, at)
    record_past_deadlines(connection)
    versions.choose(connection, version, Choice(at, by_organiser))
    return find(connection, bot, version.version)


def archive_of(connection: Connection, bot: str, wanted: str) -> tuple[Version, bytes]:
    version = find(connection, bot, wanted)
    if (data := versions.archive_of(connection, bot, version.version)) is None:
        raise NotFoundError(f"version {version.number} has just been deleted", see="seabattle bot versions")
    return version, data


def log_of(connection: Connection, bot: str, game: str) -> str:
    """It is empty if the bot printed nothing, or if the log has given way to newer ones."""
    registry.find(connection, bot)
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
