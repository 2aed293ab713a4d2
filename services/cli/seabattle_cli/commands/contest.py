"""`contest`: the deadline, sign-up, code and gradebook."""

import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option
from tzlocal import get_localzone_name

from seabattle_contest import deadlines
from seabattle_contest.class_code import everyones_code
from seabattle_contest.class_list import ClassList, Copy, ListedStudent, class_list
from seabattle_contest.deadlines import CommonDeadline, Deadline
from seabattle_contest.gradebook import gradebook
from seabattle_contest.sign_up import NewLink, renew_link, revoke_link
from seabattle_contest.windows import Window
from seabattle_errors import InputError
from seabattle_formats.moments import parse_moment, unix_ms, zone_named

from ..arenas import chosen_arena
from ..options import (
    ArenaUrl,
    Commands,
    Json,
    Yes,
    tidied,
)
from ..output import confirm, count, is_at_terminal, moment, print_json, print_table, some_of, warn

_MINUTE = "%Y-%m-%d %H:%M %Z"
Ladder = Annotated[
    str | None, Option(metavar="NAME", callback=tidied, help="Add each student's rating on this ladder.")
]
Tournament = Annotated[
    str | None, Option(metavar="ID", callback=tidied, help="Add each student's place in this tournament.")
]

app = Commands()


@app.command()
async def status(
    ladder: Ladder = None, tournament: Tournament = None, as_json: Json = False, _: ArenaUrl = None
) -> None:
    """Show the deadline, and every student with the hand-in that counts."""
    async with chosen_arena() as arena:
        listed = await class_list(arena, ladder, tournament)
        if as_json:
            print_json(listed)
        else:
            _show_class(listed, arena.web_address)


@app.command("sign-up")
async def sign_up(
    places: Annotated[
        int | None, Option(metavar="N", help="The accounts that it can make; 200 unless set.")
    ] = None,
    revoke: Annotated[bool, Option("--revoke", help="Leave no link that works.")] = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Print a new link with which students make their own accounts. The one before it stops working."""
    if revoke and places is not None:
        raise InputError("give either --places, or --revoke")
    async with chosen_arena() as arena:
        if revoke:
            await revoke_link(arena)
            print("{}" if as_json else "No sign-up link works now. The accounts that were made stay.")
            return
        link = await renew_link(arena, NewLink() if places is None else NewLink(places))
        url = link.url(arena.web_address)
    if as_json:
        print_json(vars(link) | {"url": url})
    else:
        print(url, flush=True)
        print(
            f"Whoever has this link can make an account. It has {count(link.places, 'place')}.",
            file=sys.stderr,
        )


@app.command()
async def deadline(
    when: Annotated[
        list[str],
        Argument(
            metavar="WHEN",
            help="31 May 2030 18:00, in this machine's zone unless you add one such as Europe/Helsinki; "
            "a span such as 2d; or none.",
        ),
    ],
    yes: Yes = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Set the time at which hand-ins close."""
    due = _moment(" ".join(when))
    at, zone = (unix_ms(due), _zone_of(due)) if due else (None, None)
    if at and at < unix_ms(datetime.now()):
        consequence = f"{moment(at)} has passed, so hand-ins close at once, and none since then counts"
        confirm(consequence, yes=yes or not is_at_terminal())
    async with chosen_arena() as arena:
        _show(await deadlines.set_deadline(arena, CommonDeadline(at, zone=zone)), as_json=as_json)


@app.command()
async def extend(
    name: Annotated[str, Argument(metavar="NAME", callback=tidied)],
    when: Annotated[
        list[str],
        Argument(
            metavar="WHEN",
            help="As for a deadline. A span is added to everybody's deadline, or to now if that is later.",
        ),
    ],
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Give one student more time."""
    async with chosen_arena() as arena:
        window = (await class_list(arena)).desk
        # Days are counted where the deadline was set, which need not be this machine's zone.
        start = max(time.time(), (window.deadline or 0) / 1000)
        until = _moment(
            " ".join(when), datetime.fromtimestamp(start, zone_named(window.zone) if window.zone else None)
        )
        _show(
            await deadlines.extend(arena, name, Deadline(unix_ms(until) if until else None)),
            name,
            as_json=as_json,
        )


@app.command()
async def close(as_json: Json = False, _: ArenaUrl = None) -> None:
    """Take no more hand-ins, but from those who have more time."""
    async with chosen_arena() as arena:
        _show(await deadlines.close_hand_ins(arena), as_json=as_json)
        for one in () if as_json else (await class_list(arena)).students:
            if one.desk.open:
                print(window_in_words(one.desk, one.name))


@app.command("open")
async def reopen(as_json: Json = False, _: ArenaUrl = None) -> None:
    """Take hand-ins again. A deadline that is still to come stays."""
    async with chosen_arena() as arena:
        _show(await deadlines.open_hand_ins(arena), as_json=as_json)


@app.command()
async def code(
    file: Annotated[Path, Argument(metavar="[FILE]")] = Path("hand-ins.zip"), _: ArenaUrl = None
) -> None:
    """Save everyone's code as of her deadline, as a zip with a folder for each account."""
    try:
        file.touch(0o600, exist_ok=False)  # It has the class's names.
    except FileExistsError:
        raise InputError(f"{file} exists already; name another file") from None
    try:
        with file.open("wb") as written:
            async with chosen_arena() as arena:
                listed = (await class_list(arena)).students
                _warn_of_gone([one.name for one in listed if one.hand_in and one.hand_in.gone])
                async for part in await everyones_code(arena):
                    written.write(part)
    except BaseException:
        file.unlink()  # Half a class could be taken for the whole.
        raise
    print(f"Wrote {file}")


@app.command()
async def identical(as_json: Json = False, _: ArenaUrl = None) -> None:
    """List the versions that two accounts or more have handed in."""
    async with chosen_arena() as arena:
        groups = (await class_list(arena)).identical
    if as_json:
        print_json({"identical": groups})
    else:
        _show_identical(groups)


@app.command("gradebook")
async def print_gradebook(
    ladder: Ladder = None,
    tournament: Tournament = None,
    semicolons: Annotated[
        bool, Option("--semicolons", help="For a spreadsheet whose language writes a half as 0,5.")
    ] = False,
    _: ArenaUrl = None,
) -> None:
    """Print a CSV row for every student, those who handed in nothing included."""
    async with chosen_arena() as arena:
        listed = await class_list(arena, ladder, tournament)
    sys.stdout.buffer.write(gradebook(listed, None, semicolons=semicolons))


def _moment(text: str, start: datetime | None = None) -> datetime | None:
    return None if text.strip().lower() == "none" else parse_moment(text, datetime.now(), start)


def _zone_of(due: datetime) -> str | None:
    """Name the zone that a moment was typed in, where it has a name."""
    if due.tzinfo:
        return getattr(due.tzinfo, "key", None)
    with suppress(InputError, KeyError, ValueError):  # TZ may give rules in place of a name.
        return str(zone_named(get_localzone_name() or ""))
    return None


def _show(window: Window, bot: str | None = None, *, as_json: bool) -> None:
    _warn_of_gone(window.gone)
    if as_json:
        print_json(window)
    else:
        print(window_in_words(window, bot))


def window_in_words(window: Window, bot: str | None = None) -> str:
    """Say until when. The zone is named, since an organiser and her students may each have another."""
    whose = f"Hand-ins for {bot}" if bot else "Hand-ins"
    if window.deadline is None:
        return f"{whose} are open, with no deadline."
    here = datetime.fromtimestamp(window.deadline / 1000).astimezone()
    at, there = here.strftime(_MINUTE), here.astimezone(zone_named(window.zone)) if window.zone else here
    if there.utcoffset() != here.utcoffset():
        at = f"{there.strftime(_MINUTE)}, which is {at} here"
    return f"{whose} are open until {at}." if window.open else f"{whose} closed at {at}."


def _warn_of_gone(bots: Sequence[str]) -> None:
    if bots:
        warn(
            f"The version that counts for {some_of(bots, 30)} had given way to newer ones before this "
            "deadline was set, so its files are gone. The same files, handed in again, count as before."
        )


def _show_class(listed: ClassList, web_address: str) -> None:
    """Show every student. A column that none of them fills is left out."""
    print(window_in_words(listed.desk))
    if link := listed.sign_up:
        print(f"The sign-up link has {count(link.places, 'place')} left: {link.url(web_address)}")
    if not listed.students:
        print("Nobody is registered. Add a class with `seabattle bot add --from roster.csv`.")
        return
    rows = [_cells(student) for student in listed.students]
    columns = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    print()
    print_table(columns, ([row[name] for name in columns] for row in rows))
    accepted = sum(1 for one in listed.students if one.hand_in and one.hand_in.status == "accepted")
    print(f"\n{count(len(rows), 'student')}, {accepted:,} with an accepted hand-in.")


def _cells(student: ListedStudent) -> dict[str, object]:
    one, window, rated = student.hand_in, student.desk, student.ladder
    return {
        "bot": student.name,
        "full name": student.full_name,
        "hand-in": one.status + ", late" * one.late + ", files gone" * one.gone if one else "none",
        ">version": one and one.number,
        "handed in": one and moment(one.at),
        "more time until": moment(window.deadline) if window.extended and window.deadline else None,
        "identical to": ", ".join(student.identical_to) or None,
        ">ladder": rated and ("opted out" if rated.opted_out else rated.rank),
        ">Elo": f"{rated.elo:+z.0f}" if rated and rated.elo is not None else None,
        ">place": student.tournament and student.tournament.place,
    }


def _show_identical(groups: Sequence[Sequence[Copy]]) -> None:
    if not groups:
        print("No two accounts have handed in the same files.")
        return
    rows = (
        [number, copy.bot, copy.number, moment(copy.at), "yes" if copy.counts else "no"]
        for number, group in enumerate(groups, 1)
        for copy in group
    )
    print_table([">group", "bot", ">version", "handed in", "counts"], rows)
