"""What several commands say of how a version would do in an assignment."""

from seabattle_contest.coursework import OwnAssignment, OwnCheck

from ...output import count


def worth(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"


def preview_lines(one: OwnAssignment, *, with_checks: bool = True) -> list[str]:
    lines = []
    if (failed := one.failed_check) and one.hand_in:
        why = f"Under {failed.rules}, {failed.problem}".rstrip(".")
        lines.append(f"Version {one.hand_in.number} fails its check for {one.name}. {why}.")
    return [*lines, *map(_line, one.checks if with_checks else ())]


def threshold(check: OwnCheck) -> str:
    return f"Against {check.rival}, winning {check.wins:,} of {check.games:,} gives {worth(check.points)}."


def _line(check: OwnCheck) -> str:
    if (found := check.preview) is None:
        return threshold(check)
    won = f"won {found.wins:,} of {count(found.games, 'game')}"
    return f"{threshold(check)} In its preview it {won}, so its chance to pass is {_percent(found.chance)}."


def _percent(chance: float) -> str:
    """New games are never certain."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"about {chance:.0%}"
