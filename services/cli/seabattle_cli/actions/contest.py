"""The `contest` commands."""

import sys
from datetime import datetime
from pathlib import Path

from seabattle_errors import InputError
from seabattle_formats.moments import parse_moment
from seabattle_organiser.class_list import ClassList
from seabattle_organiser.desk import Desk
from seabattle_organiser.gradebook import gradebook
from seabattle_organiser.sign_up import PLACES

from ..arenas import chosen_arena
from ..views import contest as view
from ..views.output import count, print_json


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


def _moment(text: str, start: datetime) -> int | None:
    return None if text.strip().lower() == "none" else parse_moment(text, start)


def _show(desk: Desk, bot: str | None = None, *, as_json: bool) -> None:
    if as_json:
        print_json(desk)
    else:
        print(view.desk_in_words(desk, bot))


async def set_deadline(when: str, *, as_json: bool) -> None:
    at = _moment(when, datetime.now())
    async with chosen_arena() as arena:
        _show(await arena.contest.set_deadline(at), as_json=as_json)


async def extend(name: str, when: str, *, as_json: bool) -> None:
    bot = name.strip().lstrip("@").lower()
    async with chosen_arena() as arena:
        common = (await arena.contest.class_list()).desk.deadline or 0
        until = _moment(when, max(datetime.now(), datetime.fromtimestamp(common / 1000)))
        _show(await arena.contest.extend(bot, until), bot, as_json=as_json)


async def set_open(is_open: bool, *, as_json: bool) -> None:
    async with chosen_arena() as arena:
        _show(await arena.contest.set_open(is_open), as_json=as_json)


async def save_code(file: Path) -> None:
    try:
        written = file.open("xb")
    except FileExistsError:
        raise InputError(f"{file} exists already; name another file") from None
    try:
        with written:
            async with chosen_arena() as arena:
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
