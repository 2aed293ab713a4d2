"""What an act on a deadline would lose, from its dry run."""

import time
from collections.abc import Iterator

from seabattle_contest.assignments import AssignmentReport
from seabattle_contest.class_list import ClassList
from seabattle_contest.windows import Window

from ...output import count, some_of
from .times import minute


def losses_of(before: ClassList, after: Window) -> Iterator[str]:
    """`before` is the class in that one assignment. If `after` is one account's, so is the act."""
    (one,), bot = before.contest.assignments, after.account
    was = next((student.desk for student in before.students if student.desk.account == bot), before.desk)
    if was.deadline == after.deadline:
        return
    if after.deadline and not (after.open or after.opens):
        yield from _of_closing(one, was, after, bot)
    elif was.deadline and after.deadline is None:
        never = "" if one.most_points is None else " It is then graded only once you close it."
        if never or not was.open:
            yield f"{one.name} loses its deadline, {minute(was.deadline, was.zone)}.{never}"
    elif bot and was.deadline and after.deadline and after.deadline < was.deadline:
        yield f"{bot} has until {minute(was.deadline, was.zone)} for {one.name}, and would have less."
    if after.reopened and (bot is None or one.most_points is not None):
        yield _of_ruling(before, one, after)


def _of_closing(one: AssignmentReport, was: Window, after: Window, bot: str | None) -> Iterator[str]:
    whose, at = f"{one.name} for {bot}" if bot else one.name, minute(after.deadline or 0, after.zone)
    if not was.open:
        yield f"{at} has passed, so {whose} stays closed, and only what was handed in by then counts."
        return
    due = f", which was to be open until {minute(was.deadline, was.zone)}" if was.deadline else ""
    is_now = time.time() - (after.deadline or 0) / 1000 < 60
    since = "" if is_now else f" {at} has passed, so no hand-in since then counts."
    yield f"This closes {whose}{due}.{since}"
    if one.most_points is not None:
        yield "Grading begins, and only a ruling can take a grade back."
    if one.ladder_name and not bot:
        yield f"Once everybody's time is up, the ladder {one.ladder_name} closes for good."


def _of_ruling(before: ClassList, one: AssignmentReport, after: Window) -> str:
    reopened = [student for student in before.students if student.desk.account in after.reopened]
    graded = [student for student in reopened if student.grades[one.name].points is not None]
    reopened.sort(key=lambda student: -(student.grades[one.name].points or 0))  # Who has most to lose.
    whom = some_of([f"{s.full_name} ({s.name})" if s.full_name else s.name for s in reopened])
    said = f"This is a ruling: the version that counts in {one.name} is frozen again for {whom}."
    if graded:
        said += f" It takes back the points of {count(len(graded), 'student')}, which stay in the history."
    return said
