"""`contest sign-up`, the link with which students make their own accounts, and the approval of those."""

import sys
from typing import Annotated

from typer import Argument, Option

from seabattle_contest.assignments import contest_meant
from seabattle_contest.finding import account_called
from seabattle_contest.sign_up import (
    PLACES,
    Decision,
    NewLink,
    decide,
    list_applicants,
    renew_link,
    revoke_link,
)
from seabattle_errors import InputError

from ...arenas import chosen_arena
from ...options import (
    ArenaUrl,
    Commands,
    Json,
)
from ...output import count, plain, print_filled, print_json, some_of
from .asking import NoQuestions, go_ahead, note_other_contests
from .options import Contest

Applicants = Annotated[
    list[str] | None, Argument(metavar="[NAME…]", help="Their accounts' names, or their logins.")
]
All = Annotated[bool, Option("--all", help="All who are waiting.")]

app = Commands()


@app.command("sign-up")
async def sign_up(
    places: Annotated[
        int | None, Option(metavar="N", help="The accounts that it can make; 200 unless set.")
    ] = None,
    approval: Annotated[
        bool, Option("--approval", help="Each account waits until the staff approve it.")
    ] = False,
    revoke: Annotated[bool, Option("--revoke", help="Leave no link that works.")] = False,
    contest: Contest = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Print a new link with which students make their own accounts. The one before it stops working."""
    if revoke and (places is not None or approval):
        raise InputError("give either --places and --approval, or --revoke")
    async with chosen_arena() as arena:
        joins = (await contest_meant(arena, contest)).name
        await note_other_contests(arena, contest, joins, asks=True)
        if revoke:
            await revoke_link(arena, contest)
            print("{}" if as_json else "No sign-up link works now. The accounts that were made stay.")
            return
        link = await renew_link(arena, NewLink(PLACES if places is None else places, approval), contest)
        url = link.url(arena.web_address)
    if as_json:
        print_json(vars(link) | {"url": url, "contest": joins})
    else:
        print(url, flush=True)
        print(
            f"Whoever has this link can make an account in {joins}. It has {count(link.places, 'place')}.",
            *["Each waits for your approval; see `seabattle contest applicants`."] * approval,
            file=sys.stderr,
        )


@app.command()
async def applicants(contest: Contest = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """List those who have signed up, and wait for approval."""
    async with chosen_arena() as arena:
        name = (await contest_meant(arena, contest)).name
        await note_other_contests(arena, contest, name)
        waiting = await list_applicants(arena, name)
    if as_json:
        print_json({"applicants": waiting, "contest": name})
    elif waiting:
        columns = {
            "account": "name",
            "login": "login",
            "full name": "full_name",
            "id": "roster_id",
            "e-mail": "email",
            "title": "title",
        }
        print_filled([{heading: getattr(one, key) for heading, key in columns.items()} for one in waiting])
        print("\nTo decide: seabattle contest approve NAME, or seabattle contest refuse NAME")
    else:
        print(f"Nobody waits for approval in {name}.")


@app.command()
async def approve(
    names: Applicants = None,
    everybody: All = False,
    contest: Contest = None,
    yes: NoQuestions = False,
    _: ArenaUrl = None,
) -> None:
    """Let in those who have signed up. The passwords that they were given then work."""
    await _decide(names, contest, everybody=everybody, approved=True, yes=yes)


@app.command()
async def refuse(
    names: Applicants = None,
    everybody: All = False,
    contest: Contest = None,
    yes: NoQuestions = False,
    _: ArenaUrl = None,
) -> None:
    """Delete the accounts of some who wait for approval. They can sign up again while the link works."""
    await _decide(names, contest, everybody=everybody, approved=False, yes=yes)


async def _decide(
    names: list[str] | None, contest: str | None, *, everybody: bool, approved: bool, yes: bool
) -> None:
    if everybody == bool(names):
        raise InputError("give either some NAMEs, or --all")
    done = "Approved" if approved else "Refused"
    async with chosen_arena() as arena:
        own = (await contest_meant(arena, contest)).name
        await note_other_contests(arena, contest, own)
        waiting = {one.name: f"{one.full_name} ({one.name})" for one in await list_applicants(arena, own)}
        wanted = [await account_called(arena, name, own) for name in names] if names else list(waiting)
        if everybody and wanted:
            go_ahead([f"This is for {some_of(list(waiting.values()), 30)}."], yes=yes)
        decided = [one.name for one in await decide(arena, Decision(wanted, approved), own)]
    print(plain(f"{done} {', '.join(waiting.get(name, name) for name in decided) or 'nobody'}."))
    if others := [name for name in wanted if name not in decided]:
        print(f"Not waiting for approval, and left as they are: {', '.join(others)}")
