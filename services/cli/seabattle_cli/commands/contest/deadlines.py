"""`contest deadline`, `extend`, `close` and `open`.

Each settles first which assignment is meant, and then names it in every request. So the one that a question
was about is the one that changes, though its deadline may pass meanwhile.
"""

import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from typing import Annotated

from typer import Argument, Option

from seabattle_arena.arena import Arena
from seabattle_contest import deadlines
from seabattle_contest.assignments import show_contest
from seabattle_contest.class_list import ClassList, class_list
from seabattle_contest.deadlines import CommonDeadline, Deadline
from seabattle_contest.finding import account_called
from seabattle_contest.windows import Window
from seabattle_errors import InputError
from seabattle_formats.moments import parse_moment, unix_ms
from seabattle_tournaments.ladders import ladder_table

from ...arenas import chosen_arena, running_arena
from ...options import ArenaUrl, Commands, Json
from ...output import print_json, span
from .asking import NoQuestions, go_ahead, note, note_other_contests
from .losses import losses_of
from .options import Contest, Name, NextAssignment, Reason
from .overview import show_assignments
from .times import in_zone, now_for, own_zone
from .waiting import await_grades
from .wording import warn_of_gone, window_in_words

# For so long after an assignment has closed, it may well be the one that somebody has in mind.
_RECENT_SECONDS = 7 * 86_400
_WHEN = (
    "31 May 2030 18:00, in the contest's zone, or else this machine's, unless you add one such as "
    "Europe/Helsinki; a span such as 2d; or none."
)

app = Commands()


@app.command()
async def deadline(
    when: Annotated[list[str], Argument(metavar="WHEN", help=_WHEN)],
    contest: Contest = None,
    assignment: NextAssignment = None,
    reason: Reason = None,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Set the time at which hand-ins close."""
    async with chosen_arena() as arena:
        meant = await deadlines.show_deadline(arena, contest, assignment)
        wanted = _deadline(_moment(when, meant), reason)
        await _note_choice(arena, meant, contest, assignment, yes=yes)
        window = await _carry_out(arena, partial(deadlines.set_deadline, arena, wanted), meant, yes=yes)
    _show(window, as_json=as_json)


@app.command()
async def extend(
    name: Name,
    when: Annotated[
        list[str],
        Argument(
            metavar="WHEN",
            help="As for a deadline. A span is added to everybody's deadline, or to now if that is later.",
        ),
    ],
    contest: Contest = None,
    assignment: NextAssignment = None,
    reason: Reason = None,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Give one student, or her team, more time.

    After her deadline, that is a ruling, and she is graded again.
    """
    async with chosen_arena() as arena:
        name = await account_called(arena, name, contest)
        meant = await deadlines.show_deadline(arena, contest, assignment, name)
        # Days are counted where the deadline was set, which need not be this machine's zone.
        start = max(round(1000 * time.time()), meant.deadline or 0)
        until = _moment(
            when, meant, in_zone(start, meant.zone) if meant.zone else datetime.fromtimestamp(start / 1000)
        )
        await _note_choice(arena, meant, meant.contest, assignment, yes=yes)
        act = partial(deadlines.extend, arena, name, Deadline(unix_ms(until) if until else None, reason))
        window = await _carry_out(arena, act, meant, yes=yes)
    _show(window, as_json=as_json)


@app.command()
async def close(
    contest: Contest = None,
    assignment: NextAssignment = None,
    reason: Reason = None,
    wait: Annotated[bool, Option("--wait", help="Wait until the points are final.")] = False,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Bring the deadline to now, so that grading begins. Those who have more time keep it."""
    async with running_arena() if wait else chosen_arena() as arena:
        meant = await deadlines.close_hand_ins(arena, contest, assignment, dry_run=True)
        await _note_choice(arena, meant, contest, assignment, yes=yes)
        window = await _carry_out(
            arena, partial(deadlines.close_hand_ins, arena, reason=reason), meant, yes=yes
        )
        listed = await _class_in(arena, window)
        if not as_json:
            _show(window, as_json=False)
            for account, own in {one.desk.account: one.desk for one in listed.students}.items():
                if own.open:
                    print(window_in_words(own, account), flush=True)
        report = await await_grades(arena, window, quiet=as_json) if wait else listed.contest
    if as_json:
        _show(window, as_json=True)
    elif listed.contest.assignments[0].most_points is not None:
        status = f"seabattle contest status --contest {window.contest} --assignment {window.assignment}"
        if wait:
            print()
            show_assignments(report)
        print(
            f"\nFor the points: {status}"
            if wait
            else f"It is graded while the arena runs. To follow it: {status}"
        )


@app.command("open")
async def reopen(
    when: Annotated[
        list[str] | None, Argument(metavar="[WHEN]", help="The new deadline, as for `contest deadline`.")
    ] = None,
    contest: Contest = None,
    assignment: NextAssignment = None,
    reason: Reason = None,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Take hand-ins again. Without WHEN, a deadline that is still to come stays."""
    async with chosen_arena() as arena:
        meant = await deadlines.show_deadline(arena, contest, assignment)
        await _note_choice(arena, meant, contest, assignment, yes=yes)
        is_closed = not (meant.open or meant.opens)
        if when:
            wanted = _deadline(_moment(when, meant), reason)
            if wanted.at and wanted.at <= 1000 * time.time():
                raise InputError(f"{' '.join(when)} has passed, so nothing would be opened")
            if not (is_closed or assignment) and await _last_closed(arena, meant):
                raise InputError(f"{meant.assignment} is not closed. Say with --assignment which one to open")
        else:
            opened = await deadlines.open_hand_ins(arena, meant.contest, meant.assignment, dry_run=True)
            wanted = CommonDeadline(opened.deadline, reason)
        if when or is_closed:
            meant = await _carry_out(arena, partial(deadlines.set_deadline, arena, wanted), meant, yes=yes)
    _show(meant, as_json=as_json)


def _moment(words: list[str], meant: Window, start: datetime | None = None) -> datetime | None:
    text = " ".join(words)
    return None if text.strip().lower() == "none" else parse_moment(text, now_for(meant), start)


def _deadline(due: datetime | None, reason: str | None) -> CommonDeadline:
    """It has the zone that it was typed in, where that has a name."""
    if due is None:
        return CommonDeadline(None, reason)
    return CommonDeadline(
        unix_ms(due), reason, getattr(due.tzinfo, "key", None) if due.tzinfo else own_zone()
    )


async def _class_in(arena: Arena, window: Window) -> ClassList:
    return await class_list(arena, contest=window.contest, assignment=window.assignment)


async def _last_closed(arena: Arena, meant: Window) -> tuple[int, str] | None:
    """Give the deadline and the name of the assignment that closed last, unless it is the one meant."""
    every = (await show_contest(arena, meant.contest)).assignments
    last = max(
        ((one.deadline or 0, one.name) for one in every if one.status not in ("open", "upcoming")),
        default=None,
    )
    return last if last and last[1] != meant.assignment else None


async def _note_choice(
    arena: Arena, meant: Window, contest: str | None, assignment: str | None, *, yes: bool
) -> None:
    """Say what else could be meant by a command that names no contest, or no assignment."""
    await note_other_contests(arena, contest, meant.contest, asks=not yes)
    if not assignment and (last := await _last_closed(arena, meant)):
        ago, name = time.time() - last[0] / 1000, last[1]
        if ago < _RECENT_SECONDS:
            note(
                f"This is for {meant.assignment}. "
                f"For {name}, which closed {span(ago)} ago, add --assignment {name}."
            )


async def _carry_out(
    arena: Arena, act: Callable[..., Awaitable[Window]], meant: Window, *, yes: bool
) -> Window:
    act = partial(act, meant.contest, meant.assignment)
    after, before = await act(dry_run=True), await _class_in(arena, meant)
    losses, ladder = list(losses_of(before, after)), before.contest.assignments[0].ladder_name
    if after.reopened and ladder and (await ladder_table(arena, ladder)).status in ("closing", "closed"):
        losses.append(
            f"The ladder {ladder} does not open again. A new version is rated against its final table."
        )
    go_ahead(losses, yes=yes)
    return await act()


def _show(window: Window, *, as_json: bool) -> None:
    warn_of_gone(window.gone)
    if as_json:
        print_json(window)
    else:
        print(window_in_words(window, window.account), flush=True)
