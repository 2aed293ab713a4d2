"""Shares the jobs out among the workers, each time that one of them asks."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec
from sqlalchemy import Connection

from seabattle_accounts import hellos, kinds
from seabattle_competition.ladder.plan import ladder_and_number
from seabattle_protocol import names
from seabattle_protocol.messages import encode
from seabattle_runner.sandbox.limits import Policy
from seabattle_service.timings import LEASE, renewal_seconds
from seabattle_store import draft_runs, jobs, leases, versions
from seabattle_store.database import Database, notify
from seabattle_store.jobs import HostedBot

from ..saved_runs import Run
from .builds import awaits_verdict, next_builds, own_plan
from .draft_runs import Queue, cancel
from .forms import BuildJob, Capabilities, DraftJob, Job, Orders, PlayJob, Poll, PreviewJob
from .previews import Previews

# A worker asks so often while there are jobs, and while one may be about to fall to it.
_BUSY_SECONDS, _EAGER_SECONDS = 0.5, 0.2
# After this, a job goes to whoever asks: the worker whose turn it is may be frozen.
_TURN_MS = 1000
_TRIES = 3
CHECKUP_LEASE = "checkup"  # Its holder is the id of the doctor's latest request.
_CHECKUP_MS = 300_000


@dataclass
class _Plan:
    held: set[str]
    knows_capabilities: bool
    must_renew: bool
    dropped: set[str]
    ending: list[str] = field(default_factory=list)
    unbuilt: list[HostedBot] = field(default_factory=list)
    spent: list[HostedBot] = field(default_factory=list)
    plays: list[HostedBot] = field(default_factory=list)
    builds: list[BuildJob] = field(default_factory=list)
    previews: list[PreviewJob] = field(default_factory=list)
    drafts: list[DraftJob] = field(default_factory=list)
    overdue: list[tuple[draft_runs.Unfinished, str]] = field(default_factory=list)
    timed: list[HostedBot] = field(default_factory=list)
    due_seconds: float | None = None
    checkup: str | None = None

    @property
    def changes_something(self) -> bool:
        work = (self.dropped, self.unbuilt, self.spent, self.plays, self.builds, self.previews, self.timed)
        return any((*work, self.drafts, self.overdue))


def live_workers(connection: Connection) -> dict[str, Capabilities | None]:
    """By worker. It is None for one that is still trying its toolchains."""
    said = jobs.capabilities(connection)
    return {
        holder: msgspec.json.decode(text, type=Capabilities) if text else None
        for holder, text in said.items()
    }


def checkup_asked(holders: Mapping[str, tuple[str, int]]) -> str | None:
    """Give the doctor's request to the workers, unless it is too old to wait for."""
    request, age_ms = holders.get(CHECKUP_LEASE, (None, 0))
    return request if age_ms < _CHECKUP_MS else None


async def answer_poll(database: Database, holder: str, poll: Poll, policy: Policy) -> Orders:
    """Most polls only read."""
    plan, new = await database.read(_plan, holder, poll), list[Job]()
    if poll.leaving:
        await database.write(_leave, holder)
    elif plan.changes_something or poll.capabilities:
        new = await database.write(_carry_out, holder, plan, poll)
    elif plan.must_renew:
        await database.write_autocommit(_carry_out, holder, plan, poll)
    held = [*plan.held, *(job.lease for job in new)]
    orders = Orders(policy, held, new, plan.ending, plan.knows_capabilities or poll.capabilities is not None)
    orders.due_seconds, orders.checkup = plan.due_seconds, plan.checkup
    if poll.wants_checks:
        orders.erasures = await database.read(kinds.erasures)
    if poll.cached:
        orders.not_kept = sorted(await database.read(versions.not_kept, poll.cached))
    return orders


def _leave(connection: Connection, holder: str) -> None:
    leases.drop_held(connection, holder)
    notify(connection, "jobs")


def _lease_of(hosted: HostedBot) -> str:
    return names.run_account(hosted.tournament, hosted.bot)


def _plan(connection: Connection, holder: str, poll: Poll) -> _Plan:
    holders, workers = leases.holders(connection), live_workers(connection)
    own = workers[holder] = poll.capabilities or workers.get(holder)
    _, own_age = holders.pop(names.worker_lease(holder), (holder, math.inf))
    mine = {name for name, (other, _) in holders.items() if other == holder}
    taken = mine | {name for name, (_, age) in holders.items() if age <= LEASE.ms}
    must_renew = own_age > 1000 * renewal_seconds()
    plan = _Plan(mine & {*poll.running}, own is not None, must_renew, mine - {*poll.running})
    plan.checkup = checkup_asked(holders)
    loads, free, all_hosted = Counter[str](), [], jobs.all_hosted(connection)
    for hosted in all_hosted:
        if (lease := _lease_of(hosted)) in taken:
            loads[holders[lease][0]] += 1
            plan.ending += [lease] if lease in plan.held and not hosted.may_go_on else []
            plan.unbuilt += [hosted] if lease in plan.dropped and lease in poll.unbuilt else []
            if lease in plan.held and lease in poll.used_ms and ladder_and_number(hosted.tournament)[0]:
                plan.timed.append(hosted)
        elif not hosted.may_go_on:
            plan.spent.append(hosted)
        elif lease in holders:
            free.append(hosted._replace(age_ms=holders[lease][1] - LEASE.ms))
        else:
            free.append(hosted)
    plan.plays = _share_of(holder, free, workers, loads)
    if own and poll.room_for_builds > 0:
        plan.builds = next_builds(connection, own, poll, taken, plan.dropped)
    if own and poll.preview_places and poll.wants_checks:
        previews = Previews(connection)
        plan.held -= previews.needless(plan.held)
        plan.previews = previews.next_jobs(own, poll, taken)
    runs = Queue(connection, taken, len(workers))
    plan.held -= runs.needless(plan.held)
    plan.drafts, plan.overdue = runs.next_jobs(own, poll.room_for_drafts) if own else [], runs.overdue()
    # They have places of their own, but would take cores from the builds.
    building = taken | {job.lease for job in plan.builds}
    if own and (plan.previews or plan.drafts) and awaits_verdict(connection, own, building):
        plan.previews, plan.drafts = [], []
    theirs = {one for one, _ in holders.values() if one != holder and names.WORKER_NAME.fullmatch(one)}
    jobs_taken = taken - {names.worker_lease(one) for one in theirs}
    others = [age for name, (one, age) in holders.items() if one in theirs and name in jobs_taken]
    # No news tells of another worker's turn passing, its leases lapsing, or a failed build falling due.
    if (
        plan.dropped
        or len(free) > len(plan.plays)
        or runs.has_waiting
        or any(age > LEASE.ms / 2 for age in others)
    ):
        plan.due_seconds = _EAGER_SECONDS
    elif all_hosted or mine or others or plan.changes_something or versions.put_off(connection):
        plan.due_seconds = _BUSY_SECONDS
    return plan


def _share_of(
    holder: str, free: list[HostedBot], workers: Mapping[str, Capabilities | None], loads: Counter[str]
) -> list[HostedBot]:
    """As many as bring it level with the other workers that could take them."""
    share: list[HostedBot] = []
    for hosted in free:
        able = [
            one
            for one, has in workers.items()
            if not hosted.version or (has and has.can_run(hosted.language))
        ]
        if holder in able:
            level = (sum(loads[one] for one in able) + len(free)) / len(able)
            if loads[holder] + len(share) < level or hosted.age_ms > _TURN_MS:
                share.append(hosted)
    return share


def _carry_out(connection: Connection, holder: str, plan: _Plan, poll: Poll) -> list[Job]:
    leases.renew(connection, names.worker_lease(holder), holder)
    if poll.capabilities:
        jobs.introduce(connection, holder, encode(poll.capabilities).decode())
    jobs.report_load(connection, holder, is_busy=poll.is_busy)
    for hosted in plan.timed:
        jobs.report_time(connection, hosted, poll.used_ms[_lease_of(hosted)])
    for lease in plan.dropped:
        leases.drop(connection, lease, holder)
    leases.renew_held(connection, holder)
    for hosted in plan.unbuilt:
        jobs.count_try(connection, hosted)
    for hosted in plan.spent:
        kinds.drop(connection, [_lease_of(hosted)])
        jobs.remove(connection, hosted)
    plays = [hosted for hosted in plan.plays if leases.renew(connection, _lease_of(hosted), holder)]
    others: list[Job] = [*plan.builds, *plan.previews, *plan.drafts]
    others = [job for job in others if leases.renew(connection, job.lease, holder)]
    for job in others:
        if isinstance(job, DraftJob):
            draft_runs.move(connection, job.lease.rpartition(".")[2], ("waiting",), "building")
    for run, why in plan.overdue:
        cancel(connection, run, why)
    return [*_play_jobs(connection, plays), *others]


def _play_jobs(connection: Connection, plays: list[HostedBot]) -> list[PlayJob]:
    runs = {name: run_of(connection, name) for name in {hosted.tournament for hosted in plays}}
    found = []
    for hosted in plays:
        if run := runs[hosted.tournament]:
            lease = _lease_of(hosted)
            hellos.forget(connection, [lease])  # No game starts until the new host has said its own.
            kinds.add_run_accounts(connection, hosted.tournament, [hosted.bot], lease)
            command = next(bot.command for bot in run.entrants if bot.name == hosted.bot)
            settings = (run.capacity, run.games_at_once, run.rated, hosted.tries + 1 >= _TRIES, run.processes)
            built_ins = run.built_ins
            if built_ins is None and hosted.version:
                hand_in = jobs.hand_in_of(connection, hosted.tournament, hosted.bot)
                built_ins = own_plan(connection, *hand_in).built_ins
            is_draft = draft_runs.account_of(connection, hosted.tournament) == hosted.bot
            marks = (is_draft, run.is_for_guest)
            found.append(PlayJob(lease, hosted.bot, hosted.version, command, *settings, built_ins, *marks))
    return found


def run_of(connection: Connection, tournament: str) -> Run | None:
    text = jobs.run_of(connection, tournament)
    return msgspec.json.decode(text, type=Run) if text else None
