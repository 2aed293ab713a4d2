"""Ladders of hand-ins under the real director, in virtual time: closing rounds, slow bots, busy cores."""

import asyncio
import time
from random import Random

import pytest

from benchmarks.simulated_ladder import SimulatedLadder
from seabattle_accounts.registry import Registry
from seabattle_accounts.users import without_broker
from seabattle_competition.ladder.events import LadderClosed, LadderPaused, LadderResumed, OptedIn, OptedOut
from seabattle_competition.ladder.state import Match
from seabattle_contest import intake
from seabattle_contest.closing import forecast_closing
from seabattle_contest.deadlines import CommonDeadline, set_deadline
from seabattle_director.ladder_places import Progress, pace_of
from seabattle_protocol import limits, names
from seabattle_store import tables
from tests.support.cli import of_type
from tests.support.contests import at_once
from tests.support.hosts import VirtualWorker
from tests.support.ladders import VirtualLadder
from tests.support.rig import arena_over, scratch_database
from tests.support.virtual import in_virtual_time
from tests.support.world import World, in_a_world

pytestmark = pytest.mark.slow


async def ladder_with(world, *bots, seconds=None, **settings):
    worker = VirtualWorker(world)
    worker.seconds = seconds or {}
    for bot in bots:
        await worker.hand_in(bot)
    return worker, await VirtualLadder(world).create(**{"max_games": 8, "move_ms": 100_000} | settings)


def is_closed(report):
    return report.status == "closed"


def is_in_its_round(report):
    return report.closing_round and report.closing_round.played and report.playing


def games_by_bot(report):
    return {row.bot: row.games for row in report.standings if row.rank}


@in_a_world
async def test_the_final_table_is_of_the_round_alone_and_waits_for_a_staller(world):
    worker, ladder = await ladder_with(world, "anna", "staller")
    worker.seconds["staller"] = 4
    await ladder.connect("laptop")
    await ladder.until_settled("laptop")
    await ladder.until(lambda report: report.playing)
    assert await ladder.ask(LadderClosed(8)) is None
    laptop = (await ladder.rows())["laptop"]
    await ladder.until(is_in_its_round)
    await worker.hand_in("anna", "too late")
    await worker.hand_in("newcomer")
    assert "only the organiser" in await ladder.ask(OptedOut("staller"))

    final = await ladder.until(is_closed)
    assert games_by_bot(final) == dict.fromkeys(["anna", "staller", "random", "hunter", "admiral"], 8)
    assert (final.provisional, (await ladder.rows())["anna"].number) == (False, 1)
    assert [(row.bot, row.elo, row.rank) for row in final.standings if row.provisional] == [
        ("laptop", laptop.elo, None)
    ]
    history = await ladder.audited()
    began = history.index(of_type(history, "closing_round_began")[0])
    assert "aborted" in {one["reason"] for one in of_type(history[:began], "game_finished")}
    assert [one["reason"] for one in of_type(history[began:], "game_finished")] == ["fleet_destroyed"] * 20


@in_a_world
async def test_a_round_waits_for_the_verdict_on_what_came_in_time(world):
    worker, ladder = await ladder_with(world, "anna", max_games=2)
    accept = await worker.hand_in("anna", "at the last moment", judged=False)
    await ladder.ask(LadderClosed(2))
    await asyncio.sleep(20)
    await worker.hand_in("anna", "too late")
    waiting = (await ladder.report()).closing_round
    assert (waiting.awaited, waiting.played) == (["anna"], 0)
    await accept()
    await ladder.until(is_closed)
    assert (await ladder.rows())["anna"].number == 2


@in_a_world
async def test_at_a_deadline_it_waits_for_uploads_and_takes_no_new_connection(world):
    due = int(time.time() * 1000) + 5000
    await set_deadline(arena_over(world.database), CommonDeadline(due))
    _, ladder = await ladder_with(world, "anna", max_games=2, closes_at=due + 10_000)
    await ladder.connect("early")
    await asyncio.sleep(6)
    await ladder.connect("late")
    await ladder.until(is_closed)
    assert (await ladder.rows()).keys() == {"anna", "early"}
    assert 120_000 <= of_type(await ladder.audited(), "closing_round_began")[0]["at"] - due < 122_000


@in_a_world
async def test_the_organiser_pauses_a_round_takes_bots_off_and_undoes_that(world):
    worker, ladder = await ladder_with(world, "anna", "boris", "copier", max_games=10)
    worker.seconds = dict.fromkeys(["anna", "boris", "copier"], 1)
    accounts = Registry(world.database, without_broker)
    await ladder.ask(LadderClosed(10))
    await ladder.until(is_in_its_round)
    await ladder.ask(OptedOut("copier", by_organiser=True))
    await ladder.ask(OptedOut("anna", by_organiser=True))
    await accounts.remove("boris")
    await ladder.ask(LadderPaused())
    paused = await ladder.until(lambda report: not report.playing and report.bots == 3)
    assert (paused.status, paused.closing_round.paused) == ("closing", True)
    await ladder.ask(OptedIn("anna", by_organiser=True))
    await accounts.let_in("boris", "removed")
    await ladder.ask(LadderResumed())
    final = await ladder.until(is_closed)
    assert games_by_bot(final) == dict.fromkeys(["anna", "boris", "random", "hunter", "admiral"], 8)
    assert of_type(await ladder.audited(), "tournament_cancelled")


@in_a_world
async def test_a_round_that_is_too_long_is_begun_again_or_given_up(world, monkeypatch):
    monkeypatch.setattr(intake, "offload", at_once)
    worker, ladder = await ladder_with(world, "slow", max_games=60)
    other = await VirtualLadder(world, "other").create(max_games=60, move_ms=100_000)
    worker.seconds["slow"] = 0.2
    how = {"seconds": 0, "go_back": True, "by": "author"}
    accept_all = tables.versions.update().values(status="accepted")
    for one in (ladder, other):
        await one.ask(LadderClosed(60))
    await ladder.until(is_in_its_round)
    await other.ask(LadderClosed(now=True))
    await ladder.ask(LadderPaused())
    await ladder.until(lambda report: not report.playing)
    await asyncio.sleep(2)  # Its jobs are gone, and so keep no version.
    await worker.hand_in("slow", "too late")
    for number in range(limits.VERSIONS):  # Enough to have the frozen one pruned.
        await intake.Intake(world.database).submit("slow", "notes.txt", b"%d" % number, **how)
        await world.database.write(lambda connection: connection.execute(accept_all))
    assert "can only have fewer" in await ladder.ask(LadderClosed(60))
    await ladder.ask(LadderClosed(6))
    assert set(games_by_bot(await ladder.until(is_closed)).values()) == {6}
    assert (await ladder.rows())["slow"].number == 1
    given_up = await other.until(is_closed)
    assert (given_up.provisional, given_up.closing_round) == (True, None)
    await ladder.audited(), await other.audited()


@in_a_world
async def test_a_forecast_has_the_pace_of_a_bot_that_has_only_been_checked(world, monkeypatch):
    monkeypatch.setattr(asyncio, "to_thread", at_once)
    worker, ladder = await ladder_with(world, "anna", max_games=40, games=20)
    await ladder.ask(LadderPaused())
    worker.seconds["slow"] = 0.7
    await worker.hand_in("slow")
    forecast = await forecast_closing(arena := arena_over(world.database), "term")
    assert (forecast.bots, forecast.slowest[0].bot) == (5, "slow") and "slow" in forecast.untimed
    began = time.time()
    await ladder.ask(LadderClosed(40))
    await ladder.until(lambda report: report.closing_round.played >= 60)
    left = await forecast_closing(arena, "term")
    assert left.bots == 5 and 0 < left.games <= 40
    await ladder.until(is_closed)
    assert 1 / 1.5 < forecast.seconds / (time.time() - began) < 1.5


@pytest.mark.slow
@pytest.mark.parametrize("step", ["before commit", "after commit"])
def test_a_director_that_crashes_in_a_round_still_plays_it_out(step):
    def plan(point, nth):
        return "crash" if point == f"director {step}" and nth in (2, 3, 5, 6, 8) else None

    async def run():
        async with scratch_database((-1, 0, 1)) as database, World(database, plan).running() as world:
            worker, ladder = await ladder_with(world, "anna", "boris")
            worker.seconds["anna"] = 0.2
            await ladder.ask(LadderClosed(8))
            assert list(games_by_bot(await ladder.until(is_closed)).values()) == [8] * 5
            await ladder.audited()
            assert len(world.faults) == 5

    in_virtual_time(run())


@in_a_world
async def test_slow_versions_are_rated_soon_and_settled_by_their_share_of_time(world):
    slow = [f"slow{number}" for number in range(4)]
    seconds = dict.fromkeys(slow, 2)  # About 15 s for a game.
    _, ladder = await ladder_with(
        world, *slow, "quick", seconds=seconds, games=20, max_games=42, max_seconds=100
    )
    await ladder.until(lambda report: all(row.elo is not None for row in report.standings), seconds=90)
    await ladder.until_settled("quick", seconds=10)
    await ladder.until(lambda report: report.status == "resting", seconds=400)
    rows = await ladder.rows()
    assert all(rows[bot].rank and 4 <= rows[bot].games <= 12 for bot in slow) and rows["quick"].games >= 42


@in_a_world
async def test_matches_grow_unless_a_tournament_is_playing_and_the_audit_accepts_them(world):
    worker, ladder = await ladder_with(world, "anna", games=30, max_games=1000, width=1)
    worker.resigns = set(names.BUILT_INS)  # So that games are short.
    await ladder.until(lambda report: report.games)
    for name in ("one", "other"):
        await world.add_bot(name, capacity=1)
    cup = await world.play("cup", ["one", "other"], 12)
    await ladder.ask(LadderPaused())
    await ladder.until(lambda report: not report.playing)
    sizes = [(one["at"], one.get("games", 30)) for one in of_type(await ladder.audited(), "match_started")]
    before = [games for at, games in sizes if at < cup.first_start]
    beside = [games for at, games in sizes if cup.first_start < at < cup.last_end]
    assert (set(before), set(beside)) == ({30}, {20})


@pytest.mark.parametrize(("seconds", "most"), [(0.002, 12), (0.03, 4)])
@in_a_world
async def test_on_a_busy_machine_it_opens_no_more_matches_and_then_fewer(world, seconds, most):
    bots = [f"bot{number}" for number in range(10)]
    worker, ladder = await ladder_with(world, *bots, games=4, max_games=1000, width=1)
    worker.seconds = dict.fromkeys([*bots, "random", "hunter", "admiral"], seconds)
    await ladder.until(lambda report: report.matches > 30)
    worker.crowding, playing = 1.5, []
    for _ in range(50):
        await asyncio.sleep(3)
        playing.append((await ladder.report()).playing)
    assert max(playing) == most and max(playing[-20:]) == 1
    worker.crowding = 0
    await ladder.until(lambda report: report.playing == most, seconds=60)
    assert max(row.game_ms or 0 for row in (await ladder.rows()).values()) < 500, "waiting is not charged"


def test_a_match_that_crawls_is_starved_though_its_games_keep_ending():
    simulated = SimulatedLadder(Random(0))
    simulated.play(entries := (simulated.hand_in("anna"), 0))
    paces = [
        pace_of(simulated.ladder, Match(entries, 0, 20), Progress(age_ms, 3000, used_ms, False), is_busy=True)
        for age_ms, used_ms in ((15_000, 500), (60_000, 4000), (60_000, 50_000))
    ]
    assert paces == ["light", "starved", "stalled"]
    among_twelve = Progress(20_000, 20_000, 500, False)
    assert pace_of(simulated.ladder, Match(entries, 0, 40), among_twelve, is_busy=True) == "light"


@pytest.mark.parametrize("max_games", [40, 120])
@in_a_world
async def test_no_two_versions_use_up_their_games_on_each_other_and_stay_unrated(world, max_games):
    bots = ("anna", "boris", "vera")
    _, ladder = await ladder_with(
        world, *bots, seconds=dict.fromkeys(bots, 0.001), games=100, max_games=max_games, width=1
    )
    report = await ladder.until(lambda report: report.status == "resting")
    assert [row.bot for row in report.standings if row.elo is None] == []
