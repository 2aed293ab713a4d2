"""Assignments under the real director, in virtual time: what is frozen, and what it earns."""

import asyncio

import pytest

from seabattle_contest import accounts, closing, deadlines
from seabattle_contest.deadlines import CommonDeadline, Deadline
from seabattle_contest.gradebook import gradebook
from seabattle_contest.hand_ins import list_versions
from seabattle_contest.history import show_history
from seabattle_errors import ConflictError
from seabattle_protocol.contest_stream import match_id
from seabattle_store import jobs
from seabattle_tournaments import steering
from seabattle_tournaments.ladders import ladder_table
from tests.support.cli import rows_of
from tests.support.contests import CHECK, MARKS, VirtualContest, after, assignment
from tests.support.rig import scratch_database
from tests.support.virtual import in_virtual_time
from tests.support.world import World, in_a_world


async def contest_of(world, people, *assignments):
    contest = VirtualContest(world)
    await contest.plan(*assignments)
    await contest.add(*people.split())
    return contest


async def close(contest, name):
    await deadlines.close_hand_ins(contest.arena, contest.name, name)


@in_a_world
async def test_no_later_act_changes_an_earlier_assignments_grades(world):
    m1, m2 = assignment("m1", 5), assignment("m2", checks=[CHECK | {"points": 2.5}])
    contest = await contest_of(world, "ada boris vera gleb", m1, m2)
    await contest.hand_in("ada", "good")
    await contest.hand_in("ada", "broken", verdict="rejected")
    await contest.hand_in("boris", "weak")
    await contest.hand_in("gleb", "good only for m2", verdict="rejected")
    assert await contest.graded("m1") == {"ada": 10, "boris": 0, "vera": 0, "gleb": 0}
    before = gradebook(await contest.listed(assignment="m1"), None)

    await contest.hand_in("vera", "good")
    await contest.hand_in("gleb", "good only for m2")
    await contest.hand_in("boris", "good", by_organiser=True)
    assert (await deadlines.set_deadline(contest.arena, CommonDeadline(after(2000)))).assignment == "m2"
    assert (await deadlines.open_hand_ins(contest.arena)).deadline == after(2000)
    assert {one.code for one in (await contest.plan(m1, m2)).notices} == {"deadline_stays"}
    assert "kept" in {one.code for one in (await contest.plan(m2)).notices}
    for change in ({"deadline": after(99)}, {"checks": [CHECK | {"wins": 1}]}):
        with pytest.raises(ConflictError, match="has frozen its versions"):
            await contest.plan(m1 | change, m2)
    with pytest.raises(ConflictError, match="Give a new one"):
        await deadlines.open_hand_ins(contest.arena, assignment="m1")
    with pytest.raises(ConflictError, match="closed on"):
        await contest.hand_in("vera", "for the first", assignment="m1")
    await close(contest, "m2")
    assert set((await contest.graded("m2")).values()) == {2.5}
    assert gradebook(await contest.listed(assignment="m1"), None) == before
    ada = rows_of(gradebook(await contest.listed(), None))["ada"]
    assert (ada["m1_points"], ada["m2_points"], ada["total"]) == ("10", "2.5", "12.5")
    assert ada["m1_hash"] == ada["m2_hash"] != ""


@in_a_world
async def test_a_freeze_waits_for_verdicts_and_uploads_and_each_has_its_own_seeds(world):
    contest = await contest_of(world, "ada boris vera gleb dina", assignment("m1"))
    for account in ("ada", "boris", "vera"):
        await contest.hand_in(account, "first")
    accept = await contest.hand_in("vera", "at the last moment", verdict=None)
    async with contest.intake.uploading("gleb"):
        await asyncio.sleep(1)
        await close(contest, "m1")
        await contest.until("m1", lambda report: report.graded == 3)
        await contest.hand_in("gleb", "over a slow line", seconds=100)
    await contest.until("m1", lambda report: report.graded == 4)
    # Her gateway could not note that it had begun.
    await contest.hand_in("dina", "held for a full disk", seconds=100)
    assert (await contest.points("m1"))["vera"] is None
    await accept()
    assert set((await contest.graded("m1")).values()) == {10}
    own = {one: await contest.coursework(one, "m1") for one in ("ada", "boris", "gleb")}
    assert (await contest.coursework("vera", "m1")).hand_in.number == 2
    ada, boris, gleb = [await world.database.read(jobs.seed_of, one.checks[0].match) for one in own.values()]
    assert ada == boris != gleb


@in_a_world
async def test_a_ruling_grades_again_but_gives_the_same_version_no_new_luck(world):
    contest = await contest_of(world, "ada boris", assignment("m1"), assignment("m2", 9000))
    await contest.hand_in("ada", "good")
    await close(contest, "m1")
    assert await contest.graded("m1") == {"ada": 10, "boris": 0}
    then = (await show_history(contest.arena)).acts[-1].seq
    more = Deadline(after(30), "ill")
    assert (await deadlines.extend(contest.arena, "ada", more, None, "m1", dry_run=True)).reopened == ["ada"]
    assert (await contest.points("m1"))["ada"] == 10
    await deadlines.extend(contest.arena, "ada", more, assignment="m1")
    assert (await contest.points("m1"))["ada"] is None
    await contest.until("m1", lambda report: report.graded == 2)
    assert ((await contest.points("m1"))["ada"], (await contest.state()).matches) == (10, 1)

    newer = await contest.hand_in("boris", "for the second")
    await contest.hand_in("boris", "sent by e-mail", by_organiser=True, assignment="m1")
    assert await contest.graded("m1") == {"ada": 10, "boris": 10}
    first, second = [(await contest.coursework("boris", name)).hand_in for name in ("m1", "m2")]
    assert (first.number, first.late, second.number) == (2, True, 1)
    assert [one.version for one in (await list_versions(contest.arena, "boris")).versions if one.chosen] == [
        newer.version
    ]
    rulings = [act for act in (await show_history(contest.arena)).acts if act.ruling]
    assert [(act.by, act.taken_back, act.reason) for act in rulings] == [
        ("organiser", {"ada": 10}, "ill"),
        ("organiser", {"boris": 0}, None),
    ]
    assert await contest.points("m1", as_of=then) == {"ada": 10, "boris": 0}
    with pytest.raises(ConflictError, match="decides a grade"):
        await steering.ask_director(contest.arena, -1, match_id(contest.name, 3), [steering.Cancel()])


@in_a_world
async def test_a_ladder_closes_after_the_last_deadline_and_a_later_version_moves_nobody(world):
    final = assignment("final", checks=[], ladder=MARKS)
    contest = await contest_of(world, "ada boris vera copier", final, assignment("next", 9000))
    other = VirtualContest(world, "club", contest.worker)
    await other.plan(assignment("spring"))
    await other.add("stranger")
    await other.hand_in("stranger", "good")
    ladder = (await contest.until("final", lambda report: report.ladder_name)).ladder_name
    with pytest.raises(ConflictError, match="closes by itself"):
        await closing.close_ladder(contest.arena, ladder)
    with pytest.raises(ConflictError, match="another contest"):
        await accounts.join_ladder(contest.arena, ladder, "stranger")
    for account in ("ada", "copier"):
        await contest.hand_in(account, "good")
    await close(contest, "final")
    await deadlines.extend(contest.arena, "boris", Deadline(after(10)), assignment="final")
    await contest.hand_in("ada", "weak, and for the next")
    await contest.hand_in("boris", "good")
    assert (
        await world.ask(ladder, b'{"type":"ladder_opted_out","account":"copier","by_organiser":true}') is None
    )
    await asyncio.sleep(10)
    assert await contest.graded("final") == {"ada": 5, "boris": 5, "vera": 0, "copier": 0}
    table = await ladder_table(contest.arena, ladder)
    assert {row.bot: row.number for row in table.standings if row.account and row.rank} == {
        "ada": 1,
        "boris": 1,
    }

    await contest.hand_in("vera", "good", by_organiser=True, assignment="final")
    assert await contest.graded("final") == {"ada": 5, "boris": 5, "vera": 5, "copier": 0}
    late = (await contest.coursework("vera", "final")).ladder
    assert len(late.matches) == 5 and late.elo > late.marks["random"]
    now = await ladder_table(contest.arena, ladder)
    assert now.standings == table.standings and [(one.account, one.elo) for one in now.rated_apart] == [
        ("vera", late.elo)
    ]
    assert (await contest.listed(ladder=ladder)).students[-1].ladder.elo == late.elo


@in_a_world
async def test_new_rules_get_a_new_ladder(world):
    first = assignment("m1", ladder=MARKS)
    contest = await contest_of(world, "ada", first)
    old = (await contest.until("m1", lambda report: report.ladder_name)).ladder_name
    assert not (await contest.plan(first)).changed
    await contest.plan(first | {"move_ms": 50_000})
    new = (await contest.until("m1", lambda report: report.ladder_name)).ladder_name
    await asyncio.sleep(5)
    assert (old, new) == ("algorithms-m1-ladder", "algorithms-m1-ladder2")
    assert (await ladder_table(contest.arena, old)).status == "closed"


@pytest.mark.parametrize("every", [17, 29, 43])
def test_grading_survives_kills_and_plays_no_match_twice(every):
    def plan(point, nth):
        return "crash" if point == "director after query" and nth % every == 0 and nth < 12 * every else None

    async def run():
        async with scratch_database((-1, 0, 1)) as database, World(database, plan).running() as world:
            contest = await contest_of(world, "ada boris vera", assignment("m1", 3, checks=[CHECK, CHECK]))
            for account in ("ada", "boris", "vera"):
                await contest.hand_in(account, "good")
            assert set((await contest.graded("m1")).values()) == {20}
            assert (await contest.state()).matches == 6 and len(world.faults) > 2

    in_virtual_time(run())


@in_a_world
async def test_an_account_with_a_built_ins_name_meets_it_in_the_checks_and_the_closing_round(world):
    contest = await contest_of(world, "random ada", assignment("m1", ladder=MARKS))
    for account in ("random", "ada"):
        await contest.hand_in(account, "good")
    await close(contest, "m1")
    assert await contest.graded("m1") == {"random": 15, "ada": 15}
    table = await ladder_table(contest.arena, (await contest.state()).assignments["m1"].ladder)
    assert {row.bot: row.games for row in table.standings if "random" in row.bot} == {
        "random": 12,
        "random-account": 12,
    }


@in_a_world
async def test_the_history_gives_the_deadline_in_force_and_says_what_was_rejected(world):
    contest = await contest_of(world, "ada", m1 := assignment("m1"))
    await contest.hand_in("ada", "broken", verdict="rejected")
    closed = await deadlines.close_hand_ins(contest.arena, contest.name, "m1")
    await contest.graded("m1")
    await contest.plan(m1 | {"title": "First"})
    *before, last = (await show_history(contest.arena)).acts
    assert last.details["deadline"] == closed.deadline < m1["deadline"]
    assert "froze m1 for ada (version 1, rejected)" in [act.text for act in before]
    with pytest.raises(ConflictError, match="there is a contest named"):
        await contest.plan(m1 | {"move_ms": 1}, only_new=True)


@in_a_world
async def test_a_short_closing_round_is_warned_of(world):
    plans = [assignment(f"m{games}", ladder=MARKS | {"games": games}) for games in (20, 1000)]
    notices = (await VirtualContest(world).plan(*plans, dry_run=True)).notices
    assert [(one.code, one.assignment) for one in notices] == [("few_closing_games", "m20")]
