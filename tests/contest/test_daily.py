"""What an account may have stored in a day, under the real director in virtual time."""

import asyncio

import pytest

from seabattle_competition.ladder.events import OptedIn, OptedOut
from seabattle_contest import hand_ins
from seabattle_contest.daily import most_bytes
from seabattle_contest.trials import NewTrial, _store
from seabattle_engine import ruleset
from seabattle_errors import TooManyError
from seabattle_protocol import limits
from seabattle_runner.entrants import Entrant
from seabattle_store import allowances, trials
from seabattle_tournaments import ladders
from seabattle_tournaments.jobs.dispatch import live_workers
from seabattle_tournaments.plans import setup_of
from tests.contest.test_grading import contest_of
from tests.director.test_ladders import is_still
from tests.store.test_allowances import a_day_passes
from tests.support.contests import assignment
from tests.support.ladders import VirtualLadder
from tests.support.world import in_a_world


def test_a_heavy_day_of_honest_trials_fits():
    for name in ("traditional", "land-and-sea", "flying-dutchman"):
        setup = setup_of([Entrant("one"), Entrant("other")], [rules := ruleset(name)], games=100)
        assert 25 * most_bytes(setup, rules) < limits.TRIAL_BYTES_A_DAY


@in_a_world
async def test_trials_are_charged_by_what_they_could_store(world):
    contest = await contest_of(world, "ada", assignment("m1"))
    await contest.hand_in("ada", "good")
    workers = [*(await world.database.read(live_workers)).values()]

    async def start(secret, rules="traditional:width=26,height=26"):
        wanted = NewTrial("random", None, rules, 100)
        return (await world.database.write(_store, 99, "ada", wanted, secret, workers))[0]

    await world.database.write(allowances.spend, "trials", "ada", limits.TRIAL_BYTES_A_DAY - 3_000_000)
    first = await start("1")
    assert await start("1") == first  # Its answer was lost.
    with pytest.raises(TooManyError, match=r"40 MB a day.*wait until 2") as refused:
        await start("2")
    assert refused.value.code == "trials_a_day"
    assert await world.database.read(trials.of_account, "ada") == [first]
    await start("3", "traditional")
    await world.database.write(a_day_passes)
    await start("2")


@in_a_world
async def test_hand_ins_are_counted_and_the_last_hour_has_its_own(world):
    contest = await contest_of(world, "ada", assignment("m1", 3600 + 30))
    await world.database.write(allowances.spend, "hand-ins", "ada", limits.HAND_INS_A_DAY - 2)
    for text in ("one", "one", "two", "two"):  # Each answer is lost once.
        await contest.hand_in("ada", text)
    going_back = (hand_ins._choose, "ada", "1", None, None, "author")
    for act in (lambda: contest.hand_in("ada", "three"), lambda: world.database.write(*going_back)):
        with pytest.raises(TooManyError, match="500 times a day") as refused:
            await act()
        due = (await contest.state()).assignments["m1"].due("ada")
        assert 0 <= refused.value.values["until"] - (due - 3_600_000) < 60_000
    with pytest.raises(TooManyError):
        await contest.hand_in("ada", "one")
    await contest.hand_in("ada", "by the staff", by_organiser=True)
    await asyncio.sleep(30)
    assert (await contest.hand_in("ada", "three")).number == 4


@in_a_world
async def test_she_can_always_leave_a_ladder_and_come_back_only_so_often(world):
    ladder = await VirtualLadder(world).create()
    await world.database.write(allowances.spend, "ladder returns", "ada", limits.LADDER_RETURNS_A_DAY - 1)

    def ask(request, name=ladder.name):
        return world.database.write(ladders._submit, 99, name, request)  # No director takes these.

    assert await ask(OptedIn("ada")) == await ask(OptedIn("ada"))
    with pytest.raises(TooManyError, match="100 times a day"):
        await ask(OptedIn("ada"), "other")
    await ask(OptedOut("ada"))
    await ask(OptedIn("ada", by_organiser=True))


@in_a_world
async def test_new_versions_of_a_connection_get_only_so_much_of_a_ladder(world):
    database, ladder = world.database, await VirtualLadder(world).create()
    await ladder.connect("anna", "boris")
    playing = await ladder.connect("vera", version="1")
    await ladder.until_settled("anna", "boris", "vera")
    await database.write(a_day_passes)
    await database.write(allowances.spend, "ladder games", "term vera", limits.LADDER_GAMES_A_DAY - 1)
    await database.write(
        allowances.spend, "ladder versions", "term vera", limits.CONNECTION_VERSIONS_A_DAY - 1
    )

    async def become(version):
        playing.cancel()
        await asyncio.sleep(1)
        task = await ladder.connect("vera", version=version)
        await asyncio.sleep(60)
        await ladder.until(is_still)
        row = (await ladder.rows())["vera"]
        return task, (row.version, row.games)

    playing, shown = await become("2")
    assert shown == ("2", 2)
    playing, shown = await become("3")
    assert shown == ("2", 2)
    await database.write(a_day_passes)
    await ladder.until(lambda report: any(row.version == "3" and row.settled for row in report.standings))


@in_a_world
async def test_a_version_says_when_its_ladder_goes_on(world):
    contest = await contest_of(world, "ada", assignment("m1"))
    await contest.hand_in("ada", "good")
    await VirtualLadder(world).create(contest=contest.name)
    assert "games a day" not in (await hand_ins.show_version(contest.arena, "ada", "1")).log
    await world.database.write(allowances.spend, "ladder games", "term ada", limits.LADDER_GAMES_A_DAY)
    assert "20,000 games a day" in (await hand_ins.show_version(contest.arena, "ada", "1")).log
