"""`contest deadline`, `extend`, `close` and `open`."""

import time
from contextlib import suppress
from datetime import datetime
from typing import Annotated

from typer import Argument
from tzlocal import get_localzone_name

from seabattle_contest import deadlines
from seabattle_contest.class_list import class_list
from seabattle_contest.deadlines import CommonDeadline, Deadline
from seabattle_contest.windows import Window
from seabattle_errors import InputError
from seabattle_formats.moments import parse_moment, unix_ms, zone_named

from ...arenas import chosen_arena
from ...options import (
    ArenaUrl,
    Commands,
    Json,
    Yes,
    tidied,
)
from ...output import confirm, is_at_terminal, moment, print_json
from .wording import warn_of_gone, window_in_words

app = Commands()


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
    warn_of_gone(window.gone)
    if as_json:
        print_json(window)
    else:
        print(window_in_words(window, bot))
