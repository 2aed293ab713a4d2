"""What the `contest` commands say."""

from collections.abc import Sequence
from datetime import datetime

from seabattle_contest.class_list import ClassList, Copy, ListedStudent
from seabattle_contest.deadlines import Desk
from seabattle_formats.moments import zone_named

from .output import count, moment, print_table, some_of, warn

_MINUTE = "%Y-%m-%d %H:%M %Z"


def desk_in_words(desk: Desk, bot: str | None = None) -> str:
    """With the zone, since the arena, its organiser and her students may each have another."""
    whose = f"Hand-ins for {bot}" if bot else "Hand-ins"
    if desk.deadline is None:
        return f"{whose} are open, with no deadline."
    here = datetime.fromtimestamp(desk.deadline / 1000).astimezone()
    at, there = here.strftime(_MINUTE), here.astimezone(zone_named(desk.zone)) if desk.zone else here
    if there.utcoffset() != here.utcoffset():
        at = f"{there.strftime(_MINUTE)}, which is {at} here"
    return f"{whose} are open until {at}." if desk.open else f"{whose} closed at {at}."


def warn_of_gone(bots: Sequence[str]) -> None:
    if bots:
        warn(
            f"The version that counts for {some_of(bots, 30)} had given way to newer ones before this "
            "deadline was set, so its files are gone. The same files, handed in again, count as before."
        )


def show_class(listed: ClassList, web_address: str) -> None:
    """A column that no student fills is left out."""
    print(desk_in_words(listed.desk))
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
    one, desk, rated = student.hand_in, student.desk, student.ladder
    return {
        "bot": student.name,
        "full name": student.full_name,
        "hand-in": one.status + ", late" * one.late + ", files gone" * one.gone if one else "none",
        ">version": one and one.number,
        "handed in": one and moment(one.at),
        "more time until": moment(desk.deadline) if desk.extended and desk.deadline else None,
        "identical to": ", ".join(student.identical_to) or None,
        ">ladder": rated and ("opted out" if rated.opted_out else rated.rank),
        ">Elo": f"{rated.elo:+z.0f}" if rated and rated.elo is not None else None,
        ">place": student.tournament and student.tournament.place,
    }


def show_identical(groups: Sequence[Sequence[Copy]]) -> None:
    if not groups:
        print("No two accounts have handed in the same files.")
        return
    rows = (
        [number, copy.bot, copy.number, moment(copy.at), "yes" if copy.counts else "no"]
        for number, group in enumerate(groups, 1)
        for copy in group
    )
    print_table([">group", "bot", ">version", "handed in", "counts"], rows)
