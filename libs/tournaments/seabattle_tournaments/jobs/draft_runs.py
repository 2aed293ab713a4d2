"""The queue of drafts' runs: which a worker builds next, and how one starts and stops. Verdicts go first."""

from collections.abc import Collection

import msgspec
from sqlalchemy import Connection

from seabattle_competition.commands import Cancel, Start
from seabattle_protocol import limits, names
from seabattle_protocol.messages import encode
from seabattle_protocol.requests import read_request, request_body
from seabattle_store import draft_runs
from seabattle_store.draft_runs import UNSTARTED, Unfinished

from ..requests import store_request
from ..saved_runs import Run
from .forms import Capabilities, DraftJob, Report

_MINUTE_MS = 60_000


class _Start(msgspec.Struct):
    request: str
    job: Run


def start_of(command: Start, job: Run | None) -> str:
    """Write down a run's tournament, which begins only if the draft builds."""
    assert job
    return encode(_Start(request_body(command).decode(), job)).decode()


def settle(connection: Connection, account: str, run: str, said: Report) -> None:
    """Take a worker's word on a run's build. It may come twice, or after the run was cancelled."""
    if (own := draft_runs.private(connection, account, run)) is None:
        return
    if said.status != "accepted":
        draft_runs.move(connection, run, UNSTARTED, "failed", said.log)
    elif draft_runs.move(connection, run, UNSTARTED, "started", said.log):
        start = msgspec.json.decode(own.start, type=_Start)
        store_request(connection, own.partition, run, read_request(run, start.request), job=start.job)


def cancel(connection: Connection, run: Unfinished, why: str = "") -> None:
    if draft_runs.move(connection, run.id, UNSTARTED, "cancelled", why):
        return
    own = draft_runs.private(connection, run.account, run.id)
    if own and draft_runs.move(connection, run.id, ("started",), "cancelled", why):
        store_request(connection, own.partition, run.id, Cancel())


class Queue:
    """The runs that are unfinished. One has a place from the start of its build to the end of its games."""

    def __init__(self, connection: Connection, taken: Collection[str], workers: int) -> None:
        """`taken` are all workers' leases."""
        self._workers = max(1, workers)
        self._runs = {
            names.draft_lease(one.account, one.id): one for one in draft_runs.unfinished(connection)
        }
        free = {key: one for key, one in self._runs.items() if one.status in UNSTARTED and key not in taken}
        self._stale = [one for one in free.values() if one.age_ms > limits.RUN_WAIT_MINUTES * _MINUTE_MS]
        self._waiting = {lease: one for lease, one in free.items() if one not in self._stale}
        self._placed = [one for lease, one in self._runs.items() if lease not in free]

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    def needless(self, leases: Collection[str]) -> set[str]:
        """Give the builds among these jobs whose runs have been cancelled."""
        return {one for one in leases if one.startswith(f"{names.DRAFT}.") and one not in self._runs}

    def next_jobs(self, own: Capabilities, room: int) -> list[DraftJob]:
        """Fill a worker's places, oldest first. A single game overtakes those that wait to play many."""
        placed, jobs = list(self._placed), list[DraftJob]()
        for lease, one in self._waiting.items():
            if len(jobs) < room and own.can_run(one.language) and not self._in_way_of(one, placed):
                placed.append(one)
                jobs.append(DraftJob(lease, one.account, one.version, one.built_ins))
        return jobs

    def _in_way_of(self, run: Unfinished, placed: list[Unfinished]) -> list[Unfinished]:
        """Give the runs of which one must end before this has a place."""
        long = [one for one in placed if one.games > 1]
        if run.games > 1 and len(long) >= limits.LONG_RUNS_AT_ONCE * self._workers:
            return long
        return placed if len(placed) >= limits.RUNS_AT_ONCE * self._workers else []

    def overdue(self) -> list[tuple[Unfinished, str]]:
        """Give the runs to cancel, each with the words for its log."""
        wait, turn = limits.RUN_WAIT_MINUTES, limits.RUN_TURN_MINUTES
        if self._stale:
            return [(one, f"The arena found no room for it in {wait} minutes.") for one in self._stale]
        for waits in self._waiting.values():
            for one in self._in_way_of(waits, self._placed):
                if one.status == "started" and one.age_ms > turn * _MINUTE_MS:
                    return [(one, f"\nAfter {turn} minutes it gave way to a run that was waiting.")]
        return []
