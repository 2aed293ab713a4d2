"""How a contest's assignments are shown."""

from seabattle_contest.assignments import AssignmentReport, ContestReport

from ...output import points_text, print_filled
from .times import minute
from .wording import rules_in_words


def settings_of(one: AssignmentReport, zone: str | None) -> dict[str, str]:
    """Say each thing that a contest's file sets, by its key there."""
    checks = (f"{points_text(c.points)} for {c.wins} of {c.games} against {c.rival}" for c in one.checks)
    marks = (
        [f"{points_text(worth)} above {bot}" for bot, worth in sorted(one.ladder.above.items())]
        if one.ladder
        else []
    )
    said = {
        "title": one.title,
        "rules": rules_in_words(one.rules),
        "opens": one.opens and minute(one.opens, zone),
        "deadline": one.deadline and minute(one.deadline, zone),
        "move_ms": one.move_ms,
        "game_ms": one.game_ms,
        "built_ins": "false" if one.built_ins is False else "true",
        "checks": "; ".join(checks),
        "ladder": one.ladder and ", ".join([*marks, f"{one.ladder.games} games"]),
    }
    return {key: str(value or "none") for key, value in said.items()}


def progress(one: AssignmentReport) -> str:
    """Say how far an assignment has got."""
    if one.status == "grading" or (one.status == "graded" and one.graded < one.players):
        return f"{one.status}, {one.graded:,} of {one.players:,} done"
    return one.status


def show_assignments(contest: ContestReport) -> None:
    print_filled(
        [
            {
                "assignment": one.name,
                "title": one.title,
                "rules": rules_in_words(one.rules) or None,
                "opens": one.opens and minute(one.opens, contest.zone),
                "deadline": minute(one.deadline, contest.zone) if one.deadline else "none",
                ">points": points_text(one.most_points),
                "ladder": one.ladder_name or (one.ladder and "to come"),
                "status": progress(one),
                ">with more time": one.extended or None,
            }
            for one in contest.assignments
        ]
    )
