"""Which drafts' runs a worker is given, and which give way."""

import pytest
from sqlalchemy import insert, update

from seabattle_competition.commands import Start
from seabattle_engine import PRESETS
from seabattle_protocol import limits
from seabattle_runner.entrants import Entrant
from seabattle_runner.sandbox.limits import Limits, Policy
from seabattle_store import draft_runs, requests, tables
from seabattle_store.database import time_now
from seabattle_store.draft_runs import DraftRun, Private
from seabattle_tournaments.jobs.dispatch import answer_poll
from seabattle_tournaments.jobs.draft_runs import settle, start_of
from seabattle_tournaments.jobs.forms import Capabilities, DraftJob, Poll, Report
from seabattle_tournaments.plans import setup_of
from seabattle_tournaments.saved_runs import Run
from tests.store.test_previews import hand_in

MINUTE = 60_000


def press_run(connection, bot, games=1, ago=1000):
    entrants = [Entrant(bot, version="0" * 64), Entrant("random", "random")]
    command = Start(setup_of(entrants, [PRESETS["traditional"]]))
    own = Private("0" * 64, "python", None, "", -1, start_of(command, Run(f"of-{bot}", "", entrants)))
    run = DraftRun(f"of-{bot}", time_now(connection) - ago, 1, "random", "", games, "waiting", "")
    draft_runs.add(connection, bot, run, own, b"")


@pytest.fixture
def poll(database, monkeypatch):
    monkeypatch.setattr(limits, "RUNS_AT_ONCE", 2)
    monkeypatch.setattr(limits, "LONG_RUNS_AT_ONCE", 1)
    held = []

    async def drafts_given(builds=0):
        said = Poll(held, [], builds, 8, capabilities=Capabilities(toolchains={"python": "3"}))
        orders = await answer_poll(database, "w", said, Policy(Limits(), ()))
        held[:] = orders.held
        return [job.bot for job in orders.new if isinstance(job, DraftJob)]

    return drafts_given


async def test_no_run_begins_while_a_version_waits_for_a_place(database, poll):
    await database.write(lambda it: it.execute(insert(tables.accounts).values(name="boris", cut_off=False)))
    await database.write(press_run, "ada")
    await database.write(hand_in, "boris", 1, "waiting", "main")
    assert await poll() == []
    assert await poll(builds=1) == ["ada"]


async def test_one_game_overtakes_many_and_a_long_run_gives_way_in_the_end(database, poll):
    for bot, games, ago in (("ada", 100, 4000), ("boris", 100, 3000), ("cid", 1, 2000), ("dee", 1, 1000)):
        await database.write(press_run, bot, games, ago)
    assert await poll() == ["ada", "cid"]
    assert (await database.read(draft_runs.find, "dee", "of-dee")).ahead == 1
    for _ in range(2):
        await database.write(settle, "ada", "of-ada", Report("accepted", ""))
    assert len(await database.read(requests.waiting, -1)) == 1
    assert await poll() == []

    earlier = tables.hosted_bots.c.at - limits.RUN_TURN_MINUTES * MINUTE - 1
    await database.write(lambda it: it.execute(update(tables.hosted_bots).values(at=earlier)))
    assert [await poll(), await poll()] == [[], ["boris"]]
    assert "gave way" in (await database.read(draft_runs.find, "ada", "of-ada")).log
    assert "cancel" in (await database.read(requests.waiting, -1))[-1].body


async def test_a_run_that_has_waited_too_long_is_dropped_and_a_late_report_does_not_start_it(database, poll):
    await database.write(press_run, "ada", 1, limits.RUN_WAIT_MINUTES * MINUTE + 1)
    assert await poll() == []
    await database.write(settle, "ada", "of-ada", Report("accepted", ""))
    assert (await database.read(draft_runs.find, "ada", "of-ada")).status == "cancelled"
    assert await database.read(requests.waiting, -1) == []
