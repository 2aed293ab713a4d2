"""Fixes what plays for each entrant: an account's chosen version, or a sandboxed bot's files."""

import dataclasses
import re
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, TypeAlias

from msgspec.structs import replace

from seabattle_arena.arena import Arena, LocalArena
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.events import TournamentStarted
from seabattle_errors import ConflictError, NotFoundError
from seabattle_protocol.tournament_stream import rulesets_of
from seabattle_runner.entrants import Entrant, LocalBuilds
from seabattle_runner.probing import Trial
from seabattle_runner.processes.program import ProgramError
from seabattle_store import versions
from seabattle_store.checks import Check, Clocks, failure, fitness
from seabattle_store.versions import Version

from .hosting import BotKey
from .jobs.toolchains import await_workers, missing_toolchain
from .ladders import ladder_table
from .lineup import for_each, problems_in
from .plans import TournamentFile

_SLOWEST = re.compile(r"^ok +(\S+): .*; slowest move (\d+) ms$", re.MULTILINE)


@dataclass
class HandIn:
    """An account's chosen version. `is_late` marks one that was chosen after its author's deadline."""

    version: str
    number: int
    rules: list[str]
    is_late: bool = False


@dataclass
class AccountStatus:
    """`barred` says why it may enter no tournament, if it may not."""

    name: str
    title: str | None
    cut_off: bool
    online: bool
    capacity: int | None
    version: str | None
    hand_in: HandIn | None = None
    barred: str | None = None


# Gives those of some accounts that are registered, by name. The contest says which version each one plays,
# unless a name is like `ada:3`.
LookUp: TypeAlias = Callable[[Collection[str]], Awaitable[Mapping[str, AccountStatus]]]


@dataclass
class Entries:
    setup: TournamentStarted
    entrants: list[Entrant]
    broken: dict[str, str]  # By name: why it cannot play.
    warnings: list[str] = field(default_factory=list)
    checks: dict[str, list[Check]] = field(default_factory=dict)  # Of the hand-ins.


async def fix_entries(
    arena: Arena,
    look_up: LookUp,
    setup: TournamentStarted,
    entrants: Sequence[Entrant],
    broken: Mapping[str, str],
    *,
    hand_ins_only: bool = False,
    copies: Path | None = None,
) -> Entries:
    """Settle what plays for each entrant. `copies` is a folder that keeps sandboxed bots' files."""
    built, problems = await build_all(arena, entrants, broken, copies)
    entries = Entries(setup, built, {**broken, **problems})
    registered = [bot for bot in built if bot.command is None]
    aliases = [bot.name for bot in registered if bot.owner]
    found = await look_up([*(bot.wanted for bot in registered), *aliases]) if registered else {}
    if taken := next((name for name in aliases if name in found), None):
        raise ConflictError(
            f"a version would play as {taken}, which is an account's name; enter it by its hash"
        )
    accounts, handed_in = {bot.name: found[bot.wanted] for bot in registered if bot.wanted in found}, {}
    for name, account in ((bot.name, bot.account) for bot in registered):
        if name not in accounts:
            entries.broken[name] = f"@{account} is not registered; run `seabattle bot add {account}`"
        elif barred := accounts[name].barred:
            entries.broken[name] = barred
        elif hand_in := accounts[name].hand_in:
            handed_in[name] = hand_in.version
            if hand_in.is_late:
                entries.warnings.append(
                    f"@{name} plays version {hand_in.number}, which was chosen after the deadline. "
                    f"To play another, enter it as @{name}:VERSION"
                )
        elif hand_ins_only:
            entries.broken[name] = f"@{name} has no accepted hand-in, and this tournament takes only those"
    if own := {name: version for name, version in handed_in.items() if name not in aliases}:
        entries.checks = await check_workers(arena, own)
    for bot in (bot for bot in registered if bot.name in handed_in):
        if bot.owner:
            entries.checks[bot.name] = (await check_workers(arena, {bot.owner: handed_in[bot.name]}))[
                bot.owner
            ]
        _hold_to_checks(entries, bot.name)
    entries.entrants = [replace(bot, version=handed_in.get(bot.name, bot.version)) for bot in built]
    players = (
        replace(
            player,
            local=player.local or bot.is_handed_in,
            title=accounts[bot.name].title if bot.name in accounts else player.title,
            version=bot.version,
            owner=bot.owner,
        )
        for player, bot in zip(setup.players, entries.entrants, strict=True)
    )
    entries.setup = replace(setup, players=tuple(players))
    return entries


def _hold_to_checks(entries: Entries, name: str) -> None:
    """A hand-in that has failed all the rulesets is broken. One that has failed some plays for the others."""
    known, rulesets = entries.checks[name], rulesets_of(entries.setup)
    clocks = Clocks(entries.setup.move_ms, entries.setup.game_ms)
    failed, unchecked = [], set()
    for rules in rulesets:
        if check := failure(known, rules, clocks):
            failed.append(f"the hand-in of @{name} failed its check under {rules.name}: {check.problem}")
        elif fitness(known, [rules], None) is not True:
            unchecked.add(rules.name)
    if len(failed) == len(rulesets):
        entries.broken[name] = failed[0]
    else:
        entries.warnings += failed
    if unchecked:
        entries.warnings.append(
            f"the hand-in of @{name} was not checked under {', '.join(sorted(unchecked))}"
        )


@use_case("POST /api/hosting/playable")
async def check_workers(
    arena: LocalArena, wanted: Annotated[dict[BotKey, str], Body(1024 * 1024)]
) -> dict[str, list[Check]]:
    """Refuses unless the running workers can play these versions, by account. Gives each one's checks."""
    workers, found = await await_workers(arena.database), {}
    for bot, version in wanted.items():
        kept = {one.version: one for one in await arena.database.read(versions.of_account, bot)}
        if version not in kept:
            raise NotFoundError(f"{bot} has no version {version[:80]!r}", see="seabattle bot versions")
        if missing := missing_toolchain(workers, kept[version].language):
            raise ConflictError(f"@{bot} cannot play now. {missing}")
        found[bot] = _with_times(kept[version])
    return found


def _with_times(version: Version) -> list[Check]:
    """Older checks have no times, but their log has each game's slowest move."""
    slowest = dict(_SLOWEST.findall(version.log))
    return [
        dataclasses.replace(one, thinking_ms=int(slowest[one.rules]))
        if one.thinking_ms is None and one.rules in slowest
        else one
        for one in version.checks
    ]


async def build_all(
    arena: Arena, entrants: Sequence[Entrant], out: Collection[str], copies: Path | None
) -> tuple[list[Entrant], dict[str, str]]:
    """Build the sandboxed ones that are not `out`. Also give the problems of those that fail."""
    found, builds = {bot.name: bot for bot in entrants}, LocalBuilds(arena.home, arena.sandbox)

    async def build(bot: Entrant) -> Trial:
        try:
            found[bot.name] = await builds.built(bot, copies and copies / f"{bot.name}.zip")
        except ProgramError as error:
            return Trial(str(error))
        return Trial(None)

    trials = await for_each([bot for bot in entrants if bot.sandboxed and bot.name not in out], build)
    return list(found.values()), problems_in(trials)


async def seeded(arena: Arena, entered: TournamentFile, ladder: str | None) -> TournamentFile:
    """Order the bots by a ladder's ratings, with the unrated last. A gauntlet's first bot stays first."""
    if ladder is None:
        return entered
    rated = [row for row in (await ladder_table(arena, ladder)).standings if row.elo is not None]
    rated.sort(key=lambda row: -(row.elo or 0))
    places = {f"@{row.account}" if row.account else row.bot: place for place, row in enumerate(rated)}

    def place_of(bot: Entrant) -> int:
        if entered.setup.format == "gauntlet" and bot is entered.entrants[0]:
            return -1
        return places.get(bot.command or f"@{bot.account}", len(places))

    entrants = sorted(entered.entrants, key=place_of)
    players = {player.name: player for player in entered.setup.players}
    setup = replace(entered.setup, players=tuple(players[bot.name] for bot in entrants))
    return entered._replace(setup=setup, entrants=entrants)
