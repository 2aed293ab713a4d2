"""An author's versions: listing them, going back to an earlier one, and their files and logs."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import (
    BotName,
    GameId,
    OptionalAssignment,
    OptionalContest,
    VersionName,
)
from seabattle_arena.use_cases import use_case
from seabattle_competition.contest.events import Actor, AssignmentPlan
from seabattle_errors import ConflictError, NotFoundError
from seabattle_protocol import names
from seabattle_protocol.entries import is_over
from seabattle_readmodel.boards import hand_in_of
from seabattle_readmodel.rulings import tournament_setup
from seabattle_store import bot_logs, checks, contests, draft_runs, jobs, log, versions
from seabattle_store.checks import Check
from seabattle_store.database import Database, time_now
from seabattle_store.versions import UNFINISHED, Absence, Choice, Version
from seabattle_tournaments.jobs.dispatch import live_workers
from seabattle_tournaments.jobs.forms import WAITS
from seabattle_tournaments.jobs.toolchains import Toolchains, missing_toolchain, problem_of, toolchains
from seabattle_tournaments.saved_runs import game_seed

from .daily import charge_choice, ladder_notice
from .freezing import admit, choice_of, counts_for
from .windows import Window, window_of

_LEAST_DIGITS = 7


@dataclass
class Versions:
    """Newest first. `desk` says until when this account may hand in.

    `latest` is the hash of the one that was handed in or gone back to last, whatever its verdict.
    """

    versions: list[Version]
    desk: Window | None = None
    latest: str | None = None


async def explain(database: Database, found: Sequence[Version]) -> None:
    """Say of one account's versions why the arena cannot build each now, or which ladders it stays off."""
    if accepted := [one for one in found if one.status == "accepted"]:
        await database.read(_add_absences, accepted)
    if unfinished := [one for one in found if one.status in UNFINISHED]:
        workers = (await database.read(live_workers)).values()
        for one in unfinished:
            if cause := problem_of(database, workers) or missing_toolchain(
                [*filter(None, workers)], one.language
            ):
                one.status, one.log = "waiting", WAITS.format(cause.rstrip("."))


def _add_absences(connection: Connection, found: Sequence[Version]) -> None:
    contest = contests.name_of(connection, bot := found[0].bot)
    ladders = checks.open_ladders(connection, contest)
    own = versions.accepted(connection, bot).get(bot, []) if ladders else []
    for one in found:
        one.stays_off = []
    for terms in ladders:
        fitness = terms.fitness
        plays = next((one.number for one in own if fitness(one.checks) is True), None)
        # An earlier version is checked only once a ladder has need of it.
        next_up = next((one.number for one in own if isinstance(fitness(one.checks), bool)), None)
        for one in found:
            if isinstance(fit := fitness(one.checks), Check):
                one.stays_off.append(Absence(terms.ladder, fit, plays))
            elif not fit and one.number == next_up:
                one.stays_off.append(Absence(terms.ladder, None, plays))
            if one.number == plays and (notice := ladder_notice(connection, terms, bot)):
                one.log = f"{one.log}\n{notice}".lstrip()


@use_case("GET /api/toolchains")
async def offered_toolchains(arena: LocalArena, contest: OptionalContest = None) -> Toolchains:
    """What a hand-in can use and must pass: the workers' languages and packages, the limits, and the rules.

    It tells of the assignment that is due next. For an author who is signed in, that is her own.
    """
    author = arena.caller.account if arena.caller else None
    return await toolchains(arena.database, arena.policy, *await arena.database.read(_due, contest, author))


@use_case("GET /api/bots/{name}/versions")
async def list_versions(arena: LocalArena, name: BotName) -> Versions:
    """An account's versions. This and the routes below are for its authors and the staff alone."""
    found = await arena.database.read(of_account, name)
    await explain(arena.database, found.versions)
    return found


@use_case("GET /api/bots/{name}/versions/{version}")
async def show_version(arena: LocalArena, name: BotName, version: VersionName) -> Version:
    """One version, by its number, its hash, or the first seven digits or more of that."""
    found = await arena.database.read(find, name, version)
    await explain(arena.database, [found])
    return found


@use_case("POST /api/bots/{name}/versions/{version}/choose", once=True)
async def choose_version(
    arena: LocalArena,
    name: BotName,
    version: VersionName,
    assignment: OptionalAssignment = None,
    reason: str | None = None,
) -> Version:
    """Makes an accepted version the one that plays, in the tournaments that start from now on.

    The staff may name an `assignment` that has closed. That is a ruling, and it is graded again.
    Their `reason` goes into the history.
    """
    found = await arena.database.write(_choose, name, version, assignment, reason, arena.actor)
    await explain(arena.database, [found])
    return found


@use_case("GET /api/bots/{name}/versions/{version}/files")
async def version_files(arena: LocalArena, name: BotName, version: VersionName) -> bytes:
    """A version's files, as a zip."""
    found = await arena.database.read(find, name, version)
    if (data := await arena.database.read(versions.archive_of, name, found.version)) is None:
        raise NotFoundError(f"version {found.number} has just been deleted", see="seabattle bot versions")
    return data


@use_case("GET /api/bots/{name}/logs/{game}")
async def hand_in_log(arena: LocalArena, name: BotName, game: GameId) -> bytes:
    """What its hand-in printed in a game that is over. It is empty if there is none, or no longer."""
    await arena.database.read(registry.find, name)
    stored = await arena.database.read(bot_logs.find, name, game)
    return readable(stored.data).encode() if stored else b""


def readable(printed: bytes) -> str:
    return printed.decode(errors="backslashreplace").replace("\r\n", "\n")


@use_case("GET /api/bots/{name}/seeds/{game}")
async def hand_in_seed(
    arena: LocalArena, name: BotName, game: GameId, player: BotName | None = None
) -> int | None:
    """The `seed` of its prompts. It is null unless a worker played her version, and the game is over.

    `player` is that version's name in the game, where it is not the account's, such as `ada-v2`.
    """
    return await arena.database.read(_seed_of, name, game, player or name)


def _due(connection: Connection, name: str | None, author: str | None) -> tuple[str, AssignmentPlan]:
    contest = contests.find(connection, name or (author and contests.name_of(connection, author)))
    return contest.name, contest.present(author, time_now(connection)).plan


def of_account(connection: Connection, bot: str) -> Versions:
    registry.find(connection, bot)
    return Versions(
        versions.of_account(connection, bot),
        window_of(connection, bot),
        versions.latest(connection, bot),
    )


def find(connection: Connection, bot: str, wanted: str) -> Version:
    """Find a version by its number, or by its hash or the start of that."""
    text = wanted.strip().lower().removeprefix("sha256:").removeprefix("#")
    registry.find(connection, bot)
    for one in versions.of_account(connection, bot):
        if text == str(one.number) or (len(text) >= _LEAST_DIGITS and one.version.startswith(text)):
            return one
    raise NotFoundError(f"{bot} has no version {wanted[:80]!r}", see="seabattle bot versions")


def find_accepted(connection: Connection, bot: str, wanted: str) -> Version:
    if (version := find(connection, bot, wanted)).status != "accepted":
        raise ConflictError(
            f"version {version.number} is {version.status}, and only an accepted one can play"
        ).coded("not_accepted", number=version.number)
    return version


def _choose(
    connection: Connection,
    bot: str,
    wanted: str,
    assignment: str | None,
    reason: str | None,
    by: Actor,
) -> Version:
    held = contests.Held(connection, registry.find(connection, bot).contest, by=by)
    versions.lock_account(connection, bot)
    version = find_accepted(connection, bot, wanted)
    try:
        choice = choice_of(held.contest, bot, held.at, assignment, by)
    except ConflictError:
        if is_repeated(held, version, assignment):
            return version
        raise
    charge_unless_repeated(held, bot, version.version, choice)
    versions.choose(connection, version, choice)
    admit(held, version, choice, reason)
    return find(connection, bot, version.version)


def charge_unless_repeated(held: contests.Held, bot: str, version: str, choice: Choice) -> None:
    """To choose again what was chosen last changes nothing, and is what follows a lost answer."""
    if versions.last_chosen(held.connection, bot) != version:
        charge_choice(held.connection, held.contest, bot, choice)


def is_repeated(held: contests.Held, version: Version, assignment: str | None) -> bool:
    """Say whether a choice that comes too late was made in time, and only its answer was lost."""
    is_last = versions.last_chosen(held.connection, version.bot) == version.version
    return is_last and (assignment is None or counts_for(held, version, assignment))


def _seed_of(connection: Connection, bot: str, game: str, player: str) -> int | None:
    own = {one.version for one in of_account(connection, bot).versions}
    if run := draft_runs.private(connection, bot, names.tournament_of(game)):
        own.add(run.version)
    history = log.histories(connection, [game]).get(game)
    if not (history and is_over(history) and hand_in_of(history, player) in own):
        return None
    # A rival may have handed in the very same files.
    setup = tournament_setup(connection, names.tournament_of(game))
    if player != bot and not (
        setup and any(one.name == player and one.owner == bot for one in setup.players)
    ):
        return None
    seed = jobs.seed_of(connection, names.tournament_of(game))
    return None if seed is None else game_seed(seed, player, game)
