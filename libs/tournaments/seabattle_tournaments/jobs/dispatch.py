"""Shares the jobs out among the workers, each time that one of them asks."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec
from sqlalchemy import Connection

from seabattle_accounts import hellos, kinds
from seabattle_protocol import names
from seabattle_protocol.messages import encode
from seabattle_service.timings import LEASE
from seabattle_store import jobs, leases, versions
from seabattle_store.database import Database, notify
from seabattle_store.jobs import Seat

from ..saved_runs import Run
from .forms import BuildJob, Kit, Orders, Policy, Poll, SeatJob

_RENEW_MS = 1000
# After this, a seat goes to whoever asks: the worker whose turn it is may be frozen.
_TURN_MS = 1000
_TRIES = 3


@dataclass
class _Plan:
    held: set[str]
    knows_kit: bool
    must_renew: bool
    dropped: set[str]
    ending: list[str] = field(default_factory=list)
    unbuilt: list[Seat] = field(default_factory=list)
    spent: list[Seat] = field(default_factory=list)
    seats: list[Seat] = field(default_factory=list)
    builds: list[BuildJob] = field(default_factory=list)

    @property
    def changes_something(self) -> bool:
        return any((self.must_renew, self.dropped, self.unbuilt, self.spent, self.seats, self.builds))


def live_kits(connection: Connection) -> dict[str, Kit | None]:
    """By worker. It is None for one that is still trying its toolchains."""
    said = jobs.kits(connection)
    return {holder: msgspec.json.decode(kit, type=Kit) if kit else None for holder, kit in said.items()}


async def answer_poll(database: Database, holder: str, poll: Poll, policy: Policy) -> Orders:
    """Most polls only read."""
    plan, new = await database.read(_plan, holder, poll), list[SeatJob | BuildJob]()
    if poll.leaving:
        await database.write(leases.drop_held, holder)
    elif plan.changes_something or poll.kit:
        new = await database.write(_carry_out, holder, plan, poll.kit)
    held = [*plan.held, *(job.lease for job in new)]
    orders = Orders(policy, held, new, plan.ending, plan.knows_kit or poll.kit is not None)
    if plan.must_renew:
        orders.erasures = await database.read(kinds.erasures)
    if poll.cached:
        orders.not_kept = sorted(await database.read(versions.not_kept, poll.cached))
    return orders


def _lease_of(seat: Seat) -> str:
    return names.run_account(seat.tournament, seat.bot)


def _plan(connection: Connection, holder: str, poll: Poll) -> _Plan:
    holders, kits = leases.holders(connection), live_kits(connection)
    kit = kits[holder] = poll.kit or kits.get(holder)
    _, own_age = holders.pop(names.worker_lease(holder), (holder, math.inf))
    mine = {name for name, (other, _) in holders.items() if other == holder}
    taken = mine | {name for name, (_, age) in holders.items() if age <= LEASE.ms}
    plan = _Plan(mine & {*poll.running}, kit is not None, own_age > _RENEW_MS, mine - {*poll.running})
    loads, free = Counter[str](), []
    for seat in jobs.all_seats(connection):
        if (lease := _lease_of(seat)) in taken:
            loads[holders[lease][0]] += 1
            plan.ending += [lease] if lease in plan.held and not seat.may_go_on else []
            plan.unbuilt += [seat] if lease in plan.dropped and lease in poll.unbuilt else []
        elif not seat.may_go_on:
            plan.spent.append(seat)
        elif lease in holders:
            free.append(seat._replace(age_ms=holders[lease][1] - LEASE.ms))
        else:
            free.append(seat)
    plan.seats = _share_of(holder, free, kits, loads)
    if kit and poll.room_for_builds > 0:
        waiting = (one for one in versions.to_build(connection) if kit.can_run(one.language))
        builds = (BuildJob(names.build_lease(one.bot, one.version), one.bot, one.version) for one in waiting)
        plan.builds = [job for job in builds if job.lease not in taken][: poll.room_for_builds]
    return plan


def _share_of(
    holder: str, free: list[Seat], kits: Mapping[str, Kit | None], loads: Counter[str]
) -> list[Seat]:
    """As many as bring it level with the other workers that could take them."""
    share: list[Seat] = []
    for seat in free:
        able = [one for one, kit in kits.items() if not seat.version or (kit and kit.can_run(seat.language))]
        if holder in able:
            level = (sum(loads[one] for one in able) + len(free)) / len(able)
            if loads[holder] + len(share) < level or seat.age_ms > _TURN_MS:
                share.append(seat)
    return share


def _carry_out(connection: Connection, holder: str, plan: _Plan, kit: Kit | None) -> list[SeatJob | BuildJob]:
    leases.renew(connection, names.worker_lease(holder), holder)
    if kit:
        jobs.introduce(connection, holder, encode(kit).decode())
    for lease in plan.dropped:
        leases.drop(connection, lease, holder)
    leases.renew_held(connection, holder)
    for seat in plan.unbuilt:
        jobs.count_try(connection, seat)
    for seat in plan.spent:
        kinds.drop(connection, [_lease_of(seat)])
        jobs.remove(connection, seat)
    seats = [seat for seat in plan.seats if leases.renew(connection, _lease_of(seat), holder)]
    builds = [job for job in plan.builds if leases.renew(connection, job.lease, holder)]
    return [*_seated(connection, seats), *builds]


def _seated(connection: Connection, seats: list[Seat]) -> list[SeatJob]:
    runs = {name: run_of(connection, name) for name in {seat.tournament for seat in seats}}
    found = []
    for seat in seats:
        if run := runs[seat.tournament]:
            lease = _lease_of(seat)
            hellos.forget(connection, [lease])  # No game starts until the new host has said its own.
            kinds.add_run_accounts(connection, seat.tournament, [seat.bot], lease)
            command = next(bot.command for bot in run.entrants if bot.name == seat.bot)
            settings = (run.capacity, run.games_at_once, run.rated, seat.tries + 1 >= _TRIES, run.processes)
            found.append(SeatJob(lease, seat.bot, seat.version, command, *settings))
    if found:
        notify(connection)
    return found


def run_of(connection: Connection, tournament: str) -> Run | None:
    text = jobs.run_of(connection, tournament)
    return msgspec.json.decode(text, type=Run) if text else None
