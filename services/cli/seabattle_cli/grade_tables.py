"""A verified contest's points in the terminal."""

from seabattle_audit.verifier.grades import Grade, GradedMatch, Ruling, VerifiedContest

from .output import count, moment, plain, points_text, print_points, print_table, short_hash, some_of

_RULINGS = {
    "deadline_set": "moved the deadline of",
    "hand_ins_closed": "moved the deadline of",
    "deadline_extended": "changed an extension in",
    "version_admitted": "admitted a version to",
    "assignment_set": "changed the terms of",
    "assignment_dropped": "dropped",
    "points_given": "followed that ruling in",
    "choice_undone": "took back a choice of version in",
    "team_changed": "changed who is graded with",
    "account_disqualified": "disqualified",
    "tournament_annulled": "annulled",
}
_UNDOINGS = {
    "account_disqualified": "lifted the disqualification of",
    "tournament_annulled": "lifted the annulment of",
}


def show_grades(contest: VerifiedContest) -> None:
    title = f" ({contest.title})" if contest.title else ""
    print(plain(f"{contest.name}{title}, as signed at seq {contest.seq:,} on {moment(contest.signed_at)}:"))
    names = [one.name for one in contest.assignments]
    if contest.accounts:
        print_table(
            ["account", *(column for name in names for column in (f">{name}", "version")), ">total"],
            (
                [one.name, *(cell for name in names for cell in _cells(one.grades[name])), _points(one.total)]
                for one in contest.accounts
            ),
        )
    else:
        print("It has no accounts.")
    print_points("It is verified only as far as it goes:", _still_to_come(contest))
    if contest.removed:
        print(plain(f"Removed, and so not listed: {some_of(contest.removed)}."))
    print_points(
        "Rated in games of their own, since the final table lacks their frozen versions:",
        [f"{one.name}: {some_of(one.rated_late)}" for one in contest.assignments if one.rated_late],
    )
    late = [f"{one.name} in {name}" for one in contest.accounts for name in names if one.grades[name].late]
    if late:
        print(plain(f"Handed in after the deadline, and counted: {some_of(late)}."))
    print_points(
        "Teams:", [f"{team}: {', '.join(members)}" for team, members in contest.teams.items()], most=500
    )
    print_points("Rulings:", [_in_words(one) for one in contest.rulings])
    print()


def show_graded_match(match: GradedMatch) -> None:
    games, version = match.wins + match.losses + match.draws, short_hash(match.version)
    score = f"{match.player} won {match.wins:,} of {count(games, 'game')} against {match.rival}"
    print(plain(f"{match.id} is a graded match of {match.contest}: {score}, with version {version}."))


def _still_to_come(contest: VerifiedContest) -> list[str]:
    points = [
        f"{one.name} has no points yet for {count(one.ungraded, 'account')}."
        for one in contest.assignments
        if one.ungraded
    ]
    if contest.playing:
        points.append(f"It lacks {count(contest.playing, 'graded match', 'graded matches')} still in play.")
    if contest.unsigned:
        points.append(
            f"It lacks {count(contest.unsigned, 'later event')}, which the arena has not signed yet."
        )
    return points


def _points(number: float | None) -> str:
    return points_text(number) or ""


def _cells(grade: Grade) -> tuple[str, str]:
    unplayed = (
        " (struck)" if grade.struck else " (did not play)" if grade.version and not grade.played else ""
    )
    return _points(grade.points), short_hash(grade.version) + unplayed


def _in_words(ruling: Ruling) -> str:
    who = f"number {ruling.by} of the staff" if isinstance(ruling.by, int) else f"the {ruling.by}"
    what = " in ".join(filter(None, (ruling.subject, ruling.assignment)))
    act = f"{who} {(_UNDOINGS if ruling.undo else _RULINGS)[ruling.type]} {what}"
    whose = [
        name + ("" if had is None else f" (had {_points(had)})") for name, had in ruling.reopened.items()
    ]
    return f"seq {ruling.seq:,}, {moment(ruling.at)}: {act}" + (
        f", which {'bore on' if ruling.subject or ruling.by == 'arena' else 'reopened it for'} "
        f"{some_of(whose)}"
        if whose
        else ""
    )
