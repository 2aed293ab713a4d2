"""`contest create`: a contest from its file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seabattle_contest.assignments import AssignmentReport, ContestReport, list_contests
from seabattle_contest.contest_file import read_contest
from seabattle_contest.planning import SavedContest, save_contest

from ...arenas import chosen_arena
from ...options import ArenaUrl, Commands, Json
from ...output import plain, print_json, print_points, some_of, warn
from .asking import NoQuestions, go_ahead
from .overview import settings_of, show_assignments
from .times import own_zone

app = Commands()


@app.command()
async def create(
    file: Annotated[Path, Argument(metavar="FILE", help="TOML, as in examples/contest.toml.")],
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would change.")] = False,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Make a contest from a file, or bring one up to date with it."""
    form, warnings = read_contest(file)
    async with chosen_arena() as arena:
        before = next((one for one in (await list_contests(arena)).contests if one.name == form.name), None)
        if not (form.zone or (before and before.zone)):
            form.zone = own_zone() or "UTC"
            warnings.append(f"{file} names no zone, so the contest takes this machine's: {form.zone}.")
        for warning in warnings:
            warn(warning)
        saved = await save_contest(arena, form, dry_run=True)
        go_ahead(list(_losses(before, saved)), yes=yes or dry_run)
        if not dry_run:
            saved = await save_contest(arena, form)
    if as_json:
        print_json(saved)
    else:
        _show(before, saved, dry_run=dry_run)


def _by_name(contest: ContestReport | None) -> dict[str, AssignmentReport]:
    return {one.name: one for one in contest.assignments} if contest else {}


def _losses(before: ContestReport | None, saved: SavedContest) -> Iterator[str]:
    now = _by_name(saved.contest)
    for name, old in _by_name(before).items():
        if name in saved.dropped:
            yield f"{name} is not in the file, so it is dropped, with any extensions."
        if old.ladder_name and not (name in now and now[name].ladder_name):
            yield f"The ladder {old.ladder_name} closes for good, and its games give no points for {name}."
    for kept in (notice.assignment for notice in saved.notices if notice.code == "kept" and saved.added):
        yield (
            f"{kept} has frozen its versions, so it can be neither renamed nor dropped. "
            f"It stays, and {some_of(saved.added)} is added beside it."
        )
    yield from (notice.text for notice in saved.notices if notice.code == "deadline_has_passed")


def _changes(before: ContestReport, saved: SavedContest) -> Iterator[str]:
    after, old, new = saved.contest, _by_name(before), _by_name(saved.contest)
    for key, was, now in (("title", before.title, after.title), ("zone", before.zone, after.zone)):
        if was != now:
            yield f"{key}: {now or 'none'} (was: {was or 'none'})"
    if before.challenges != after.challenges:
        yield f"challenges: people {'may now' if after.challenges else 'may no longer'} play against hand-ins"
    yield from (f"{name} is new" for name in saved.added)
    for name in saved.changed:
        had, has = (settings_of(one[name], after.zone) for one in (old, new))
        changes = [f"{name}, {key}: {has[key]} (was: {had[key]})" for key in has if had[key] != has[key]]
        if old[name].rules != new[name].rules and had["rules"] == has["rules"]:
            changes.append(f"{name}, rules: {has['rules']}, with other contents")
        yield from changes or [f"{name} is changed"]
    yield from (f"{name} is dropped" for name in saved.dropped)


def _show(before: ContestReport | None, saved: SavedContest, *, dry_run: bool) -> None:
    contest, changes = saved.contest, list(_changes(before, saved)) if before else []
    if saved.is_new:
        print(f"{'Would make' if dry_run else 'Made'} the contest {contest.name}.")
    elif changes:
        print(f"{'Would change' if dry_run else 'Changed'} the contest {contest.name}:")
        print(*(f"  - {plain(change)}" for change in changes), sep="\n")
    else:
        print(f"The contest {contest.name} is up to date.")
    print()
    show_assignments(contest)
    print_points("Luck:", [one.text for one in saved.thresholds if one.text], most=500)
    print_points("Note:", [one.text for one in saved.notices if one.code != "deadline_has_passed"], most=500)
    if dry_run:
        print("\nNothing was changed, since this was a dry run.")
    elif not contest.accounts:
        print(f"\nTo add a class: seabattle bot add --from roster.csv --contest {contest.name}")
