"""Rulings under the real director, in virtual time: what follows from each, in the arena and in an audit."""

import asyncio
import io
from functools import cache
from types import SimpleNamespace

import jsonschema
import pytest

from seabattle_arena import reading
from seabattle_audit import AuditError, verify
from seabattle_audit.verifier.journal import Journal
from seabattle_audit.verifier.journal_check import JournalCheck
from seabattle_contest import jury
from seabattle_contest.gradebook import gradebook
from seabattle_contest.hand_ins import list_versions
from seabattle_contest.history import show_history
from seabattle_contest.jury import CountedVersion, Ruling
from seabattle_errors import ConflictError, InputError
from seabattle_protocol.contest_stream import match_id
from seabattle_protocol.schema import json_schema
from seabattle_tournaments.ladders import ladder_table
from tests.audit.test_contest_exports import (
    audit,
    exported,
    is_the_contests,
    lines_of,
    refusal,
    without_proofs,
)
from tests.contest.test_grading import close, contest_of
from tests.contest.test_teams import settled
from tests.support.cli import of_type, rows_of
from tests.support.contests import MARKS, assignment
from tests.support.games import SIGNER
from tests.support.rig import scratch_database
from tests.support.virtual import in_virtual_time
from tests.support.world import World, in_a_world

COPIED, UNDO = Ruling("lifted from a classmate"), Ruling(undo=True)
STOOGES = ("stooge1", "stooge2")


async def ladder_export(contest, ladder):
    return b"".join(
        [part async for part in await reading.export(contest.arena, ladder, proofs=True)]
    ).decode()


@cache
def _rigged_final():
    """Two stooges beat `hunter` and lose to Ada, which alone lifts her above it. They are found out late."""

    async def seen(contest, ladder):
        now = {"points": await contest.points("final"), "table": await ladder_table(contest.arena, ladder)}
        exports = {"contest": await exported(contest), "ladder": await ladder_export(contest, ladder)}
        return SimpleNamespace(sheet=rows_of(gradebook(await contest.listed(), None)), **now, **exports)

    async def run():
        async with scratch_database((-1, 0, 1)) as database, World(database).running() as world:
            marks = {"above": {"random": 5, "hunter": 15}, "games": 20}
            contest = await contest_of(
                world, "ada stooge1 stooge2", assignment("final", checks=[], ladder=marks)
            )
            contest.worker.yields = {
                ("ada", "hunter"),
                *(("admiral", one) for one in ("ada", "hunter", *STOOGES)),
            }
            contest.worker.yields |= {pair for one in STOOGES for pair in ((one, "ada"), ("hunter", one))}
            for account in ("ada", *STOOGES):
                await contest.hand_in(account, "good")
            ladder = (await contest.until("final", lambda report: report.ladder_name)).ladder_name
            await close(contest, "final")
            await settled(contest, "final")
            before = await seen(contest, ladder)
            verdicts = [await jury.disqualify(contest.arena, one, COPIED) for one in STOOGES]
            ruled = await seen(contest, ladder)
            last = (await jury.list_rulings(contest.arena))[-1].seq
            for one in STOOGES:
                await jury.disqualify(contest.arena, one, UNDO)
            assert await contest.points("final", as_of=last) == ruled.points
            return SimpleNamespace(
                before=before, ruled=ruled, undone=await seen(contest, ladder), verdicts=verdicts
            )

    return in_virtual_time(run())


def test_a_ruling_after_the_closing_round_moves_everybody_at_once_and_its_undoing_moves_them_back():
    final = _rigged_final()
    assert final.before.points["ada"] == 15 and final.before.points["stooge1"] > 0
    assert final.ruled.points == {"ada": 5, "stooge1": 0, "stooge2": 0}
    assert ("ada", 15, 5) in [
        (one.account, one.before, one.after) for each in final.verdicts for one in each.grades
    ]
    assert [(row.rank, row.bot, row.games) for row in final.ruled.table.standings] == [
        (1, "hunter", 12),
        (2, "ada", 12),
        (3, "admiral", 12),
        (4, "random", 12),
    ]
    assert (
        final.ruled.table.struck == list(STOOGES) and final.ruled.sheet["stooge1"]["disqualified"] == "final"
    )
    assert (final.undone.table, final.undone.sheet) == (final.before.table, final.before.sheet)


@pytest.mark.parametrize("moment", ["before", "ruled", "undone"])
def test_the_audit_of_the_contest_or_of_its_ladder_alone_follows(moment):
    then = getattr(_rigged_final(), moment)
    whole, alone = (
        verify(io.BytesIO(export.encode()), [SIGNER.key]) for export in (then.contest, then.ladder)
    )
    assert {one.name: one.total for one in whole.contests[0].accounts} == then.points
    assert whole.ladders == alone.ladders == [then.table] and alone.in_log and not alone.contests
    assert any(one.reopened.get("ada") == 15 for one in whole.contests[0].rulings) == (moment != "before")
    assert bool(alone.rulings_from) == (moment == "ruled")
    assert "classmate" not in then.contest + then.ladder


def test_a_journal_is_checked_against_an_export_that_has_rulings():
    check = JournalCheck(Journal([b'{"at":1,"bot":"vera","sent":{"type":"hello"}}']))
    for line in _rigged_final().ruled.ladder.encode().splitlines():
        check.read(line)
    assert check.conclude(is_all=False).problems == []


def test_the_new_events_fit_the_schema():
    validator = jsonschema.Draft202012Validator(json_schema())
    for line in filter(is_the_contests, lines_of(_rigged_final().ruled.ladder)):
        validator.validate(line)


@pytest.mark.parametrize(
    ("left_out", "why"),
    [(("table_recorded", "points_given"), "not been worked out again"), (("points_given",), "its new table")],
)
def test_an_arena_cannot_strike_a_bot_and_keep_the_grades_that_it_gave(left_out, why):
    lines = without_proofs(_rigged_final().ruled.contest)
    ruling = lines.index(of_type(lines, "account_disqualified")[0])
    assert why in refusal(lines[:ruling] + [line for line in lines[ruling:] if line["type"] not in left_out])


def test_an_arena_cannot_strike_a_bot_with_no_ruling_or_in_the_name_of_staff_that_it_lacks():
    lines = without_proofs(_rigged_final().ruled.contest)
    assert "has its table already" in refusal(
        [line for line in lines if line["type"] != "account_disqualified"]
    )
    lines = without_proofs(_rigged_final().ruled.contest)
    of_type(lines, "account_disqualified")[0]["by"] = 1
    assert "not of the staff" in refusal(lines)


def test_a_contest_that_comes_only_for_its_rulings_proves_no_points_and_must_be_signed():
    lines = without_proofs(_rigged_final().ruled.ladder)
    assert audit(lines).contests == []
    with pytest.raises(AuditError, match="cut off"):
        audit(lines[:-1])


@in_a_world
async def test_one_who_is_struck_from_an_open_ladder_plays_no_more_and_is_graded_once_that_is_undone(world):
    contest = await contest_of(world, "ada copier", assignment("m1", ladder=MARKS), assignment("m2", 9000))
    ladder = (await contest.until("m1", lambda report: report.ladder_name)).ladder_name
    for account in ("ada", "copier"):
        await contest.hand_in(account, "good")
    while not any(
        row.account == "copier" and row.games for row in (await ladder_table(contest.arena, ladder)).standings
    ):
        await asyncio.sleep(1)
    await jury.disqualify(contest.arena, "copier", COPIED, assignment="m1")
    table = await ladder_table(contest.arena, ladder)
    assert table.struck == ["copier"] and "copier" not in [row.bot for row in table.standings]
    await asyncio.sleep(3)
    table = await ladder_table(contest.arena, ladder)
    assert sum(row.wins for row in table.standings) == sum(row.losses for row in table.standings)

    for name in ("m1", "m2"):
        await close(contest, name)
    assert (await settled(contest, "m1"), await settled(contest, "m2")) == (
        {"ada": 15, "copier": 0},
        {"ada": 10, "copier": 10},
    )
    assert (await ladder_table(contest.arena, ladder)).closing_round.games == 4 * 12 // 2
    await jury.disqualify(contest.arena, "copier", COPIED)
    for changed in (True, False):  # Each ruling has its own undoing.
        verdict = await jury.disqualify(contest.arena, "copier", UNDO)
        assert (verdict.changed, verdict.still_struck) == (changed, ["m1"])
    assert [(await settled(contest, name))["copier"] for name in ("m1", "m2")] == [0, 10]
    await jury.disqualify(contest.arena, "copier", UNDO, assignment="m1")
    assert (await settled(contest, "m1"))["copier"] == 15
    assert verify(io.BytesIO((await exported(contest)).encode())).contests[0].accounts[1].total == 25


@in_a_world
async def test_a_ruling_needs_a_reason_and_is_made_once(world):
    contest = await contest_of(world, "ada", assignment("m1"))
    await contest.hand_in("ada", "good")
    await close(contest, "m1")
    await settled(contest, "m1")
    with pytest.raises(InputError, match="needs a reason"):
        await jury.disqualify(contest.arena, "ada", Ruling("  "))
    assert not (await jury.disqualify(contest.arena, "ada", UNDO)).changed
    assert (await jury.disqualify(contest.arena, "ada", COPIED, dry_run=True)).grades[0].after == 0
    assert await contest.points("m1") == {"ada": 10}
    assert [(await jury.disqualify(contest.arena, "ada", COPIED)).changed for _ in range(2)] == [True, False]
    (act,) = await jury.list_rulings(contest.arena)
    assert (act.text, act.reason, act.taken_back) == ("disqualified ada", COPIED.reason, {"ada": 10})
    assert await contest.points("m1", as_of=act.seq - 1) == {"ada": 10}
    with pytest.raises(ConflictError, match="without naming an assignment"):
        await jury.disqualify(contest.arena, "ada", UNDO, assignment="m1")
    with pytest.raises(ConflictError, match="cannot be annulled"):
        await jury.annul(contest.arena, match_id(contest.name, 1), COPIED)


@pytest.mark.parametrize("later", [[], ["m2"]])
@in_a_world
async def test_another_version_is_counted_and_to_undo_that_gives_the_old_games_back(world, later):
    contest = await contest_of(world, "ada", assignment("m1"), *[assignment(name, 9000) for name in later])
    await contest.hand_in("ada", "good")
    await contest.hand_in("ada", "weak, and sent by mistake")
    with pytest.raises(ConflictError, match="still open"):
        await jury.count_version(contest.arena, "ada", wanted := CountedVersion("appeal", version="1"))
    await close(contest, "m1")
    assert await settled(contest, "m1") == {"ada": 0}
    await asyncio.sleep(1)
    assert [(await jury.count_version(contest.arena, "ada", wanted)).changed for _ in range(2)] == [
        True,
        False,
    ]
    assert await settled(contest, "m1") == {"ada": 10} and len(await jury.list_rulings(contest.arena)) == 1

    undo = CountedVersion(undo=True)
    assert [(await jury.count_version(contest.arena, "ada", undo)).changed for _ in range(2)] == [
        True,
        False,
    ]
    assert (await contest.points("m1"), (await contest.state()).matches) == ({"ada": 0}, 2)
    assert [one.number for one in (await list_versions(contest.arena, "ada")).versions if one.chosen] == [2]
    assert await jury.list_rulings(contest.arena) == []
    assert sum(act.ruling for act in (await show_history(contest.arena)).acts) == 2
