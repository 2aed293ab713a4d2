"""Lists, changes and removes accounts, and takes them off ladders."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated

from sqlalchemy import Connection

from seabattle_accounts import hellos, registry
from seabattle_accounts.connections import states_of
from seabattle_accounts.kinds import REGISTERED, REMOVED
from seabattle_accounts.students import PRIVATE, Student, login_key
from seabattle_arena.arena import Arena, LocalArena
from seabattle_arena.ids import (
    BotName,
    ByName,
    LadderName,
    OptionalContest,
)
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.contest.events import DeedNoted
from seabattle_competition.contest.state import Contest
from seabattle_competition.ladder.events import OptedIn, OptedOut
from seabattle_competition.ladder.table import LadderReport
from seabattle_errors import ConflictError, NotFoundError
from seabattle_formats.files import FILE_BYTES
from seabattle_protocol.names import BOT_NAME
from seabattle_store import contests, versions
from seabattle_store.database import time_now
from seabattle_tournaments.entries import AccountStatus, HandIn, LookUp
from seabattle_tournaments.ladders import ask_ladder, ladder_table

from .freezing import counting_now
from .hand_ins import show_version
from .roster.comparing import with_telling_titles
from .teams import teams_in

_NAMES_IN_A_URL = 100


@dataclass
class ListedAccount(AccountStatus):
    """`is_title_telling` marks a public title that shows who somebody is.

    A team has `members`, and its label as its `full_name`. Each of those has that label as her `team`. One
    that is `struck` has been disqualified.
    """

    roster_id: str | None = None
    full_name: str | None = None
    email: str | None = None
    is_title_telling: bool = False
    login: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    canvas_id: str | None = None
    team: str | None = None
    members: list[str] | None = None
    struck: bool = False


@dataclass
class Details:
    """One that is left out stays as it is, and one that is empty is taken away."""

    title: str | None = None
    roster_id: str | None = None
    full_name: str | None = None
    email: str | None = None
    login: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    canvas_id: str | None = None


@dataclass
class Password:
    """The only copy. It is null for a student who was registered already, and keeps her own."""

    name: str
    password: str | None


def as_typed(sent: Student) -> Student:
    """Tidy what a person has typed into a form."""
    details = {field: (text or "").strip() or None for field, text in vars(sent).items() if field != "name"}
    return Student(sent.name.strip().lower(), **details)


@use_case("GET /api/contest/people")
async def everybody(arena: LocalArena, contest: OptionalContest = None) -> dict[str, list[Student]]:
    """Everybody who has ever had an account, under `registered`, `removed` or `erased`.

    Unless a contest is named, they are those of the whole arena.
    """
    if contest:
        await arena.database.read(contests.find, contest)
    return await arena.database.read(registry.people, contest)


@use_case("GET /api/contest/names")
async def taken_names(arena: LocalArena) -> list[str]:
    """The names of the accounts of every contest, which no new account can have."""
    return await arena.database.read(registry.taken_names)


def why_idle(contest: Contest, account: str) -> str | None:
    """Say why an account enters no tournament or trial, if it does not."""
    if account in contest.struck_from(None):
        return f"@{account} is disqualified"
    if team := contest.team_of.get(account):
        return f"@{account} plays in the team @{team}"
    return (
        f"the team @{account} has no members"
        if account in contest.teams and not contest.members(account)
        else None
    )


@use_case("GET /api/contest/accounts")
async def list_accounts(
    arena: LocalArena, name: list[ByName] | None = None, contest: OptionalContest = None
) -> list[ListedAccount]:
    """A contest's registered accounts: who is online, and which version each has chosen.

    Those that are named are found in any contest, unless one is given.
    """
    database = arena.database
    if name is None:
        contest = (await database.read(contests.find, contest)).name
    accounts, said = await database.read(registry.registered), await database.read(hellos.latest)
    people, teams = await everybody(arena, contest), await database.read(teams_in, contest)
    students, telling = {one.name: one for one in people[REGISTERED]}, with_telling_titles(people, teams)
    students |= {one.name: Student(one.name, full_name=one.label) for one in teams}
    members = {one.name: one.members for one in teams}
    wanted = [one for one in accounts if one in students and (name is None or one in name)]
    every = await database.read(contests.every)
    struck = {account for one in every for account in one.struck_from(None)}
    barred = {account: why_idle(one, account) for one in every for account in one.idle()}
    in_time = await database.read(counting_now)
    handed_in = {
        bot: HandIn(one.version, one.number, one.rules, in_time.get(bot) != one.version)
        for bot, one in (await database.read(versions.chosen)).items()
    }
    async with arena.bus().connect() as link:
        states = await states_of(database, link, wanted)
    return [
        ListedAccount(
            *accounts[bot],
            online=states[bot] == "online",
            capacity=said[bot].capacity if bot in said else None,
            version=said[bot].version if bot in said else None,
            hand_in=handed_in.get(bot),
            barred=barred.get(bot),
            is_title_telling=bot in telling,
            members=members.get(bot),
            struck=bot in struck,
            **{field: getattr(students[bot], field) for field in (*PRIVATE, "team")},
        )
        for bot in wanted
    ]


def accounts_in(arena: Arena) -> LookUp:
    """Give the function with which a tournament looks its entrants up."""

    async def look_up(names: Collection[str]) -> dict[str, ListedAccount]:
        wanted = list({account for name in names if BOT_NAME.fullmatch(account := name.partition(":")[0])})
        found = dict[str, ListedAccount]()
        for at in range(0, len(wanted), _NAMES_IN_A_URL):
            found |= {one.name: one for one in await list_accounts(arena, wanted[at : at + _NAMES_IN_A_URL])}
        for name in names:
            account, _, pin = name.partition(":")
            if pin and account in found:
                found[name] = await _pinned(arena, found[account], pin)
        return found

    return look_up


async def _pinned(arena: Arena, account: ListedAccount, pin: str) -> ListedAccount:
    """One who has since joined a team may still be entered with a version of her own."""
    try:
        version = await show_version(arena, account.name, pin)
    except NotFoundError:
        return replace(
            account, barred=f"@{account.name} has no version {pin[:12]}, or its files have been pruned"
        )
    if version.status != "accepted":
        return replace(account, barred=f"version {version.number} of @{account.name} is {version.status}")
    barred = account.barred if account.struck else None
    return replace(account, hand_in=HandIn(version.version, version.number, version.rules), barred=barred)


@use_case("PATCH /api/contest/students")
async def describe(arena: LocalArena, students: Annotated[list[Student], Body(4 * FILE_BYTES)]) -> None:
    """Changes several students' details. One that is left out stays, and one that is empty is taken away."""
    found = await arena.database.read(registry.contests_among, [one.name for one in students])
    for one in students:
        arena.check_contest(found.get(one.name), f"the account {one.name[:50]!r}")
    await arena.registry.describe(students)
    for contest in set(found.values()):
        deeds = (DeedNoted("details_changed", name) for name in sorted(found) if found[name] == contest)
        await arena.database.write(contests.note, contest, arena.actor, *deeds)


@use_case("PATCH /api/contest/students/{name}")
async def edit(arena: LocalArena, name: BotName, details: Annotated[Details, Body(64 * 1024)]) -> None:
    """Changes her title or her private details."""
    await arena.database.read(_check_login, name, details.login)
    await describe(
        arena, [Student(name, **{key: text and text.strip() for key, text in vars(details).items()})]
    )


def _check_login(connection: Connection, name: str, login: str | None) -> None:
    hers = registry.find(connection, name, REMOVED)
    if login_key(login) != login_key(hers.login):
        refuse_login(connection, login, hers.contest)


def refuse_login(connection: Connection, login: str | None, contest: str) -> None:
    """Raise if somebody in the contest has this login. The refusal is for the organiser's eyes alone."""
    for row in registry.called(connection, login or "", contest):
        if login_key(row.login) == login_key(login):
            raise ConflictError(f"{row.name} has the login {row.login!r} already").coded(
                "login_taken", bot=row.name, login=row.login
            )


@use_case("POST /api/contest/students/{name}/password", once=True)
async def reset_password(arena: LocalArena, name: BotName) -> Password:
    """Gives her a new password."""
    contest = await arena.database.read(contests.of_account, name)
    if name in contest.teams:
        error = ConflictError(
            f"{name} is a team, and each of its members has a password of her own. "
            "To reset any of those also lets it back in after a flood"
        )
        raise error.coded("team_has_no_password", bot=name)
    await arena.database.read(registry.find, name)
    # First, since a password lets whoever has it act as her.
    await arena.database.write(contests.note, contest.name, arena.actor, DeedNoted("password_reset", name))
    return Password(name, await arena.registry.reset(name))


@use_case("DELETE /api/contest/students/{name}")
async def remove(arena: LocalArena, name: BotName) -> None:
    """Takes away her sign-in and her place on ladders. Her work is kept, so it can be undone."""
    contest = await arena.database.read(contests.of_account, name)
    if name in contest.teams:
        error = ConflictError(
            f"{name} is a team. To break it up, take its members out: `seabattle contest team leave`"
        )
        raise error.coded("team_is_not_removed", bot=name)
    await arena.registry.remove(name, arena.actor)


@use_case("POST /api/contest/students/{name}/restore")
async def restore(arena: LocalArena, name: BotName) -> None:
    """Undoes her removal."""
    await arena.registry.let_in(name, REMOVED, arena.actor)


@use_case("DELETE /api/ladders/{ladder}/bots/{name}")
async def leave_ladder(arena: LocalArena, ladder: LadderName, name: BotName) -> LadderReport:
    """Takes an account out of the table, and out of play. If the organiser does, only she can undo it."""
    return await _set_playing(arena, ladder, name, plays=False)


@use_case("PUT /api/ladders/{ladder}/bots/{name}")
async def join_ladder(arena: LocalArena, ladder: LadderName, name: BotName) -> LadderReport:
    """Brings back an account that has left. Any other joins by itself."""
    return await _set_playing(arena, ladder, name, plays=True)


@use_case("GET /api/ladders/{ladder}/bots/{name}/may-opt")
async def may_opt(arena: LocalArena, ladder: LadderName, name: BotName) -> bool:
    """Whether its author may now take an account off the ladder, or bring it back."""
    report = await ladder_table(arena, ladder)
    if (await arena.database.read(registry.find, name)).contest != report.contest:
        return False
    is_stopped = report.status in ("closing", "closed") or name in (*report.taken_off, *report.struck)
    return not is_stopped and await arena.database.read(_has_time, report, name)


def _has_time(connection: Connection, ladder: LadderReport, account: str) -> bool:
    contest, at = contests.find(connection, ladder.contest), time_now(connection)
    assignment = contest.named_or_present(ladder.assignment, account, at)
    return not assignment.is_past(account, at)


async def _set_playing(arena: LocalArena, ladder: str, name: str, *, plays: bool) -> LadderReport:
    report, by_organiser = await ladder_table(arena, ladder), arena.actor != "author"
    if (await arena.database.read(registry.find, name)).contest != report.contest:
        raise ConflictError(f"{ladder} is another contest's ladder").coded("other_contest", bot=name)
    # The organiser may still take off one who has left, so that she cannot come back.
    is_out = name in (report.taken_off if by_organiser and not plays else report.opted_out)
    if plays != is_out:
        is_on = any(row.account == name for row in report.standings)
        if plays and not is_on and report.status in ("closing", "closed"):
            raise ConflictError(f"{ladder} is {report.status} without {name}, and takes nobody new")
        return report
    if not by_organiser and not await arena.database.read(_has_time, report, name):
        act = f"put {name} back on" if plays else f"take {name} off"
        raise ConflictError(f"hand-ins are closed, so only the organiser can now {act} {ladder}").coded(
            "ladder_frozen"
        )
    return await ask_ladder(arena, ladder, (OptedIn if plays else OptedOut)(name, by_organiser))
