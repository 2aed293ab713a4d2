"""`contest team`: who hands in together."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated

from typer import Argument, Option

from seabattle_arena.arena import Arena
from seabattle_contest.assignments import contest_meant
from seabattle_contest.finding import account_called, find_account
from seabattle_contest.teams import Joining, Leaving, TeamChange, join_team, leave_team, list_teams

from ...arenas import chosen_arena
from ...options import ArenaUrl, Commands, Json, tidied
from ...output import plain, print_json, print_table
from .asking import NoQuestions, go_ahead, grades_in_words, note_other_contests, people_called
from .options import Contest, Name, Reason

app, team = Commands(), Commands(help="Make teams, whose members hand in one bot together.")
app.add_typer(team, name="team")


@team.command()
async def add(
    names: Annotated[list[str], Argument(metavar="NAME…", help="Accounts' names, or their owners' logins.")],
    label: Annotated[
        str | None,
        Option(
            "--team", metavar="LABEL", help="The team, which is made if there is no such one. It is private."
        ),
    ] = None,
    regrade: Annotated[
        list[str] | None,
        Option(
            metavar="ASSIGNMENT",
            help="Give them the team's grade in this one too, though its deadline has passed.",
        ),
    ] = None,
    contest: Contest = None,
    reason: Reason = None,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Put people into a team, and take them out of any other."""
    async with chosen_arena() as arena:
        contest = (await find_account(arena, names[0], contest)).contest
        wanted = Joining(
            [await account_called(arena, name, contest) for name in names], label, _tidied(regrade), reason
        )
        change, called = await _carry_out(arena, partial(join_team, arena, wanted, contest), contest, yes=yes)
    if as_json:
        print_json(change)
    elif made := change.team:
        members = ", ".join(map(called, made.members))
        print(
            plain(
                f"{made.label or 'The team'} plays as {made.name}, with {members}. "
                "Each keeps her own password."
            )
        )


@team.command()
async def leave(
    name: Name,
    regrade: Annotated[
        list[str] | None,
        Option(
            metavar="ASSIGNMENT", help="Grade her by herself in this one, though its deadline has passed."
        ),
    ] = None,
    contest: Contest = None,
    reason: Reason = None,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Take somebody out of her team. She keeps the grades that she had."""
    async with chosen_arena() as arena:
        found = await find_account(arena, name, contest)
        act = partial(leave_team, arena, found.name, Leaving(_tidied(regrade), reason))
        change, called = await _carry_out(arena, act, found.contest, yes=yes)
    if as_json:
        print_json(change)
    elif change.team:
        print(
            plain(f"{called(found.name)} has left {called(change.team.name)}, and now hands in by herself.")
        )
    else:
        print(plain(f"{called(found.name)} is in no team."))


@team.command("list")
async def list_all(contest: Contest = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """List a contest's teams, with their members."""
    async with chosen_arena() as arena:
        name = (await contest_meant(arena, contest)).name
        await note_other_contests(arena, contest, name)
        teams, called = await list_teams(arena, name), await people_called(arena, name)
    if as_json:
        print_json({"teams": teams, "contest": name})
    elif teams:
        print_table(
            ["team", "account", "members"],
            ([one.label, one.name, ", ".join(map(called, one.members))] for one in teams),
        )
    else:
        print(f"{name} has no teams. To make one: seabattle contest team add NAME NAME")


def _tidied(assignments: list[str] | None) -> list[str]:
    return [tidied(one) or "" for one in assignments or ()]


async def _carry_out(
    arena: Arena, act: Callable[..., Awaitable[TeamChange]], contest: str, *, yes: bool
) -> tuple[TeamChange, Callable[[str], str]]:
    rehearsed, called = await act(dry_run=True), await people_called(arena, contest)
    said = [
        re.sub(rf"(?<![\w-]){one.account}(?![\w-])", lambda found: called(found[0]), one.text, count=1)
        for one in rehearsed.notices
    ]
    if rehearsed.grades:
        said += ["This is a ruling, and changes these points:", *grades_in_words(rehearsed.grades, called)]
    go_ahead(said, yes=yes)
    return await act(), called
