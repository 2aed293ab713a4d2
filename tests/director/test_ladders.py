"""Ladders under the real director, in virtual time."""

import asyncio
import time

import pytest

from seabattle_accounts import kinds
from seabattle_accounts.registry import Registry
from seabattle_accounts.students import Student
from seabattle_accounts.users import without_broker
from seabattle_competition.commands import Cancel
from seabattle_competition.ladder.events import LadderClosed, LadderPaused, LadderResumed, OptedIn, OptedOut
from seabattle_director import open_ladder
from seabattle_protocol.messages import encode
from seabattle_readmodel.lists import list_tournaments
from seabattle_readmodel.projector import Projector
from tests.support.cli import of_type
from tests.support.hosts import VirtualWorker
from tests.support.ladders import VirtualLadder, creation
from tests.support.rig import scratch_database
from tests.support.virtual import in_virtual_time
from tests.support.world import World, in_a_world

THREE = ("anna", "boris", "vera")


def is_still(report):
    return report.games and not report.playing and report.status != "running"


@in_a_world
async def test_connections_join_by_themselves_and_it_wakes_for_a_new_version(world):
    ladder = await VirtualLadder(world).create()
    await ladder.connect("anna", "boris")
    first = await ladder.connect("vera", version="1")
    await ladder.until_settled(*THREE)
    before = await ladder.until(is_still)
    await asyncio.sleep(30)
    assert (await ladder.report()).matches == before.matches
    old = (await ladder.rows())["vera"]

    first.cancel()
    await asyncio.sleep(1)
    await ladder.connect("vera", version="2")
    await ladder.until(lambda report: report.versions == before.versions + 1)
    await ladder.until_settled("vera")
    await ladder.until(is_still)
    new = (await ladder.rows())["vera"]
    assert (old.version, new.version, new.games) == ("1", "2", 6)
    started = [one for one in of_type(await ladder.audited(), "game_started") if "vera" in one["players"]]
    assert [one["versions"][one["players"].index("vera")] for one in started] == ["1"] * old.games + ["2"] * 6

    await Projector(world.database).catch_up()
    assert (await world.database.read(list_tournaments, 100)).tournaments == []
    assert len((await world.database.read(list_tournaments, 100, ladder="term")).tournaments) > before.matches


@in_a_world
async def test_a_bot_that_vanishes_or_stalls_holds_nobody_up(world):
    ladder = await VirtualLadder(world).create(move_ms=100_000, max_games=12)
    await ladder.connect(*(f"slow{number}" for number in range(9)), think_seconds=90)
    gone = await ladder.connect("gone")
    await ladder.until(lambda report: report.bots == 13 and report.playing == 5)
    gone.cancel()
    await ladder.connect(*THREE)
    await ladder.until_settled(*THREE, seconds=80)
    rows = await ladder.rows()
    assert [rows[bot].games for bot in ("gone", "slow0")] == [0, 0]


@in_a_world
async def test_a_tournament_takes_its_bots_from_the_ladder(world):
    ladder = await VirtualLadder(world).create(games=20, max_games=1000)
    await ladder.connect(*THREE, "gleb", capacity=1)
    await ladder.until(lambda report: report.playing == 2)
    cup = await world.play("cup", ["anna", "vera"], 3)
    await ladder.until(lambda report: report.playing == 2)
    await ladder.ask(LadderClosed(now=True))
    await ladder.until(lambda report: report.status == "closed")
    history = await ladder.audited()
    began = (await world.audited("cup"))[0]["at"]
    meanwhile = [one for one in of_type(history, "game_started") if began + 100 < one["at"] < cup.last_end]
    assert {bot for one in meanwhile for bot in one["players"]} <= {"boris", "gleb"}
    assert cup.games == 9 and cup.first_start - began < 4000


@in_a_world
async def test_beside_a_tournament_it_plays_one_match_at_a_time_and_rests_between(world):
    ladder = VirtualLadder(world)
    await ladder.connect(*THREE, "gleb")
    for name in ("one", "other"):
        await world.add_bot(name, capacity=1)
    playing = asyncio.create_task(world.play("cup", ["one", "other"], 8))
    await asyncio.sleep(2)
    await ladder.create(max_games=1000)
    cup = await playing
    await ladder.until(lambda report: report.playing == 2)
    await ladder.ask(LadderPaused())
    await ladder.until(is_still)
    events = of_type(await ladder.audited(), "match_started", "match_recorded")
    times = [one["at"] for one in events if one["at"] < cup.last_end]
    assert [one["type"] for one in events[:5]] == ["match_started", "match_recorded"] * 2 + ["match_started"]
    assert times[2] - times[1] >= 3 * (times[1] - times[0])


@in_a_world
async def test_pausing_leaving_and_removal_drop_no_game_that_had_begun(world):
    ladder = await VirtualLadder(world).create(games=20, max_games=1000)
    await ladder.connect(*THREE, "gleb")
    await ladder.until(lambda report: report.playing == 2)
    await asyncio.sleep(2)
    assert await ladder.ask(LadderPaused()) is None
    assert await ladder.ask(LadderPaused()) == "term is paused already"
    paused = await ladder.until(is_still)
    await asyncio.sleep(10)
    assert (paused.status, paused.matches) == ("paused", (await ladder.report()).matches)
    assert paused.games < 40

    await ladder.ask(LadderResumed())
    await ladder.until(lambda report: report.playing == 2)
    await ladder.ask(OptedOut("anna"))
    await world.database.write(kinds.drop, ["gleb"])
    await ladder.until(lambda report: report.bots == 5 and report.matches > 4)
    assert (await ladder.rows()).keys() == {"boris", "vera"}
    await ladder.ask(OptedIn("anna"))
    assert (await ladder.rows())["anna"].games > 0
    await ladder.ask(LadderPaused())
    report = await ladder.until(is_still)
    history = await ladder.audited()
    assert {one["reason"] for one in of_type(history, "game_finished")} == {"fleet_destroyed"}
    assert len(of_type(history, "game_started")) == report.games


@in_a_world
async def test_it_closes_at_its_time_and_then_takes_nothing(world):
    closes_at = int(time.time() * 1000) + 15_000
    ladder = await VirtualLadder(world).create(max_games=1000, closes_at=closes_at)
    await ladder.connect(*THREE)
    closed = await ladder.until(lambda report: report.status == "closed", seconds=17)
    assert (closed.provisional, closed.closing_round) == (True, None), "connections play no closing round"
    history = await ladder.audited()
    assert [one["type"] for one in history[-2:]] == ["ladder_finished", "receipt"]
    assert 0 <= of_type(history, "ladder_closed")[0]["at"] - closes_at < 500
    assert await ladder.ask(LadderResumed()) == "term is closed"
    assert "needs another name" in await world.ask("term", creation())


@in_a_world
async def test_a_ladder_of_hand_ins_takes_no_connection(world):
    ladder, usual = VirtualLadder(world), VirtualLadder(world, "open")
    await ladder.connect("anna", "boris")
    await asyncio.gather(ladder.create(hand_ins_only=True), usual.create())
    await usual.until_settled("anna", "boris")
    assert await ladder.rows() == {}


@in_a_world
async def test_ladders_matches_and_tournaments_keep_out_of_each_others_names(world):
    ladder = await VirtualLadder(world).create(max_games=1000)
    await ladder.connect("anna", "boris")
    await world.play("cup-m7", ["anna", "boris"])
    await ladder.until(lambda report: report.playing)
    start = encode(World.setup(["anna", "boris"]))
    for name, body, refusal in (
        ("term", creation(), "there is a ladder named term already"),
        ("term", start, "term is a ladder"),
        ("term-m999", start, "the ladder's to run"),
        ("term-m1", encode(Cancel()), "the ladder's to run"),
        ("cup", creation(), "has taken the name"),
        ("term-m5", creation(), "cannot be a ladder's name"),
        ("other", encode(LadderPaused()), "there is no ladder 'other'"),
        ("other", creation(games=3), "an even number"),
        ("other", creation()[:-1] + b',"new":1}', "is unknown"),
        ("other", encode(World.setup(["anna", "boris"], ladder="term")), "only the director starts"),
    ):
        assert refusal in await world.ask(name, body)


def test_a_large_fit_runs_beside_the_loop_and_gives_the_same_table(monkeypatch):
    async def run():
        loop = asyncio.get_running_loop()

        def later(_, work, results):
            loop.call_later(2, (done := loop.create_future()).set_result, work(results))
            return done

        monkeypatch.setattr(open_ladder, "_QUICK_FIT", 4)
        monkeypatch.setattr(loop, "run_in_executor", later)  # Virtual time waits for no thread.
        async with scratch_database((-1, 0, 1)) as database, World(database).running() as world:
            ladder = await VirtualLadder(world).create()
            await ladder.connect(*THREE)
            await ladder.until_settled(*THREE)
            await ladder.ask(LadderClosed(now=True))
            await ladder.until(lambda report: report.status == "closed")
            await ladder.audited()

    in_virtual_time(run())


@pytest.mark.slow
@pytest.mark.parametrize("step", ["before commit", "after commit", "before publish", "after query"])
@pytest.mark.parametrize("fault", ["crash", "freeze"])
def test_a_director_that_fails_at_any_step_loses_no_match_and_counts_none_twice(step, fault):
    every = {"after query": 60, "before publish": 2}.get(step, 4)

    def plan(point, nth):
        return fault if point == f"director {step}" and nth % every == 1 and nth < 5 * every else None

    async def run():
        async with scratch_database((-1, 0, 1)) as database, World(database, plan).running(1, 2) as world:
            ladder = await VirtualLadder(world).create(max_games=12)
            await ladder.connect(*THREE)
            await ladder.until_settled(*THREE)
            report = await ladder.until(is_still)
            history = await ladder.audited()
            assert len(world.faults) == 5
            assert len(of_type(history, "match_started")) == len(of_type(history, "match_recorded"))
            assert [one["reason"] for one in of_type(history, "game_finished")] == [
                "fleet_destroyed"
            ] * report.games

    in_virtual_time(run())


@in_a_world
async def test_a_restored_bot_has_its_rating_again_and_a_title_taken_back_is_signed_no_more(world):
    accounts = Registry(world.database, without_broker)
    ladder = await VirtualLadder(world).create(max_games=1000, width=1)
    await ladder.connect(*THREE)
    await accounts.describe([Student("anna", "Anna Real")])
    await ladder.until(lambda report: report.matches > 6)
    await accounts.remove("anna")
    await ladder.until(lambda report: report.bots == 5)
    await ladder.ask(LadderPaused())
    await ladder.until(is_still)
    played = [line for line in await ladder.audited() if "Anna Real" in str(line)]
    await accounts.describe([Student("anna", "")])
    await accounts.let_in("anna", "removed")
    before = await ladder.until(lambda report: report.bots == 6)
    assert played and (await ladder.rows())["anna"].games >= 4 and before.versions == 6
    await ladder.ask(LadderResumed())
    await ladder.until(lambda report: report.matches > before.matches + 6)
    await ladder.ask(LadderPaused())
    await ladder.until(is_still)
    assert [line for line in await ladder.audited() if "Anna Real" in str(line)] == played


@in_a_world
async def test_a_ladder_at_rest_notices_a_bot_that_connects(world):
    VirtualWorker(world)
    ladder = await VirtualLadder(world).create(move_ms=100_000)
    for bot, pause in (("vera", 31), ("gleb", 34), ("dina", 37)):
        await ladder.until(lambda report: report.status == "resting")
        await asyncio.sleep(pause)
        await Registry(world.database, without_broker).add(Student(bot))
        await asyncio.sleep(0.3)  # So its hello comes too soon after other news for the field to be read.
        await ladder.connect(bot)
        await asyncio.sleep(2.5)
        assert bot in await ladder.rows()
        await ladder.until_settled(bot)
