"""`contest status` and `identical`: how the class stands."""

from collections.abc import Sequence

from seabattle_contest.class_list import ClassList, Copy, ListedStudent, class_list

from ...arenas import chosen_arena
from ...options import (
    ArenaUrl,
    Commands,
    Json,
)
from ...output import count, moment, print_json, print_table
from .options import Ladder, Tournament
from .wording import window_in_words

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


@app.command()
async def identical(as_json: Json = False, _: ArenaUrl = None) -> None:
    """List the versions that two accounts or more have handed in."""
    async with chosen_arena() as arena:
        groups = (await class_list(arena)).identical
    if as_json:
        print_json({"identical": groups})
    else:
        _show_identical(groups)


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
