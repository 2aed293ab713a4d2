"""`contest list`, `status` and `identical`: how the contests and their classes stand."""

from collections.abc import Sequence
from typing import Annotated

from typer import Option

from seabattle_competition.events import MAIN
from seabattle_contest.assignments import ContestList, list_contests
from seabattle_contest.class_list import ClassList, Copy, ListedStudent, class_list

from ...arenas import chosen_arena
from ...options import ArenaUrl, Commands, Json
from ...output import count, plain, points_text, print_filled, print_json, print_table
from .asking import note_other_contests
from .options import AnyAssignment, Contest, Ladder, NextAssignment, Tournament
from .overview import progress, settings_of, show_assignments
from .times import minute, second
from .waiting import holdup
from .wording import window_in_words

app = Commands()


@app.command("list")
async def list_all(as_json: Json = False, _: ArenaUrl = None) -> None:
    """List the contests, each with the assignment that is due next."""
    async with chosen_arena() as arena:
        (print_json if as_json else _show_contests)(await list_contests(arena))


@app.command()
async def status(
    contest: Contest = None,
    assignment: AnyAssignment = None,
    ladder: Ladder = None,
    tournament: Tournament = None,
    as_of: Annotated[
        int | None,
        Option(
            min=2, max=2**31 - 1, metavar="N", help="The points as they stood after this act of the history."
        ),
    ] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Show the assignments, and every student with her points and the hand-in that counts."""
    async with chosen_arena() as arena:
        listed = await class_list(arena, ladder, tournament, contest, assignment, as_of)
        if as_json:
            print_json(listed)
            return
        await note_other_contests(arena, contest, listed.contest.name)
        _show_contest(listed, in_full=assignment is not None)
        for one in () if as_of else listed.contest.assignments:
            if why := await holdup(arena, one):
                print(f"The points of {one.name} are not final: {why}.")
        _show_class(listed, arena.web_address)


@app.command()
async def identical(
    contest: Contest = None, assignment: NextAssignment = None, as_json: Json = False, _: ArenaUrl = None
) -> None:
    """List the versions that two accounts or more have handed in."""
    async with chosen_arena() as arena:
        listed = await class_list(arena, contest=contest, assignment=assignment)
        await note_other_contests(arena, contest, listed.contest.name)
    if as_json:
        print_json({"identical": listed.identical})
    else:
        _show_identical(listed.identical, listed.contest.zone)


def _show_contests(listed: ContestList) -> None:
    rows: list[dict[str, object]] = []
    for contest in listed.contests:
        present = next(one for one in contest.assignments if one.name == contest.present)
        row: dict[str, object] = {
            "name": contest.name,
            "title": contest.title,
            ">accounts": f"{contest.accounts:,}",
            ">assignments": len(contest.assignments),
            ">points": points_text(contest.most_points),
            "now": f"{present.name}: {progress(present)}",
            "deadline": present.deadline and minute(present.deadline, contest.zone),
        }
        rows.append(row)
    print_filled(rows)
    if len(rows) > 1:
        print(f"\nWithout --contest, a command means {listed.usual}.")
    else:
        print("\nTo make a contest with assignments and points: seabattle contest create FILE")


def _show_contest(listed: ClassList, *, in_full: bool) -> None:
    """Show the assignments, unless it is `main` as it comes, which has only a deadline."""
    contest, first = listed.contest, listed.contest.assignments[0]
    if in_full or len(contest.assignments) > 1 or first.rules or (contest.name, first.name) != (MAIN, MAIN):
        print(plain(f"{contest.title}, {contest.name}" if contest.title else contest.name), end="\n\n")
        show_assignments(contest)
        print()
    if in_full:
        settings = settings_of(first, contest.zone)
        print(
            *(f"{key}: {settings[key]}" for key in ("move_ms", "game_ms", "built_ins", "checks", "ladder")),
            sep="\n",
        )
        print()


def _show_class(listed: ClassList, web_address: str) -> None:
    print(window_in_words(listed.desk))
    if link := listed.sign_up:
        print(f"The sign-up link has {count(link.places, 'place')} left: {link.url(web_address)}")
    if listed.applicants:
        print(f"Waiting for approval: {len(listed.applicants):,}. See `seabattle contest applicants`.")
    if not listed.students:
        option = "" if listed.contest.name == MAIN else f" --contest {listed.contest.name}"
        print(f"Nobody is registered. Add a class with `seabattle bot add --from roster.csv{option}`.")
        return
    print()
    print_filled([_cells(student, listed.contest.zone) for student in listed.students])
    accepted = sum(1 for one in listed.students if one.hand_in and one.hand_in.status == "accepted")
    print(f"\n{count(len(listed.students), 'student')}, {accepted:,} with an accepted hand-in.")


def _cells(student: ListedStudent, zone: str | None) -> dict[str, object]:
    one, window, rated = student.hand_in, student.desk, student.ladder
    return {
        "bot": student.name,
        "login": student.login if student.login != student.name else None,
        "full name": student.full_name,
        "team": student.team,
        "plays as": student.player if student.player != student.name else None,
        "hand-in": one.status + ", late" * one.late + ", files gone" * one.gone if one else "none",
        ">version": one and one.number,
        "handed in": one and second(one.at, zone),
        "more time until": second(window.deadline, zone) if window.extended and window.deadline else None,
        "identical to": ", ".join(student.identical_to) or None,
        ">ladder": rated and ("opted out" if rated.opted_out else rated.rank),
        ">Elo": f"{rated.elo:+z.0f}" if rated and rated.elo is not None else None,
        ">place": student.tournament and student.tournament.place,
        **{f">{name} points": points_text(grade.points) for name, grade in student.grades.items()},
        "disqualified": ", ".join(name for name, grade in student.grades.items() if grade.struck) or None,
        ">total": points_text(student.total) if len(student.grades) > 1 else None,
    }


def _show_identical(groups: Sequence[Sequence[Copy]], zone: str | None) -> None:
    if not groups:
        print(
            "No two accounts have handed in the same files. For code that is alike: seabattle contest similar"
        )
        return
    rows = (
        [number, copy.bot, copy.number, second(copy.at, zone), "yes" if copy.counts else "no"]
        for number, group in enumerate(groups, 1)
        for copy in group
    )
    print_table([">group", "bot", ">version", "handed in", "counts"], rows)
