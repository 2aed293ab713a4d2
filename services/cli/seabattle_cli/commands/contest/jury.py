"""`contest disqualify`, `annul`, `count` and `rulings`."""

import shlex
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated

from typer import Argument, Option

from seabattle_arena.arena import Arena
from seabattle_contest import jury
from seabattle_contest.assignments import contest_meant
from seabattle_contest.finding import account_called
from seabattle_contest.jury import CountedVersion, Ruling, Verdict
from seabattle_errors import InputError

from ...arenas import chosen_arena
from ...options import ArenaUrl, Commands, Id, Json, tidied
from ...output import plain, print_json
from .asking import NoQuestions, ask_at_terminal, grades_in_words, note, note_other_contests, people_called
from .history import show_acts
from .options import Contest, Name

Why = Annotated[
    str | None, Option("--reason", metavar="TEXT", help="Needed, but to undo. Only the staff can read it.")
]
Undo = Annotated[bool, Option("--undo", help="Take the ruling back.")]

app = Commands()


@app.command()
async def disqualify(
    name: Name,
    reason: Why = None,
    undo: Undo = False,
    contest: Contest = None,
    assignment: Annotated[
        str | None, Option(metavar="NAME", callback=tidied, help="Only from this assignment and its ladder.")
    ] = None,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Strike an account from its contest.

    It gets 0, and ladders and tournaments are worked out without it.
    """
    ruling = Ruling(_needed(reason, undo=undo), undo)
    async with chosen_arena() as arena:
        act = partial(
            jury.disqualify, arena, await account_called(arena, name, contest), ruling, contest, assignment
        )
        scope = assignment or "every assignment, ladder and tournament"
        does = "lifts the disqualification of {}" if undo else f"disqualifies {{}} from {scope}"
        verdict, who = await _rule(arena, act, does, yes=yes)
    if as_json:
        print_json(verdict)
        return
    if undo:
        state = "no longer disqualified" if verdict.changed else "not disqualified"
    else:
        state = "disqualified" if verdict.changed else "already disqualified"
    print(plain(f"{who} is {state} from {assignment or 'the whole contest'}."))
    for other in verdict.still_struck:
        print(f"The disqualification from {other} stands. To lift it, undo with --assignment {other}.")
    if undo and verdict.team and not verdict.changed:
        print(f"A ruling on her team is undone under its name, which is @{verdict.team}.")
    if not undo:
        _show_undo("disqualify", f"@{verdict.subject}", verdict)
    for tournament in verdict.playing:
        print(
            f"It plays on in {tournament}. To stop that: seabattle tournament withdraw {tournament} "
            f"{verdict.subject}"
        )


@app.command()
async def annul(
    name: Id,
    reason: Why = None,
    undo: Undo = False,
    contest: Contest = None,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Annul a tournament, which then gives no places."""
    ruling = Ruling(_needed(reason, undo=undo), undo)
    async with chosen_arena() as arena:
        does = "lifts the annulment of {}" if undo else "annuls {}, which then gives no places"
        verdict, _who = await _rule(arena, partial(jury.annul, arena, name, ruling, contest), does, yes=yes)
    if as_json:
        print_json(verdict)
    elif undo:
        print(f"{name} is {'no longer' if verdict.changed else 'not'} annulled.")
    else:
        print(f"{name} is{'' if verdict.changed else ' already'} annulled.")
        _show_undo("annul", name, verdict)
        print(f"To play it again with the same versions: seabattle tournament again {name}")
        if verdict.playing:
            print(f"It is still being played. To stop that: seabattle tournament cancel {name}")


@app.command()
async def count(
    name: Name,
    version: Annotated[
        str | None, Argument(metavar="[VERSION]", help="Its number, or its hash or the start of that.")
    ] = None,
    reason: Why = None,
    undo: Undo = False,
    contest: Contest = None,
    assignment: Annotated[
        str | None, Option(metavar="NAME", callback=tidied, help="Needed once several have closed.")
    ] = None,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Count another of her versions in an assignment that has closed, and grade that one."""
    if not (version or undo):
        raise InputError(
            f"say which VERSION is to count; `seabattle bot versions --as {shlex.quote(name)}` lists them"
        )
    ruling = CountedVersion(_needed(reason, undo=undo), undo, None if undo else version)
    async with chosen_arena() as arena:
        act = partial(
            jury.count_version, arena, await account_called(arena, name, contest), ruling, contest, assignment
        )
        does = "counts the version from before for {}" if undo else "counts another version for {}"
        verdict, who = await _rule(arena, act, does, yes=yes)
    if as_json:
        print_json(verdict)
    elif undo:
        said = (
            "counts the version from before again"
            if verdict.changed
            else "has no choice of the staff's to undo"
        )
        print(plain(f"For {who}, {verdict.assignment} {said}."))
    else:
        print(
            plain(
                f"Version {version} {'now' if verdict.changed else 'already'} counts for {who} in "
                f"{verdict.assignment}."
            )
        )
        if verdict.changed:
            _show_undo("count", f"@{verdict.subject}", verdict)


@app.command()
async def rulings(contest: Contest = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """List the disqualifications, annulments and counted versions that stand."""
    async with chosen_arena() as arena:
        meant = await contest_meant(arena, contest)
        await note_other_contests(arena, contest, meant.name)
        acts = await jury.list_rulings(arena, meant.name)
    if as_json:
        print_json({"rulings": acts, "contest": meant.name})
    elif acts:
        show_acts(acts, meant.zone)
    else:
        print(f"No ruling stands in {meant.name}.")


def _needed(reason: str | None, *, undo: bool) -> str | None:
    if not (undo or (reason or "").strip()):
        raise InputError("a ruling needs a reason, so add --reason TEXT. Only the staff can read it")
    return reason


async def _rule(
    arena: Arena, act: Callable[..., Awaitable[Verdict]], does: str, *, yes: bool
) -> tuple[Verdict, str]:
    """Say what it does, ask at a terminal, and do it.

    Also give whom or what it is about, as the staff know that.
    """
    rehearsed = await act(dry_run=True)
    called = await people_called(arena, rehearsed.contest)
    if not rehearsed.changed:
        return rehearsed, called(rehearsed.subject)
    note(f"This {does.format(called(rehearsed.subject))}.")
    if rehearsed.team:
        note(
            "It is for her alone. Her team's bot and her team-mates stay as they are; to rule on those, "
            f"name @{rehearsed.team}."
        )
    for line in ["These points change:"] * bool(rehearsed.grades) + grades_in_words(rehearsed.grades, called):
        note(line)
    ask_at_terminal(yes=yes)
    return await act(), called(rehearsed.subject)


def _show_undo(command: str, subject: str, verdict: Verdict) -> None:
    scope = f" --assignment {verdict.assignment}" if verdict.assignment else ""
    print(f"To undo this: seabattle contest {command} {subject}{scope} --undo")
