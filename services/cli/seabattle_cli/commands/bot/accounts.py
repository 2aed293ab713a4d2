"""`bot add`, and the other commands for accounts."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from seabattle_accounts.kinds import REGISTERED, REMOVED
from seabattle_accounts.students import Student, check_details
from seabattle_arena.arena import Arena
from seabattle_bus.address import ArenaAddress
from seabattle_contest import accounts, erasing, students
from seabattle_contest.accounts import ListedAccount
from seabattle_contest.assignments import ContestReport, contest_meant, list_contests
from seabattle_contest.finding import account_called, find_account
from seabattle_contest.roster import Columns, roster_in
from seabattle_contest.roster.comparing import Comparison, with_telling_titles
from seabattle_contest.sign_up import list_applicants
from seabattle_contest.students import in_words
from seabattle_contest.teams import list_teams
from seabattle_errors import InputError
from seabattle_formats.files import FILE_BYTES, read_bytes
from seabattle_protocol.names import check_name
from seabattle_protocol.pseudonyms import is_pseudonym

from ...arenas import chosen_arena
from ...options import (
    ArenaUrl,
    Commands,
    Json,
    Yes,
    tidied,
)
from ...output import (
    confirm,
    count,
    plain,
    print_csv,
    print_json,
    print_table,
    short_hash,
    some_of,
    warn,
)
from ..contest.asking import ask_at_terminal
from ..contest.options import Contest

_OLD_TITLES = "An old title stays in the signed events of the tournaments and ladders that it has played in."
_HANDED_OVER = ("roster_id", "full_name", "email", "login", "team")
_NAME_HELP = "An account's name, or its owner's login."
Name = Annotated[str, Argument(metavar="NAME", help=_NAME_HELP)]
Within = Annotated[
    str | None, Option("--contest", metavar="NAME", callback=tidied, help="Look in this contest alone.")
]


def _column(holding: str) -> Any:
    return Option(metavar="COLUMN", help=f"The heading or number of the roster's column of {holding}.")


app = Commands()


@app.command()
async def add(
    name: Annotated[str | None, Argument(metavar="[NAME]")] = None,
    title: Annotated[str | None, Option(help="For display, in any script.")] = None,
    login: Annotated[
        str | None,
        Option(metavar="TEXT", help="A private way to sign in. With no NAME, the account gets a pseudonym."),
    ] = None,
    contest: Contest = None,
    roster: Annotated[
        Path | None,
        Option("--from", metavar="FILE", help="A class's roster: CSV, .xlsx, .ods, or a name on each line."),
    ] = None,
    name_column: Annotated[
        str | None, _column("accounts' names, or of logins in a contest with points")
    ] = None,
    title_column: Annotated[str | None, _column("titles, which are public")] = None,
    id_column: Annotated[str | None, _column("ids for your gradebook")] = None,
    full_name_column: Annotated[str | None, _column("people's names, which stay private")] = None,
    team_column: Annotated[str | None, _column("teams. With `none`, it makes no teams")] = None,
    yes: Annotated[
        bool, Option("--yes", help="Confirm that the roster's changed rows are the same people.")
    ] = False,
    different: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="The changed row that was taken for this account is somebody new."),
    ] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Register a bot, or a whole class, and print the URL that each connects to."""
    columns = Columns(name_column, title_column, id_column, full_name_column, team_column)
    if roster and not (name or title or login):
        await _add_all(roster, columns, contest, different or [], yes=yes, as_json=as_json)
    elif any(columns) or different:
        raise InputError("a column is chosen for a roster, so give --from FILE and no NAME")
    elif (name or login) and not roster:
        await _add_one(Student(name or "", title, login=login), contest, yes=yes, as_json=as_json)
    else:
        raise InputError("give either a NAME or --login, or else --from FILE")


@app.command()
async def reset(name: Name, contest: Within = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Give a bot a new password, and let it back in if it was cut off."""
    async with chosen_arena() as arena:
        _check_address(arena)
        name = await account_called(arena, name, contest)
        _hand_over(arena, await accounts.reset_password(arena, name), as_json=as_json)


@app.command()
async def remove(name: Name, contest: Within = None, _: ArenaUrl = None) -> None:
    """Take away an account's sign-in and its place on ladders. Its work is kept, for `bot restore`."""
    async with chosen_arena() as arena:
        await accounts.remove(arena, name := await account_called(arena, name, contest))
    print(f"{name} is removed, and its work is kept. To undo this: seabattle bot restore {name}")


@app.command()
async def restore(name: Name, contest: Within = None, _: ArenaUrl = None) -> None:
    """Undo `bot remove`. The account has its password, its versions and its ratings again."""
    async with chosen_arena() as arena:
        found = await find_account(arena, name, contest)
        was_removed = any(
            one.name == found.name for one in (await accounts.everybody(arena, found.contest))[REMOVED]
        )
        await accounts.restore(arena, found.name)
    print(
        f"{found.name} {'is restored, with its password and its work' if was_removed else 'is not removed'}."
    )


@app.command()
async def erase(
    names: Annotated[list[str] | None, Argument(metavar="[NAME…]", help=_NAME_HELP)] = None,
    contest: Within = None,
    everybody: Annotated[bool, Option("--all", help="Erase every account of that contest.")] = False,
    yes: Yes = False,
    _: ArenaUrl = None,
) -> None:
    """Delete accounts' code, logs and private details for good. Their signed games stay."""
    if everybody == bool(names) or (everybody and not contest):
        raise InputError("give either some NAMEs, or --all with --contest NAME")
    async with chosen_arena() as arena:
        people = await accounts.everybody(arena, contest)
        known = {one.name: _called(one) for one in (*people[REGISTERED], *people[REMOVED])}
        for team in await list_teams(arena, contest):
            members = " and ".join(known.get(one, one) for one in team.members)
            known[team.name] = f"the team {team.name}" + f", which is the work of {members}" * bool(members)
        known |= {one.name: _called(one) for one in await list_applicants(arena, contest)}
        found = [await account_called(arena, name, contest) for name in names] if names else known
    if not (wanted := list(dict.fromkeys(found))):
        print(f"{contest} has no accounts left to erase.")
        return
    whose = plain(some_of([known.get(name, name) for name in wanted]))
    confirm(f"This deletes the code, logs and private details of {whose} for good", yes=yes)
    async with chosen_arena() as arena:
        await erasing.erase(arena, erasing.Erasure(wanted))
    print(f"Erased {some_of(wanted)}. Signed games stay, and so does what earlier backups have.")
    print(_OLD_TITLES)


@app.command()
async def edit(
    name: Name,
    title: Annotated[str | None, Option(metavar="TEXT", help="It is public.")] = None,
    full_name: Annotated[str | None, Option(metavar="TEXT")] = None,
    roster_id: Annotated[str | None, Option("--id", metavar="TEXT")] = None,
    email: Annotated[str | None, Option(metavar="TEXT")] = None,
    login: Annotated[str | None, Option(metavar="TEXT", help="She can sign in with it.")] = None,
    contest: Within = None,
    _: ArenaUrl = None,
) -> None:
    """Change an account's title, or its owner's private details. An empty text takes one away."""
    if (details := accounts.Details(title, roster_id, full_name, email, login)) == accounts.Details():
        raise InputError("say what to change, with --title, --full-name, --id, --email or --login")
    async with chosen_arena() as arena:
        await accounts.edit(arena, name := await account_called(arena, name, contest), details)
    print(f"{name} is changed.{'' if title is None else f' {_OLD_TITLES}'}")


@app.command()
async def hide_names(_: ArenaUrl = None) -> None:
    """Take away every public title that shows a student's full name or other private details."""
    async with chosen_arena() as arena:
        shown = with_telling_titles(await accounts.everybody(arena), await list_teams(arena))
        await accounts.describe(arena, [Student(name, "") for name in shown])
    if shown:
        print(f"Took away {count(len(shown), 'title')}. {_OLD_TITLES}")
    else:
        print("No title shows a student's details, as far as a roster has given those.")


@app.command("list")
async def list_bots(contest: Contest = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """List a contest's registered bots, and who is online."""
    async with chosen_arena() as arena:
        found, name = await list_contests(arena), (await contest_meant(arena, contest)).name
        listed = await accounts.list_accounts(arena, contest=name)
        removed = (await accounts.everybody(arena, name))[REMOVED]
    if as_json:
        print_json({"bots": listed, "removed": removed, "contest": name})
        return
    _show_bots(listed, removed)
    if (
        contest is None
        and arena.is_organisers
        and (others := [one.name for one in found.contests if one.accounts and one.name != name])
    ):
        print(f"\nThese are the accounts of {name}. For those of {some_of(others)}, add --contest NAME.")


def _check_address(arena: Arena) -> None:
    """Refuse a mistyped address while there is no password to lose."""
    arena.bot_url("name", "")


async def _contest_to_join(arena: Arena, name: str | None, *, yes: bool) -> ContestReport:
    _check_address(arena)
    contest = await contest_meant(arena, name)
    if name is None and (doubt := await students.doubt_of(arena, contest)):
        warn(doubt)
        ask_at_terminal(yes=yes)
    return contest


async def _add_one(student: Student, wanted: str | None, *, yes: bool, as_json: bool) -> None:
    if student.name:
        check_name(student.name)  # Before any server is asked.
    check_details(student)
    async with chosen_arena() as arena:
        contest = await _contest_to_join(arena, wanted, yes=yes)
        (made,) = (
            await students.add_students(arena, [student], only_new=True, contest=contest.name)
        ).passwords
        _hand_over(arena, made, as_json=as_json)
    if student.name and contest.has_points:
        warn(
            f"The name {made.name} is public, and anybody can work out its points. "
            "With --login and no NAME, an account gets a pseudonym."
        )


async def _add_all(
    file: Path, columns: Columns, wanted: str | None, different: Sequence[str], *, yes: bool, as_json: bool
) -> None:
    data = read_bytes(file, FILE_BYTES)
    async with chosen_arena() as arena:
        contest = await _contest_to_join(arena, wanted, yes=yes)
        roster = roster_in(data, str(file), columns, private_names=contest.has_points)
        for note in roster.notes:
            print(plain(note), file=sys.stderr)
        others = [await account_called(arena, name, contest.name) for name in different]
        found = await students.check_roster(arena, roster, contest, others)
        _show_comparison(found)
        if doubtful := found.doubtful:
            confirm(
                f"This roster changes who owns {some_of(doubtful)}, and the work there. If a row is another "
                f"person, add --different {doubtful[0]}, which gives her an account of her own",
                yes=yes,
            )
        elif found.moved:
            ask_at_terminal(yes=yes)
        made: list[dict[str, Any]] = []
        try:
            async for student, password in students.add_all(arena, found, contest.name, doubtful):
                url = password and _url_of(arena, student, password)
                made.append(vars(student) | {"url": url, "password": password})
        finally:
            # Even after a failure, or the passwords made so far would be lost.
            if made:
                _hand_over_all(
                    sorted(made, key=lambda row: found.accounts.index(row["name"])), as_json=as_json
                )


def _url_of(arena: Arena, student: Student, password: str) -> str:
    """A broker's user can have only one password, so a team's members go through the gateway."""
    if student.team:
        return ArenaAddress(arena.web_address).url("http", f"{student.name}:{password}")
    return arena.bot_url(student.name, password)


def _hand_over(arena: Arena, made: accounts.Password, *, as_json: bool) -> None:
    name, password = made.name, made.password or ""
    url = arena.bot_url(name, password)
    if as_json:
        print_json({"name": name, "url": url, "password": password})
        return
    print(url, flush=True)
    print(
        f"This is the only copy of {name}'s password. The bot reads it from SEABATTLE_BOT_URL.",
        file=sys.stderr,
    )


def _hand_over_all(rows: Sequence[dict[str, Any]], *, as_json: bool) -> None:
    if as_json:
        print_json({"bots": rows})
        return
    # With what it takes to tell each student her password.
    columns = ["name", "title", "url"]
    if said := [key for key in _HANDED_OVER if any(row[key] not in (None, row["name"]) for row in rows)]:
        columns += ["password", *said]
    print_csv([columns, *([row[column] for column in columns] for row in rows)])


def _called(student: Student) -> str:
    who = student.full_name or student.login or student.name
    return student.name if who == student.name else f"{student.name} ({who})"


def _show_comparison(found: Comparison) -> None:
    """Say what a second roster would do. It goes to standard error, since the passwords go to a file."""
    for note in found.notes:
        print(plain(note), file=sys.stderr)
    new = set(found.new)
    if len(new) == len(found.students) and not found.missing:
        return
    changed = {*found.moved, *(change.old.name for change in found.changed)}
    groups = {
        "New": [
            (is_pseudonym(name) and (one.full_name or one.login or one.email or one.roster_id))
            or _called(one)
            for one, name in zip(found.students, found.accounts, strict=True)
            if name in new
        ],
        "Changed": list(map(in_words, found.changed)),
        "Missing from this roster, and left as they are": list(map(_called, found.missing)),
    }
    for heading, lines in groups.items():
        if lines:
            print(f"{heading}:", *(f"  {plain(line)}" for line in lines), sep="\n", file=sys.stderr)
    if kept := [name for name in found.accounts if name not in new and name not in changed]:
        print(f"Registered already, and left as they are: {', '.join(kept)}", file=sys.stderr)


def _show_bots(bots: Sequence[ListedAccount], removed: Sequence[Student]) -> None:
    """List them. A column that hand-ins or a roster would fill is left out while it is empty."""
    more: dict[str, list[str | None]] = {
        "hand-in": [
            f"{one.number} ({short_hash(one.version)})" if (one := bot.hand_in) else None for bot in bots
        ],
        "login": [None if bot.login == bot.name else bot.login for bot in bots],
        "id": [bot.roster_id for bot in bots],
        "full name": [None if bot.members is not None else bot.full_name for bot in bots],
        "team": [bot.team if bot.members is None else bot.full_name for bot in bots],
    }
    more = {heading: cells for heading, cells in more.items() if any(cells)}
    rows = (
        [bot.name, _state(bot), bot.capacity, bot.version, bot.title, *(cells[at] for cells in more.values())]
        for at, bot in enumerate(bots)
    )
    print_table(["bot", "state", ">capacity", "version", "title", *more], rows)
    if removed:
        print(f"\nRemoved, for `bot restore` or `bot erase`: {plain(', '.join(map(_called, removed)))}")
    if shown := [bot.name for bot in bots if bot.is_title_telling]:
        print(
            f"\nAnybody can read a real name in the title of {some_of(shown)}. "
            f"To take such titles away: seabattle bot hide-names\n{_OLD_TITLES}"
        )


def _state(bot: ListedAccount) -> str:
    if bot.cut_off:
        return "cut off for flooding, until `bot reset`"
    if bot.struck or bot.team:
        return "disqualified" if bot.struck else "in a team"
    return "online" if bot.online else "offline"
