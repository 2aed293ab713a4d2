"""`bot assignments`: what is due and when, which version counts, and what it has earned."""

import time

from seabattle_contest.coursework import OwnAssignment, OwnCheck, OwnLadder, show_coursework

from ...arenas import author_meant, authors_arena
from ...options import ArenaUrl, Commands, Json
from ...output import plain, print_json, print_table, short_hash, span
from ..contest.times import minute
from ..contest.wording import rules_in_words
from .hand_ins import Account
from .previews import preview_lines, threshold, worth

app = Commands()


@app.command()
async def assignments(account: Account = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Show what is due and when, which of your versions counts, and what it has earned."""
    async with authors_arena(account) as arena:
        found = await show_coursework(arena, (await author_meant(arena, account)).name)
    if as_json:
        print_json(found)
        return
    print(plain(found.title or found.contest))
    if team := found.team:
        print(plain(f"You are in {team.label or 'a team'}, of {team.members}. It plays as {team.name}."))
    print()
    print_table(["assignment", "status", "deadline", ">version", ">points"], map(_row, found.assignments))
    if found.most_points is not None:
        print(f"\nSo far you have earned {found.total or 0:g} of {worth(found.most_points)}.")
    for one in found.assignments:
        heading = f"{one.name}: {one.title}" if one.title else one.name
        print(f"\n{plain(heading)}", *(f"  {plain(line)}" for line in _lines(one)), sep="\n")
    if matches := [match for one in found.assignments for match in _matches(one)]:
        print(f"\nTo replay a match: {arena.web_address}/#/tournaments/{matches[-1]}")
        print(f"To list its games: seabattle game list --tournament {matches[-1]}")


def _row(one: OwnAssignment) -> list[object]:
    earned = "-" if one.points is None else f"{one.points:g}"
    return [
        *(one.name, one.status, minute(one.deadline, None) if one.deadline else "none"),
        one.hand_in.number if one.hand_in else "-",
        "" if one.most_points is None else f"{earned} of {one.most_points:g}",
    ]


def _matches(one: OwnAssignment) -> list[str]:
    return [
        *(check.match for check in one.checks if check.match),
        *(one.ladder.matches if one.ladder else ()),
    ]


def _lines(one: OwnAssignment) -> list[str]:
    is_past = one.status not in ("upcoming", "open")
    lines = [_when(one, is_past=is_past), *_terms(one), _what_counts(one, is_past=is_past)]
    lines += preview_lines(one, with_checks=not is_past)
    lines += map(_graded, one.checks if is_past else ())
    if one.previewing:
        lines.append("It is being tried for this assignment. Ask again in a minute.")
    lines += _ladder_lines(one.ladder) if one.ladder else ()
    return (
        lines
        + ["A ruling has disqualified you from it, so all this gives 0. Ask the organiser why."] * one.struck
    )


def _when(one: OwnAssignment, *, is_past: bool) -> str:
    opens = f"It opens at {minute(one.opens, None)}. " if one.opens and one.status == "upcoming" else ""
    if one.deadline is None:
        return f"{opens}It has no deadline."
    at = minute(one.deadline, None) + (", by your extension" if one.extended else "")
    if is_past:
        return f"It closed at {at}."
    return f"{opens}It is due in {span(one.deadline / 1000 - time.time())}, at {at}."


def _terms(one: OwnAssignment) -> list[str]:
    if not one.rules:
        return []
    rules = rules_in_words(one.rules)
    game = f" and {one.game_ms:,} ms for a game" if one.game_ms else ""
    built_ins = {
        True: " The built-ins may be imported.",
        False: " The built-ins may not be imported.",
        None: "",
    }
    return [f"It plays {rules}, with {one.move_ms:,} ms for a move{game}.{built_ins[one.built_ins]}"]


def _what_counts(one: OwnAssignment, *, is_past: bool) -> str:
    if (counted := one.hand_in) is None:
        return "Nothing was handed in." if is_past else "Nothing has been handed in yet."
    version = f"Version {counted.number} ({short_hash(counted.version)})"
    if counted.status == "rejected":
        return f"{version} was rejected, so nothing counts. See: seabattle bot versions {counted.number}"
    if counted.status != "accepted":
        return f"{version} counts if it passes its check."
    if counted.gone:
        return f"{version} counts, but its files had been pruned. Tell the organiser."
    if counted.late:
        return f"{version} counts. It was handed in by the staff, after the deadline."
    return f"{version} counts." if is_past else f"{version} counts, unless you hand in another."


def _graded(check: OwnCheck) -> str:
    if check.won is None or check.earned is None:
        return (
            f"{threshold(check)} The match {check.match} is being played."
            if check.match
            else threshold(check)
        )
    won = f"It won {check.won:,} in the match {check.match}, and earned {worth(check.earned)}."
    return f"{threshold(check)} {won}"


def _ladder_lines(ladder: OwnLadder) -> list[str]:
    name, lines = f"the ladder {ladder.name}" if ladder.name else "its ladder", []
    if ladder.above:
        marks = ", ".join(f"{worth(points)} above {bot}" for bot, points in ladder.above.items())
        lines.append(f"On {name}, the best of these counts: {marks}.")
    if ladder.taken_off:
        lines.append(f"Your bot was taken off {name}, and earns nothing there.")
    elif ladder.elo is not None:
        beside = "".join(f"; {bot} has {elo:+z.0f}" for bot, elo in ladder.marks.items())
        lines.append(f"Your final rating on {name} is {ladder.elo:+z.0f}{beside}.")
    if ladder.above and ladder.earned is not None:
        lines.append(f"It has earned {worth(ladder.earned)} there.")
    if ladder.matches:
        lines.append(f"It was rated after the closing round, in {', '.join(ladder.matches)}.")
    return lines or [f"It has {name}, which gives no points."]
