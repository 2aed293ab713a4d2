"""Which versions a worker tries against their assignments' checks. Verdicts and grades come first."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import Connection

from seabattle_competition.contest.state import Contest
from seabattle_protocol import names
from seabattle_store import checks, contests, previews, versions
from seabattle_store.database import time_now

from .forms import Capabilities, Poll, PreviewJob

# For so long after she has chosen a version, its author is taken to be waiting for its preview.
_AWAITED_MS = 600_000


class _Due(NamedTuple):
    job: PreviewJob
    language: str | None
    chosen_at: int
    is_awaited: bool
    is_put_off: bool


class Previews:
    """The previews that the arena lacks: of the version that counts in each account's present assignment."""

    def __init__(self, connection: Connection) -> None:
        at, found = time_now(connection), [stream.contest for stream in contests.stored(connection)]
        self._is_grading = any(contest.in_play for contest in found)
        due = (one for contest in found for one in _due_in(connection, contest, at))
        self._due = {one.job.lease: one for one in sorted(due, key=lambda one: one.chosen_at)}

    def needless(self, leases: Collection[str]) -> set[str]:
        """Give the previews among these jobs that a newer version or a deadline has overtaken."""
        return {one for one in leases if one.startswith(f"{names.PREVIEW}.") and one not in self._due}

    def next_jobs(self, own: Capabilities, poll: Poll, taken: Collection[str]) -> list[PreviewJob]:
        """Fill a worker's places, in the order in which the versions were chosen.

        A deadline or a changed check calls for a whole class's at once. Those that nobody awaits have fewer
        places of their own, so that they keep no author waiting, and none while graded matches are played.
        """
        room = {True: poll.preview_places, False: 0 if self._is_grading else poll.preview_places // 2}
        for lease in self._due.keys() & poll.running:
            room[self._due[lease].is_awaited] -= 1
        jobs = []
        for lease, one in self._due.items():
            is_free = lease not in taken and not one.is_put_off
            if room[one.is_awaited] > 0 and is_free and own.can_run(one.language):
                room[one.is_awaited] -= 1
                jobs.append(one.job)
        return jobs


def _due_in(connection: Connection, contest: Contest, at: int) -> Iterator[_Due]:
    with_rules = [one for one in contest.assignments.values() if one.plan.rules]
    if all(one.is_past(account, at) for one in with_rules for account in (None, *one.extensions)):
        return
    keyed = {one.name: previews.by_key(one.plan) for one in with_rules}
    terms = {one.name: checks.terms_of(one.plan) for one in with_rules}
    known = defaultdict[str, set[str]](set)
    for account, key in previews.of_chosen(connection, contest.name):
        known[account].add(key)
    for version, choice, retry_at in versions.last_choices(connection, contest.name):
        account = version.bot
        assignment = contest.present(account, at)
        if (name := assignment.name) not in keyed or assignment.is_past(account, at):
            continue
        missing = {key: check for key, check in keyed[name].items() if key not in known[account]}
        is_unchecked = terms[name].fitness(checks.played(version.checks)) is False
        if missing or is_unchecked:
            job = PreviewJob(
                *(names.preview_lease(account, version.version), account, version.version),
                *(assignment.plan, missing, is_unchecked),
                is_last_try=retry_at is not None,
            )
            is_awaited = choice.assignment == name and at < choice.at + _AWAITED_MS
            yield _Due(job, version.language, choice.at, is_awaited, (retry_at or 0) > at)
