"""`contest history`: who did what, and why."""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument

from seabattle_contest.finding import account_called
from seabattle_contest.history import Act, show_history

from ...arenas import chosen_arena
from ...options import ArenaUrl, Commands, Json
from ...output import plain, points_text, print_json, some_of
from .asking import note_other_contests
from .options import AnyAssignment, Contest
from .times import second

app = Commands()


@app.command()
async def history(
    name: Annotated[
        str | None,
        Argument(
            metavar="[NAME]", help="An account's name, or its owner's login: only the acts that bear on her."
        ),
    ] = None,
    contest: Contest = None,
    assignment: AnyAssignment = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """List a contest's acts, oldest first, with who did each and any private reason."""
    async with chosen_arena() as arena:
        name = None if name is None else await account_called(arena, name, contest)
        found = await show_history(arena, contest, assignment, name)
        await note_other_contests(arena, contest or name, found.contest)
    if as_json:
        print_json(found)
        return
    show_acts(found.acts, found.zone)


def show_acts(acts: Sequence[Act], zone: str | None) -> None:
    width = len(str(acts[-1].seq))
    for act in acts:
        who = act.by if act.staff else "An author" if act.by == "author" else f"The {act.by}"
        print(plain(f"{act.seq:>{width}}  {second(act.at, zone)}  {who} {act.text}."))
        for remark in _remarks(act):
            print(plain(f"{'':{width}}    {remark}"))


def _remarks(act: Act) -> list[str]:
    had = some_of([f"{name} {points_text(earned)}" for name, earned in act.taken_back.items()])
    ruling = f"This is a ruling. The points before it: {had}." if had else "This is a ruling."
    return [ruling] * act.ruling + [f"Reason: {act.reason}"] * bool(act.reason)
