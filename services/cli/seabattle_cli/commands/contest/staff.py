"""`contest staff`: the organiser's assistants."""

import sys
from typing import Annotated
from urllib.parse import quote

from typer import Argument

from seabattle_arena.arena import Arena
from seabattle_bus.address import ArenaAddress
from seabattle_contest.assignments import contest_meant
from seabattle_contest.staffing import StaffMember, StaffName, appoint, dismiss, list_staff, reset_staff

from ...arenas import chosen_arena
from ...options import ArenaUrl, Commands, Json
from ...output import plain, print_json, print_table
from .asking import note_other_contests
from .options import Contest

Name = Annotated[str, Argument(metavar="NAME", help="What she signs in as. Only the staff see it.")]

app, staff = Commands(), Commands(help="Appoint staff, who sign in by name, and may run one contest.")
app.add_typer(staff, name="staff")


@staff.command()
async def add(name: Name, contest: Contest = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Appoint one of the staff, and print her password. She can neither erase nor appoint."""
    async with chosen_arena() as arena:
        # A mistyped one is refused while there is no password to lose.
        address = ArenaAddress(arena.web_address)
        made = await appoint(arena, StaffName(name), await _meant(arena, contest, asks=True))
    _hand_over(made, address, as_json=as_json)


@staff.command()
async def reset(name: Name, contest: Contest = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Give one of the staff a new password."""
    async with chosen_arena() as arena:
        address = ArenaAddress(arena.web_address)
        made = await reset_staff(arena, StaffName(name), contest)
    _hand_over(made, address, as_json=as_json)


@staff.command()
async def remove(name: Name, contest: Contest = None, _: ArenaUrl = None) -> None:
    """Take away her sign-in. What she has done stands, and the history keeps her name."""
    async with chosen_arena() as arena:
        gone = await dismiss(arena, StaffName(name), contest)
    print(plain(f"{gone.name} is no longer of the staff of {gone.contest}."))


@staff.command("list")
async def list_all(contest: Contest = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """List a contest's staff. Its public history knows them by these numbers."""
    async with chosen_arena() as arena:
        found = await list_staff(arena, name := await _meant(arena, contest))
    if as_json:
        print_json({"staff": found, "contest": name})
    elif found:
        print_table([">number", "name"], ([one.number, one.name] for one in found))
    else:
        print(f"{name} has no staff. To appoint somebody: seabattle contest staff add NAME")


async def _meant(arena: Arena, contest: str | None, *, asks: bool = False) -> str:
    name = (await contest_meant(arena, contest)).name
    await note_other_contests(arena, contest, name, asks=asks)
    return name


def _hand_over(made: StaffMember, address: ArenaAddress, *, as_json: bool) -> None:
    url = address.url("http", f"{quote(made.name, safe='')}:{made.password}")
    if as_json:
        print_json(vars(made) | {"url": url})
        return
    print(made.password, flush=True)
    print(
        plain(
            f"This is the only copy of the password of {made.name}, who is of the staff of {made.contest}."
        ),
        f"She signs in at {address.base}/#/organiser, or gives commands this:",
        f"  --arena {url.replace(made.password or '', 'PASSWORD')}",
        sep="\n",
        file=sys.stderr,
    )
