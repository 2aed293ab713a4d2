"""A quiet arena in virtual time: it seldom asks the database, and still notices everything in time."""

import asyncio
import time
from contextlib import nullcontext
from functools import partial
from unittest.mock import patch

from sqlalchemy import select

from seabattle_competition.ladder.events import LadderPaused
from seabattle_protocol.messages import encode
from seabattle_runner.entrants import Entrant
from seabattle_runner.sandbox.errors import SandboxError
from seabattle_service.tasks import background
from seabattle_service.timings import LEASE
from seabattle_store import jobs, leases, log, requests, tables
from seabattle_store.news import QUIET_SECONDS
from seabattle_tournaments.saved_runs import Run
from seabattle_worker import examiner, machine_watch, service
from seabattle_worker.service import Worker
from tests.support.contests import VirtualContest, assignment
from tests.support.ladders import VirtualLadder
from tests.support.rig import arena_over, scratch_database
from tests.support.virtual import as_virtual_test
from tests.support.world import in_a_world

_QUIET = 4.1  # Long enough to settle, and well before the next look that needs no news.


async def seconds_until(database, look, *arguments):
    began = time.monotonic()
    async with asyncio.timeout(60):
        while not await database.read(look, *arguments):
            await asyncio.sleep(0.01)
    return time.monotonic() - began


async def seconds_to_start(world):
    await world.database.write(requests.submit, -1, "cup", encode(world.setup(["anna", "boris"])))
    return await seconds_until(world.database, log.find, ["cup"])


@in_a_world
async def test_a_quiet_director_takes_a_request_at_once(world):
    await asyncio.sleep(_QUIET)
    assert await seconds_to_start(world) < 0.05


@in_a_world
async def test_a_lost_wake_up_is_made_up_for(world):
    await asyncio.sleep(_QUIET)
    with patch.object(world.database.news, "announce"):
        assert 1 < await seconds_to_start(world) < QUIET_SECONDS


@in_a_world
async def test_a_ladder_at_rest_closes_on_time(world):
    closes_at = 1000 * (time.time() + _QUIET)
    ladder = await VirtualLadder(world).create(closes_at=int(closes_at))
    await ladder.ask(LadderPaused())
    await ladder.until(lambda report: report.status in ("closing", "closed"))
    assert 0 <= time.time() - closes_at / 1000 < 0.5


@in_a_world
async def test_a_quiet_director_connects_again_as_soon_as_it_loses_the_broker(world):
    async def epoch():
        query = select(tables.partitions.c.epoch).filter_by(partition=-1)
        return await world.database.read(lambda connection: connection.scalar(query))

    await asyncio.sleep(_QUIET)
    before = await epoch()
    world.lives["director"].cut()
    await asyncio.sleep(0.5)
    assert await epoch() == before + 1


def with_a_worker(test):
    """The real worker, on a machine with no sandbox. Each of its jobs only waits for its ending."""

    async def run(tmp_path):
        playing = set()

        async def play(_, job, __, ending, *___):
            playing.add(job.lease)
            await ending.wait()
            playing.remove(job.lease)

        with (
            patch.object(
                machine_watch, "sandbox_problem", partial(asyncio.sleep, 0, SandboxError("not_linux"))
            ),
            # Its thread would end at no set moment of virtual time.
            patch.object(examiner, "try_home", lambda *_, **__: asyncio.sleep(0, [])),
            patch.object(service, "run_play", play),
        ):
            async with scratch_database() as database:
                worker = Worker(arena_over(database), "worker-a", nullcontext(), tmp_path, ())
                async with background(worker.run()):
                    await asyncio.sleep(_QUIET)
                    await test((database, playing), tmp_path)

    return as_virtual_test(test, run)


def add_job(connection):
    run = Run("cup", "seed", [Entrant("hunter", "hunter")])
    jobs.add(connection, "cup", encode(run), {"hunter": (None, None)}, whole=True)
    return requests.submit(connection, -1, "cup", b"{}")


@with_a_worker
async def test_an_idle_worker_keeps_its_lease_and_takes_a_job_at_once(arena, tmp_path):
    database, playing = arena
    calls = database.calls
    await asyncio.sleep(QUIET_SECONDS)
    assert database.calls - calls < 2 * QUIET_SECONDS
    assert (await database.read(leases.holders))["worker.worker-a"][1] <= 1000
    await database.write(add_job)
    assert await seconds_until(database, lambda _: playing) < 0.05


@with_a_worker
async def test_a_worker_finds_a_job_of_which_it_had_no_news(arena, tmp_path):
    database, playing = arena
    with patch.object(database.news, "announce"):
        await database.write(add_job)
        assert 1 < await seconds_until(database, lambda _: playing) < QUIET_SECONDS


@with_a_worker
async def test_an_idle_worker_takes_over_as_soon_as_anothers_lease_lapses(arena, tmp_path):
    database, playing = arena

    def add_taken_job(connection):
        add_job(connection)
        leases.renew(connection, "run.cup.hunter", "worker-dead")

    await database.write(add_taken_job)
    assert 0 < await seconds_until(database, lambda _: playing) - LEASE.seconds < 0.25


@in_a_world
async def test_a_deadline_passes_on_time_in_a_quiet_arena(world):
    contest = VirtualContest(world)
    await contest.plan(planned := assignment("m1", _QUIET))
    await contest.add("anna")
    await contest.hand_in("anna", "one")
    await asyncio.sleep(planned["deadline"] / 1000 - time.time() + 0.05)
    assert "anna" in (await contest.state()).assignments["m1"].frozen
