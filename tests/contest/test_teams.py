"""Teams under the real director, in virtual time: whose grade is whose."""

import asyncio
import io
from random import Random

import pytest

from seabattle_audit import verify
from seabattle_contest import deadlines, jury
from seabattle_contest.deadlines import CommonDeadline, Deadline
from seabattle_contest.gradebook import gradebook
from seabattle_contest.history import show_history
from seabattle_contest.teams import Joining, Leaving, join_team, leave_team, list_teams
from seabattle_errors import ConflictError, InputError
from seabattle_tournaments.ladders import ladder_table
from tests.audit.test_contest_exports import exported
from tests.contest.test_grading import close, contest_of
from tests.support.cli import rows_of
from tests.support.contests import MARKS, after, assignment
from tests.support.world import in_a_world


async def team_of(contest, people, label=None, **how):
    return (await join_team(contest.arena, Joining(people.split(), label, **how))).team.name


async def settled(contest, name):
    await contest.until(name, lambda report: report.graded == report.players)
    return await contest.points(name)


async def graded_pair(world):
    contest = await contest_of(world, "ada boris vera", assignment("m1"), assignment("m2", 9000))
    await contest.hand_in(team := await team_of(contest, "ada boris", "Pair 1"), "good")
    await close(contest, "m1")
    assert await settled(contest, "m1") == {"ada": 10, "boris": 10, "vera": 0}
    return contest, team


@in_a_world
async def test_a_team_is_graded_once_and_each_member_has_a_row(world):
    contest, team = await graded_pair(world)
    rows = rows_of(gradebook(await contest.listed(), None))
    assert {name: (row["team"], row["plays_as"]) for name, row in rows.items()} == {
        "ada": ("Pair 1", team),
        "boris": ("Pair 1", team),
        "vera": ("", "vera"),
    }
    assert rows["ada"]["m1_hash"] == rows["boris"]["m1_hash"] != "" and (await contest.state()).matches == 1
    with pytest.raises(ConflictError, match="is in the team"):
        await contest.hand_in("ada", "by herself")


@in_a_world
async def test_one_who_leaves_keeps_her_grade_whatever_the_team_hands_in_later(world):
    contest, team = await graded_pair(world)
    kept = (await contest.listed()).students[0].grades["m1"]
    assert (await leave_team(contest.arena, "ada", Leaving())).grades == []
    await deadlines.extend(contest.arena, "boris", Deadline(after(10)), assignment="m1")
    assert (await contest.points("m1")) == {"ada": 10, "boris": None, "vera": 0}
    await contest.hand_in(team, "weak")
    assert await settled(contest, "m1") == {"ada": 10, "boris": 0, "vera": 0}
    assert (await contest.listed()).students[0].grades["m1"] == kept
    own = await contest.coursework("ada", "m1")
    assert (own.points, own.hand_in.number, own.player) == (10, 1, team)
    assert (await contest.coursework("ada", "m2")).hand_in is None

    await contest.hand_in("ada", "good")
    await close(contest, "m2")
    assert await settled(contest, "m2") == {"ada": 10, "boris": 0, "vera": 0}


@in_a_world
async def test_one_who_leaves_between_the_deadline_and_the_grade_gets_it(world):
    contest = await contest_of(world, "ada boris", assignment("m1"))
    accept = await contest.hand_in(await team_of(contest, "ada boris"), "good", verdict=None)
    await close(contest, "m1")
    for person in ("ada", "boris"):
        await leave_team(contest.arena, person, Leaving())
    await accept()
    assert await settled(contest, "m1") == {"ada": 10, "boris": 10}


@in_a_world
async def test_to_open_an_assignment_again_costs_one_who_has_left_nothing_unless_she_hands_in(world):
    contest, _ = await graded_pair(world)
    await leave_team(contest.arena, "ada", Leaving())
    await deadlines.set_deadline(contest.arena, CommonDeadline(after(5)), assignment="m1")
    assert (await settled(contest, "m1"))["ada"] == 10
    await deadlines.extend(contest.arena, "ada", Deadline(after(10)), assignment="m1")
    await contest.hand_in("ada", "weak")
    assert await settled(contest, "m1") == {"ada": 0, "boris": 10, "vera": 0}
    await deadlines.extend(contest.arena, "ada", Deadline(None), assignment="m1")
    assert (await settled(contest, "m1"))["ada"] == 10


@in_a_world
async def test_one_who_joins_later_gets_an_earlier_grade_only_by_a_ruling(world):
    contest, team = await graded_pair(world)
    joined = await join_team(contest.arena, Joining(["vera"], "pair  1"))
    assert (joined.team.name, [one.code for one in joined.notices]) == (team, ["keeps_grade"])
    await deadlines.extend(contest.arena, "ada", Deadline(after(2)), assignment="m1")
    assert await settled(contest, "m1") == {"ada": 10, "boris": 10, "vera": 0}
    assert [one.members for one in await list_teams(contest.arena, assignment="m1")] == [["ada", "boris"]]

    wanted = Joining(["vera"], team, ["m1"], "she was left off the list")
    (change,) = (await join_team(contest.arena, wanted, dry_run=True)).grades
    assert (change.account, change.before, change.after, (await contest.points("m1"))["vera"]) == (
        "vera",
        0,
        10,
        0,
    )
    await join_team(contest.arena, wanted)
    last = (await show_history(contest.arena)).acts[-1]
    assert (last.ruling, last.taken_back, (await contest.points("m1"))["vera"]) == (True, {"vera": 0}, 10)
    await leave_team(contest.arena, "vera", Leaving(["m1"]))
    assert (await settled(contest, "m1"))["vera"] == 0


@in_a_world
async def test_a_class_whose_teams_are_made_after_the_deadline_is_graded_in_them(world):
    contest = await contest_of(world, "ada boris", assignment("m1"))
    await close(contest, "m1")
    await settled(contest, "m1")
    await contest.hand_in(
        await team_of(contest, "ada boris"), "from Moodle", by_organiser=True, assignment="m1"
    )
    assert await settled(contest, "m1") == {"ada": 10, "boris": 10}


@in_a_world
async def test_a_members_own_bot_gives_way_to_her_teams_on_the_ladder(world):
    contest = await contest_of(world, "ada boris", assignment("final", checks=[], ladder=MARKS))
    ladder = (await contest.until("final", lambda report: report.ladder_name)).ladder_name
    await contest.hand_in("ada", "weak")
    await asyncio.sleep(2)
    made = await join_team(contest.arena, Joining(["ada", "boris"]))
    assert [one.code for one in made.notices] == ["hand_in_stays_behind"]
    await contest.hand_in(made.team.name, "good")
    await close(contest, "final")
    assert await settled(contest, "final") == {"ada": 5, "boris": 5}
    assert [row.account for row in (await ladder_table(contest.arena, ladder)).standings if row.account] == [
        made.team.name
    ]
    assert len({one.ladder.elo for one in (await contest.listed(ladder=ladder)).students}) == 1


@in_a_world
async def test_to_ask_twice_or_only_to_rehearse_makes_no_second_team(world):
    contest = await contest_of(world, "ada boris vera", assignment("m1"))
    assert (await join_team(contest.arena, Joining(["ada", "boris"]), dry_run=True)).is_new
    assert await list_teams(contest.arena) == []
    team = await team_of(contest, "ada boris")
    acts = (await show_history(contest.arena)).acts
    assert await team_of(contest, "boris ada") == team and (await show_history(contest.arena)).acts == acts
    for people, label, why in (
        ("vera", "Taem 1", "there is no team"),
        (f"vera {team}", None, "is a team"),
        ("ada boris", "Owls", "already"),
    ):
        with pytest.raises(InputError, match=why):
            await team_of(contest, people, label)


@in_a_world
async def test_to_take_her_out_of_a_team_that_she_has_left_leaves_her_in_her_new_one(world):
    contest = await contest_of(world, "ada boris vera", assignment("m1"))
    old, new = await team_of(contest, "ada boris"), await team_of(contest, "ada vera")
    with pytest.raises(ConflictError, match=f"now in the team {new}"):
        await leave_team(contest.arena, "ada", Leaving(team=old))
    assert (await leave_team(contest.arena, "ada", Leaving(team=new))).team.members == ["vera"]


@in_a_world
async def test_a_ruling_on_a_person_spares_her_team_and_one_on_the_team_spares_nobody(world):
    contest, team = await graded_pair(world)
    assert (await jury.disqualify(contest.arena, "ada", jury.Ruling("did nothing"))).team == team
    assert await contest.points("m1") == {"ada": 0, "boris": 10, "vera": 0}
    await jury.disqualify(contest.arena, "ada", jury.Ruling(undo=True))
    await leave_team(contest.arena, "ada", Leaving())
    await jury.disqualify(contest.arena, team, jury.Ruling("copied"), assignment="m1")
    assert set((await contest.points("m1")).values()) == {0}


@pytest.mark.parametrize("seed", range(4))
@in_a_world
async def test_no_joining_or_leaving_changes_a_final_grade_and_the_audit_agrees(world, seed):
    draw, people, final = Random(seed), ["ada", "boris", "vera", "gleb"], {}
    contest = await contest_of(world, " ".join(people), *(assignment(f"m{n}", 1000 * n) for n in (1, 2, 3)))
    for name in ("m1", "m2", "m3"):
        for step in range(6):
            person, other = draw.sample(people, 2)
            team = (await contest.state()).team_of.get(other)
            match draw.choice(("join", "leave", "hand in", "hand in")):
                case "join":
                    await join_team(
                        contest.arena, Joining([person], team) if team else Joining([person, other])
                    )
                case "leave":
                    await leave_team(contest.arena, person, Leaving())
                case _:
                    await contest.hand_in(team or other, f"{draw.choice(('good', 'weak'))} {name} {step}")
            assert {past: await settled(contest, past) for past in final} == final
        await close(contest, name)
        final[name] = await settled(contest, name)
        assert None not in final[name].values()
    (audited,) = verify(io.BytesIO((await exported(contest)).encode())).contests
    assert {past: {one.name: one.grades[past].points for one in audited.accounts} for past in final} == final
    assert audited.rulings == []


@in_a_world
async def test_one_who_leaves_while_her_team_has_more_time_has_that_time_for_her_own_work(world):
    contest = await contest_of(world, "ada boris", assignment("m1"))
    team = await team_of(contest, "ada boris")
    await close(contest, "m1")
    await deadlines.extend(contest.arena, "boris", Deadline(after(10)), assignment="m1")
    assert [one.code for one in (await leave_team(contest.arena, "ada", Leaving())).notices] == [
        "has_nothing"
    ]
    await contest.hand_in("ada", "good")
    await contest.hand_in(team, "weak")
    assert await settled(contest, "m1") == {"ada": 10, "boris": 0}


@in_a_world
async def test_a_pair_that_is_made_after_the_grading_takes_the_work_that_one_of_them_handed_in(world):
    contest = await contest_of(world, "ada boris", assignment("m1"))
    await contest.hand_in("ada", "good")
    await close(contest, "m1")
    assert await settled(contest, "m1") == {"ada": 10, "boris": 0}
    await team_of(contest, "ada boris", regrade=["m1"])
    assert await settled(contest, "m1") == {"ada": 10, "boris": 10}
    assert not (await contest.coursework("boris", "m1")).hand_in.late
    (change,) = (await leave_team(contest.arena, "boris", Leaving(["m1"]), dry_run=True)).grades
    assert (change.before, change.after) == (10, 0)
