"""Which versions a worker builds and checks next."""

from collections.abc import Callable, Collection, Iterator

from sqlalchemy import Connection

from seabattle_accounts.registry import contests_of
from seabattle_competition.contest.events import AssignmentPlan
from seabattle_protocol import names
from seabattle_store import checks, contests, versions
from seabattle_store.checks import Terms
from seabattle_store.database import time_now
from seabattle_store.versions import Version

from .forms import BuildJob, Capabilities, Poll


def next_builds(
    connection: Connection, own: Capabilities, poll: Poll, taken: Collection[str], ended: Collection[str]
) -> list[BuildJob]:
    """Fill a worker's places. `taken` are all workers' leases, and `ended` those that it has just given up.

    An account has one place on a worker at most, since a check cannot be made to give way to one that comes
    later. One that has just had a place, or has one elsewhere, goes behind those that have not.
    """
    waiting = versions.to_build(connection)
    if not (waiting or poll.wants_checks):
        return []
    ladders, jobs = checks.open_ladders(connection), list[BuildJob]()
    contest_of = contests_of(connection) if ladders else {}

    def ladders_of(account: str) -> list[Terms]:
        return [terms for terms in ladders if terms.contest == contest_of.get(account)]

    wanted = [(one, ladders_of(one.bot)) for one in waiting]
    wanted += _unchecked(connection, ladders_of) if ladders and poll.wants_checks else []
    here, served = _accounts_of(poll.running), _accounts_of([*taken, *ended])
    for one, terms in sorted(wanted, key=lambda pair: (pair[0].status == "accepted", pair[0].bot in served)):
        lease, is_accepted = names.build_lease(one.bot, one.version), one.status == "accepted"
        is_free = lease not in taken and one.bot not in here
        if len(jobs) < poll.room_for_builds and is_free and own.can_run(one.language):
            here.add(one.bot)
            has_failed = is_accepted and one.version in versions.failed_at(connection, one.bot)
            plan = own_plan(connection, one.bot, one.version)
            jobs.append(BuildJob(lease, one.bot, one.version, plan, terms, is_accepted, has_failed))
    return jobs


def awaits_verdict(connection: Connection, own: Capabilities, taken: Collection[str]) -> bool:
    """Say whether a version waits for a place on this worker, and not only behind its author's last."""
    served = _accounts_of(taken)
    return any(one.bot not in served and own.can_run(one.language) for one in versions.to_build(connection))


def own_plan(connection: Connection, account: str, version: str) -> AssignmentPlan:
    """Give the assignment that a version was handed in for, or the present one if that has been dropped."""
    contest = contests.of_account(connection, account)
    own = versions.assignment_of(connection, account, version)
    return contest.named_or_present(own, account, time_now(connection)).plan


def _accounts_of(leases: Collection[str]) -> set[str]:
    return {lease.split(".")[1] for lease in leases if lease.startswith(f"{names.BUILD}.")}


def _unchecked(
    connection: Connection, ladders_of: Callable[[str], list[Terms]]
) -> Iterator[tuple[Version, list[Terms]]]:
    """Give the accepted versions that would play on a ladder, but have not been checked for it."""
    put_off = versions.put_off(connection)
    for account, own in versions.accepted(connection).items():
        unsettled = ladders_of(account)
        for one in own:
            fits = [(terms, terms.fitness(one.checks)) for terms in unsettled]
            due = [terms for terms, fit in fits if fit is False]
            if due and (one.bot, one.version) not in put_off:
                yield one, due
            # An earlier version is wanted where this one is known not to play, or may have come too late.
            unsettled = [
                terms for terms, fit in fits if not isinstance(fit, bool) or one.bot in terms.awaited
            ]
            if not unsettled:
                break
