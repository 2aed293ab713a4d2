"""What an assignment's points wait for, and the wait for them."""

import asyncio

from seabattle_arena.arena import Arena
from seabattle_contest.assignments import AssignmentReport, ContestReport, show_contest
from seabattle_contest.windows import Window
from seabattle_errors import CommandError, UnavailableError
from seabattle_tournaments.ladders import ladder_table

from ...output import count, some_of

_EVERY_SECONDS = 0.5


async def holdup(arena: Arena, one: AssignmentReport) -> str | None:
    """Say why the ladder of an assignment that is being graded has given no points yet."""
    if not (one.status == "grading" and one.ladder_name and one.ladder and one.ladder.above):
        return None
    ladder = await ladder_table(arena, one.ladder_name)
    if ladder.status == "closing" and (closing := ladder.closing_round):
        games = count(closing.games, "game")
        said = f"the closing round of {ladder.name} has played {closing.played:,} of {games}"
        awaited = f", and waits for {some_of(closing.awaited)}" if closing.awaited else ""
        return said + (", and is paused" if closing.paused else awaited)
    if ladder.status != "closed" and one.extended:
        return (
            f"{ladder.name} closes once the time is up for {count(one.extended, 'student')} with an extension"
        )
    return None


async def await_grades(arena: Arena, window: Window, *, quiet: bool) -> ContestReport:
    """Wait until all who are past their deadlines are frozen, and have any points."""
    from ...progress import counter  # Slow to import.

    with counter("students", quiet=quiet) as update:
        done = total = 0
        while True:
            try:
                contest = await show_contest(arena, window.contest)
                one = next((one for one in contest.assignments if one.name == window.assignment), None)
                if one is None or one.status in ("open", "upcoming"):
                    raise CommandError(f"{window.assignment} has been opened again, or dropped, meanwhile")
                done, total = (
                    one.frozen if one.most_points is None else one.graded,
                    one.players - one.extended,
                )
                if done >= total:
                    return contest
                update(done, total, await holdup(arena, one) or "")
            except UnavailableError:  # Grading outlives a restart, and so does this.
                update(done, total, "the arena is out of reach")
            await asyncio.sleep(_EVERY_SECONDS)
