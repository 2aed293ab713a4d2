"""Which previews a worker is given, and which it is told to drop."""

from decimal import Decimal

import msgspec
import pytest
from sqlalchemy import insert, update

from seabattle_competition.contest.events import (
    AccountsChanged,
    AssignmentPlan,
    AssignmentSet,
    Counted,
    GradedCheck,
    GradingRecorded,
    GradingStarted,
    HandInsClosed,
    VersionsFrozen,
)
from seabattle_engine import PRESETS
from seabattle_runner.sandbox.limits import Limits, Policy
from seabattle_store import contests, previews, tables, versions
from seabattle_store.checks import Check, digest_of
from seabattle_store.database import time_now
from seabattle_store.previews import Tried
from seabattle_store.versions import Choice, Version
from seabattle_tournaments.jobs.dispatch import answer_poll
from seabattle_tournaments.jobs.forms import Capabilities, Poll, PreviewJob

RULES = PRESETS["traditional"]
PASSED = Check(RULES.name, digest_of(RULES), "passed")
CLASS = ("ada", "boris", "cid")


def plan(name="main", games=10, wins=5, **more):
    checks = (GradedCheck("random", games, wins, Decimal(1)), GradedCheck("hunter", 10, 5, Decimal(1)))
    return AssignmentSet(AssignmentPlan(name, rules=(msgspec.to_builtins(RULES),), checks=checks, **more))


def record(connection, event):
    contests.Held(connection, "main").record(event)


def hand_in(connection, bot, number, status, assignment):
    version = Version(bot, f"{number:064}", number, 0, "bot.py", 1, 1, "python", [], "waiting", "")
    versions.add(connection, version, b"", "", Choice(time_now(connection) - 100 + number, False, assignment))
    if status != "waiting":
        versions.report(connection, bot, version.version, status, "", [PASSED])


class Worker:
    def __init__(self, database):
        self.database, self.jobs = database, {}

    async def hand_in(self, bot, number, status="accepted", assignment="main"):
        await self.database.write(hand_in, bot, number, status, assignment)

    async def poll(self, builds=0, name="w"):
        """Gives the numbers of the versions that it then previews."""
        told = Capabilities(toolchains={"python": "3"})
        poll = Poll([*self.jobs], [], builds, wants_checks=True, capabilities=told, preview_places=2)
        orders = await answer_poll(self.database, name, poll, Policy(Limits(), ()))
        self.jobs = {lease: job for lease, job in self.jobs.items() if lease in orders.held}
        self.jobs |= {job.lease: job for job in orders.new}
        return [int(job.version) for job in self.jobs.values() if isinstance(job, PreviewJob)]

    async def finish(self):
        while await self.poll():
            for job in self.jobs.values():
                await self.database.write(
                    previews.add, job.bot, job.version, dict.fromkeys(job.checks, Tried(1, 2))
                )


@pytest.fixture
async def worker(database):
    rows = [{"name": name, "cut_off": False} for name in CLASS]
    await database.write(lambda connection: connection.execute(insert(tables.accounts), rows))
    for event in (plan(), AccountsChanged(CLASS)):
        await database.write(record, event)
    return Worker(database)


async def test_verdicts_come_first_and_a_version_that_gave_way_is_dropped(worker):
    for number, (bot, status) in enumerate(zip(CLASS, ("accepted", "accepted", "waiting"), strict=True), 1):
        await worker.hand_in(bot, number, status)
    assert await worker.poll() == []
    assert await worker.poll(builds=1) == [1, 2]
    await worker.hand_in("boris", 4, "rejected")
    await worker.hand_in("ada", 5)
    assert await worker.poll() == [2, 5]


async def test_another_worker_plays_only_what_a_dead_one_had_not(worker, database):
    await worker.hand_in("ada", 1)
    await worker.poll()
    (job,), other = worker.jobs.values(), Worker(database)
    done, left = job.checks
    for _ in range(2):  # The first answer is lost.
        await database.write(previews.add, "ada", job.version, {done: Tried(1, 2)}, "remark")
    assert await other.poll(name="other") == []
    await database.write(lambda connection: connection.execute(update(tables.leases).values(renewed=0)))
    assert await other.poll(name="other") == [1]
    assert [*other.jobs[job.lease].checks] == [left]
    assert (await database.read(versions.of_account, "ada"))[0].log.split() == ["remark"]


async def test_a_class_is_tried_again_behind_grading_and_behind_whoever_waits(worker, database):
    for number, bot in enumerate(CLASS, 1):
        await worker.hand_in(bot, number)
    await worker.finish()
    await database.write(record, plan(wins=9))
    assert await worker.poll() == []
    await database.write(record, plan(games=20))
    assert await worker.poll() == [1, 2]

    await database.write(record, HandInsClosed("main", await database.read(time_now)))
    assert await worker.poll() == []
    frozen = VersionsFrozen("main", {"ada": Counted(f"{1:064}", 1, 0)})
    for event in (plan("final", built_ins=False), frozen, GradingStarted(1, "main", "ada", "random", 0)):
        await database.write(record, event)
    assert await worker.poll() == []
    await worker.hand_in("cid", 4, assignment="final")
    assert await worker.poll() == [4]
    await database.write(record, GradingRecorded(1, "0" * 64, (10, 0, 0)))
    assert await worker.poll() == [4, 1]
    assert all(job.is_unchecked for job in worker.jobs.values())
