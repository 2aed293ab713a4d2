"""`contest gradebook` and `code`: what a teacher takes away."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seabattle_contest.class_code import everyones_code
from seabattle_contest.class_list import class_list
from seabattle_contest.course_sites import MatchBy, Site, SiteImport, site_file
from seabattle_contest.gradebook import gradebook
from seabattle_errors import InputError

from ...arenas import chosen_arena
from ...options import (
    ArenaUrl,
    Commands,
)
from ...output import count, some_of, warn
from .asking import note_other_contests
from .options import AnyAssignment, Contest, Ladder, NextAssignment, Tournament
from .wording import warn_of_gone

app = Commands()

_MAPPED_TO = {"Email address": "useremail", "Username": "username", "ID number": "useridnumber"}


@app.command()
async def code(
    file: Annotated[Path, Argument(metavar="[FILE]")] = Path("hand-ins.zip"),
    contest: Contest = None,
    assignment: NextAssignment = None,
    _: ArenaUrl = None,
) -> None:
    """Save everyone's code as of her deadline, as a zip with a folder for each account."""
    try:
        file.touch(0o600, exist_ok=False)  # It has the class's names.
    except FileExistsError:
        raise InputError(f"{file} exists already; name another file") from None
    try:
        with file.open("wb") as written:
            async with chosen_arena() as arena:
                listed = (await class_list(arena, contest=contest, assignment=assignment)).students
                warn_of_gone(sorted({one.player for one in listed if one.hand_in and one.hand_in.gone}))
                async for part in await everyones_code(arena, contest, assignment):
                    written.write(part)
    except BaseException:
        file.unlink()  # Half a class could be taken for the whole.
        raise
    print(f"Wrote {file}")


@app.command("gradebook")
async def print_gradebook(
    contest: Contest = None,
    assignment: AnyAssignment = None,
    site: Annotated[
        Site | None,
        Option("--for", case_sensitive=False, help="Print the file that this site's gradebook imports."),
    ] = None,
    match_by: Annotated[
        MatchBy | None, Option(help="What Moodle finds students by. Whichever most of them have, unless set.")
    ] = None,
    as_of: Annotated[
        int | None,
        Option(min=1, max=2**31 - 1, metavar="ACT", help="As it stood after this act of `contest history`."),
    ] = None,
    ladder: Ladder = None,
    tournament: Tournament = None,
    semicolons: Annotated[
        bool, Option("--semicolons", help="For a spreadsheet whose language writes a half as 0,5.")
    ] = False,
    _: ArenaUrl = None,
) -> None:
    """Print a CSV row for every student, those who handed in nothing included."""
    if match_by and site != "moodle":
        raise InputError("--match-by goes with --for moodle")
    if site and (ladder or tournament or semicolons):
        raise InputError(
            f"the file for {site.title()} has commas and nothing but points, "
            "so leave out --ladder, --tournament and --semicolons"
        )
    async with chosen_arena() as arena:
        listed = await class_list(arena, ladder, tournament, contest, assignment, as_of)
        await note_other_contests(arena, contest or ladder, listed.contest.name)
    if site:
        data, summary = site_file(listed, site, match_by)
        _explain(site, summary)
    else:
        data = gradebook(listed, None, semicolons=semicolons)
    sys.stdout.buffer.write(data)
    if not (listed.students or contest or as_of):
        warn(f"The contest {listed.contest.name} has no accounts. To choose another, add --contest NAME.")


def _explain(site: Site, summary: SiteImport) -> None:
    heading = summary.match_by[0]
    if site == "moodle":
        print(f"In Moodle, map from {heading!r} to {_MAPPED_TO[heading]!r}.", file=sys.stderr)
    known_by = repr(heading) if site == "moodle" else "name, id or login"
    causes = {"unknown": f"they have no {known_by}", "shared": f"another account has the same {known_by}"}
    for why, cause in causes.items():
        some = [one for one in summary.left_out if one.why == why]
        if called := [f"{one.name} ({one.full_name})" if one.full_name else one.name for one in some]:
            warn(f"Left out, since {cause}: {some_of(called, 30)}. `seabattle bot edit` changes that.")
    if summary.ungraded:
        print(f"Left out, since no grade there is final yet: {some_of(summary.ungraded)}.", file=sys.stderr)
    if summary.unfinished:
        warn(
            f"The file lacks {count(summary.unfinished, 'grade')} that will be final later. "
            f"The import empties any that you have typed into those cells in {site.title()}."
        )
    if summary.too_high:
        warn(f"A new grade item takes up to 100 points, so first raise that for {some_of(summary.too_high)}.")
