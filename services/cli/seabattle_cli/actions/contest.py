"""The `contest` commands."""

import sys
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tzlocal import get_localzone_name

from seabattle_contest.class_list import ClassList
from seabattle_contest.deadlines import Desk
from seabattle_contest.gradebook import gradebook
from seabattle_contest.sign_up import PLACES
from seabattle_errors import InputError
from seabattle_formats.moments import parse_moment, unix_ms, zone_named
from seabattle_protocol.names import typed_account

from ..arenas import chosen_arena
from ..views import contest as view
from ..views.asking import confirm, is_at_terminal
from ..views.output import count, moment, print_json


async def _class_list(ladder: str | None = None, tournament: str | None = None) -> ClassList:
    async with chosen_arena() as arena:
        return await arena.contest.class_list(ladder, tournament)


async def status(ladder: str | None, tournament: str | None, *, as_json: bool) -> None:
    async with chosen_arena() as arena:
        listed = await arena.contest.class_list(ladder, tournament)
        if as_json:
            print_json(listed)
        else:
            view.show_class(listed, arena.web_address)


async def sign_up(places: int | None, *, revoke: bool, as_json: bool) -> None:
    if revoke and places is not None:
        raise InputError("give either --places, or --revoke")
    async with chosen_arena() as arena:
        if revoke:
            await arena.contest.revoke_link()
            print("{}" if as_json else "No sign-up link works now. The accounts that were made stay.")
            return
        link = await arena.contest.renew_link(PLACES if places is None else places)
        url = link.url(arena.web_address)
    if as_json:
        print_json(vars(link) | {"url": url})
    else:
        print(url, flush=True)
        print(
            f"Whoever has this link can make an account. It has {count(link.places, 'place')}.",
            file=sys.stderr,
        )


def _moment(text: str, start: datetime | None = None) -> datetime | None:
    return None if text.strip().lower() == "none" else parse_moment(text, datetime.now(), start)


def _zone_of(due: datetime) -> str | None:
    """Name the zone that a moment was typed in, where it has a name."""
    if due.tzinfo:
        return getattr(due.tzinfo, "key", None)
    with suppress(InputError, KeyError, ValueError):  # TZ may give rules in place of a name.
        return str(zone_named(get_localzone_name() or ""))
    return None


def _show(desk: Desk, bot: str | None = None, *, as_json: bool) -> None:
    view.warn_of_gone(desk.gone)
    if as_json:
        print_json(desk)
    else:
        print(view.desk_in_words(desk, bot))


async def set_deadline(when: str, *, yes: bool, as_json: bool) -> None:
    due = _moment(when)
    at, zone = (unix_ms(due), _zone_of(due)) if due else (None, None)
    if at and at < unix_ms(datetime.now()):
        consequence = f"{moment(at)} has passed, so hand-ins close at once, and none since then counts"
        confirm(consequence, yes=yes or not is_at_terminal())
    async with chosen_arena() as arena:
        _show(await arena.contest.set_deadline(at, zone), as_json=as_json)


async def extend(name: str, when: str, *, as_json: bool) -> None:
    bot = typed_account(name)
    async with chosen_arena() as arena:
        desk = (await arena.contest.class_list()).desk
        # Days are counted where the deadline was set, which need not be this machine's zone.
        start = max(time.time(), (desk.deadline or 0) / 1000)
        until = _moment(when, datetime.fromtimestamp(start, zone_named(desk.zone) if desk.zone else None))
        _show(await arena.contest.extend(bot, unix_ms(until) if until else None), bot, as_json=as_json)


async def set_open(is_open: bool, *, as_json: bool) -> None:
    async with chosen_arena() as arena:
        _show(await arena.contest.set_open(is_open), as_json=as_json)
        if not (is_open or as_json):
            for one in (await arena.contest.class_list()).students:
                if one.desk.open:
                    print(view.desk_in_words(one.desk, one.name))


async def save_code(file: Path) -> None:
    try:
        file.touch(0o600, exist_ok=False)  # It has the class's names.
    except FileExistsError:
        raise InputError(f"{file} exists already; name another file") from None
    try:
        with file.open("wb") as written:
            async with chosen_arena() as arena:
                listed = (await arena.contest.class_list()).students
                view.warn_of_gone([one.name for one in listed if one.hand_in and one.hand_in.gone])
                async for part in arena.contest.code():
                    written.write(part)
    except BaseException:
        file.unlink()  # Half a class could be taken for the whole.
        raise
    print(f"Wrote {file}")


async def identical(*, as_json: bool) -> None:
    groups = (await _class_list()).identical
    if as_json:
        print_json({"identical": groups})
    else:
        view.show_identical(groups)


async def print_gradebook(ladder: str | None, tournament: str | None, *, semicolons: bool) -> None:
    students = (await _class_list(ladder, tournament)).students
    sys.stdout.buffer.write(gradebook(students, None, semicolons=semicolons))
