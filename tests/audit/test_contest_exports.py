"""A contest's export, as an honest arena gives it and as one that holds the key might forge it."""

import asyncio
import io
import json
from contextlib import suppress
from functools import cache
from unittest.mock import patch

import jsonschema
import pytest

from seabattle_audit import AuditError, verify
from seabattle_audit.verifier.inclusion import Coverage
from seabattle_audit.verifier.log_contents import LogContents
from seabattle_audit.verifier.verification import Audit
from seabattle_competition.contest.events import ContestDescribed
from seabattle_contest import deadlines
from seabattle_contest.deadlines import Deadline
from seabattle_contest.exporting import export_contest
from seabattle_protocol.hashing import canonical, chain
from seabattle_protocol.public_log.leaves import start_leaf
from seabattle_protocol.schema import json_schema
from seabattle_protocol.signing import Signer
from seabattle_sdk.brains import derived_seed
from seabattle_store.contests import Held
from tests.support.cli import of_type
from tests.support.contests import CHECK, MARKS, VirtualContest, after, assignment
from tests.support.games import SIGNER
from tests.support.mutations import MUTATIONS, mutations
from tests.support.public_log import stored_leaves
from tests.support.rig import scratch_database
from tests.support.virtual import in_virtual_time
from tests.support.world import World, in_a_world

HUNTER = {"rival": "hunter", "games": 4, "wins": 4, "points": 2.5}
FIRST, SECOND = "algorithms-t000000001", "algorithms-t000000002"


async def exported(contest):
    parts = await export_contest(contest.arena, contest.name, proofs=True)
    return b"".join([part async for part in parts]).decode()


async def graded_at_once(world, *checks):
    contest = VirtualContest(world)
    await contest.plan(assignment("m1", checks=checks), assignment("next", 9000))
    await contest.add("ada", "boris", "vera")
    await contest.hand_in("ada", "good")
    await contest.hand_in("boris", "good")
    await deadlines.close_hand_ins(contest.arena, contest.name, "m1")
    return contest


@cache
def _term():
    """Exports from four moments of a term, the arena's own points, and its public log."""

    async def run():
        async with scratch_database((-1, 0, 1)) as database:
            async with World(database).running() as world:
                contest, seen = await graded_at_once(world, CHECK, HUNTER), {}
                contest.worker.seconds["boris"] = 0.5
                await contest.until("m1", lambda report: report.graded == 2)
                seen["in play"] = await exported(contest)
                await contest.graded("m1")
                await contest.hand_in("boris", "weak")
                await deadlines.extend(contest.arena, "vera", Deadline(after(5), "ill"), assignment="m1")
                await contest.graded("m1")
                contest.worker.seconds["boris"] = 0
                await contest.plan(assignment("next", 9000, checks=[], ladder=MARKS))
                await contest.until("next", lambda report: report.ladder_name)
                await asyncio.sleep(3)
                seen["open ladder"] = await exported(contest)
                await deadlines.close_hand_ins(contest.arena, contest.name, "next")
                await contest.graded("next")
                await contest.hand_in("vera", "good", by_organiser=True, assignment="next")
                seen["points"] = {name: await contest.graded(name) for name in ("m1", "next")}
                seen["whole"] = await exported(contest)
            await database.write(lambda one: Held(one, contest.name).record(ContestDescribed("Later")))
            seen["unsigned"] = await exported(contest)
            return seen | {"leaves": await database.read(stored_leaves)}

    return in_virtual_time(run())


def lines_of(export):
    return [json.loads(line) for line in export.splitlines()]


def without_proofs(export):
    return [line for line in lines_of(export) if line["type"] not in ("checkpoint", "inclusion")]


@pytest.fixture
def lines():
    return without_proofs(_term()["whole"])


def audit(lines, keys=(SIGNER.key,)):
    return verify(io.BytesIO("".join(json.dumps(line) + "\n" for line in lines).encode()), keys)


def is_the_contests(line):
    return "contest" in line and not line.keys() & {"tournament", "ladder"}


def is_in(match, line):
    return match == line.get("tournament") or line.get("game", "").startswith(f"{match}-")


def resealed(lines, signer=SIGNER):
    previous = signed = ""
    for seq, line in enumerate(filter(is_the_contests, lines), 1):
        if line["type"] == "contest_signed":
            line |= {"key": signer.key, "signature": signer.signature(previous)}
            line |= {"after": signed} if signed else {}
        line.pop("hash", None)
        line["seq"] = seq
        previous = line["hash"] = chain(previous, line)
        signed = previous if line["type"] == "contest_signed" else signed
    return lines


def first(lines, kind):
    return of_type(lines, kind)[0]


def plan_of(lines, name="m1"):
    return [line["plan"] for line in of_type(lines, "assignment_set") if line["plan"]["name"] == name][-1]


def refusal(lines):
    with pytest.raises(AuditError) as caught:
        audit(resealed(lines))
    return str(caught.value)


def test_the_audit_gives_the_arenas_points(lines):
    found = audit(lines_of(_term()["whole"]))
    (contest,) = found.contests
    points = {
        name: {one.name: one.grades[name].points for one in contest.accounts} for name in ("m1", "next")
    }
    assert points == _term()["points"] and points["next"] == {"ada": 5, "boris": 0, "vera": 5}
    assert [one.total for one in contest.accounts] == [points["m1"]["ada"] + 5, points["m1"]["boris"], 5]
    assert found.in_log and not found.tournaments and len(found.ladders) == 1
    assert (contest.playing, contest.unsigned, [one.ungraded for one in contest.assignments]) == (
        0,
        0,
        [0, 0],
    )
    assert [one.rated_late for one in contest.assignments] == [[], ["vera"]]
    assert [one.grades["next"].late for one in contest.accounts] == [False, False, True]
    assert [(one.type, one.assignment, one.reopened) for one in contest.rulings] == [
        ("deadline_extended", "m1", {"vera": 0}),
        ("version_admitted", "next", {"vera": 0}),
    ]
    assert audit(resealed(lines)).contests == [contest]


def test_a_contest_in_mid_term_holds_as_far_as_it_goes():
    (playing,) = audit(lines_of(_term()["in play"])).contests
    assert playing.playing and playing.accounts[1].grades["m1"].points is None
    assert [one.ungraded for one in playing.assignments] == [1, 3]
    found = audit(lines_of(_term()["open ladder"]))
    assert found.in_log and [one.status for one in found.ladders] == ["running"]
    (signed,) = audit(lines_of(_term()["unsigned"])).contests
    assert (signed.unsigned, signed.title) == (1, None)


def test_a_contests_lines_fit_the_published_schema():
    validator = jsonschema.Draft202012Validator(json_schema())
    for line in {one["type"]: one for one in lines_of(_term()["unsigned"]) if "contest" in one}.values():
        validator.validate(line)


def test_one_graded_match_verifies_alone(lines):
    record = next(line for line in of_type(lines, "grading_recorded") if line["number"] == 1)
    (match,) = audit([line for line in lines if is_in(FIRST, line)]).graded_matches
    version = first(lines, "versions_frozen")["counted"]["ada"]["version"]
    assert (match.contest, match.player, match.version, match.rival) == (
        "algorithms",
        "ada",
        version,
        "random",
    )
    assert [match.wins, match.losses, match.draws] == record["score"] == [2, 0, 0]


@pytest.mark.parametrize(
    ("kind", "change", "problem"),
    [
        ("points_given", {"points": {"vera": "10"}}, "points of 'vera' in m1 do not follow from the games"),
        ("points_given", {"points": {"vera": "NaN"}}, "do not follow from the games"),
        ("points_given", {"points": {"boris": "0"}}, "do not follow from the games"),
        ("grading_recorded", {"score": [0, 9, 0]}, "see its score"),
        ("grading_recorded", {"match_hash": "0" * 64}, "see its hash"),
        ("grading_recorded", {"number": 99}, "match 99 is recorded, but was not in play"),
        ("grading_started", {"rival": "admiral"}, "not one that a frozen version has still to play"),
        ("grading_started", {"account": "vera"}, "not one that a frozen version has still to play"),
        (
            "hand_ins_closed",
            {"since": 2 * 10**12},
            "closes after its deadline, or at a time that has not come",
        ),
        ("versions_frozen", {"at": 1}, "ada is frozen in m1 before its deadline"),
        ("versions_frozen", {"counted": {"eve": None}}, "is not in algorithms"),
        ("deadline_extended", {"account": "eve"}, "'eve' is not in algorithms"),
        ("deadline_extended", {"until": 2 * 10**12}, "vera is frozen in m1 before its deadline"),
        ("ladder_attached", {"name": "other"}, "the file lacks that ladder"),
        ("table_recorded", {"ladder_hash": "0" * 64}, "the table does not follow from the games"),
        ("table_recorded", {"taken_off": ["ada"]}, "the table does not follow from the games"),
        ("table_recorded", {"rows": []}, "the table does not follow from the games"),
    ],
)
def test_even_the_keys_holder_cannot_change_an_event(lines, kind, change, problem):
    first(lines, kind).update(change)
    assert problem in refusal(lines)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"move_ms": 9}, "which differ in move_ms"),
        ({"game_ms": 9}, "which differ in game_ms"),
        ({"checks": [CHECK | {"games": 6, "points": "10"}, HUNTER | {"points": "2.5"}]}, "differ in games"),
        ({"checks": [CHECK | {"points": "11"}, HUNTER | {"points": "2.5"}]}, "do not follow from the games"),
        ({"checks": [CHECK | {"rival": "ada", "points": "10"}]}, "'ada' is no built-in"),
    ],
)
def test_matches_are_held_to_the_plan(lines, change, problem):
    plan_of(lines).update(change)
    assert problem in refusal(lines)


def test_a_match_under_other_rules_shows(lines):
    plan_of(lines)["rules"][0]["width"] += 1
    assert "which differ in rules" in refusal(lines)


def test_a_match_against_another_rival_shows(lines):
    plan_of(lines)["checks"][0]["rival"] = "admiral"
    for line in of_type(lines, "grading_started"):
        line["rival"] = "admiral" if line.get("check") == 0 else line["rival"]
    assert "which have another player or rival" in refusal(lines)


def test_a_match_of_another_version_shows(lines):
    first(lines, "versions_frozen")["counted"]["ada"]["version"] = "0" * 64
    assert "which have another version" in refusal(lines)


@in_a_world
async def test_a_match_under_other_seeds_shows(world):
    with patch("tests.support.hosts._seed_of", derived_seed):
        await (contest := await graded_at_once(world, HUNTER)).graded("m1")
    with pytest.raises(AuditError, match=r"not played under the seeds of its freeze: in game \d, hunter has"):
        audit(lines_of(await exported(contest)))


def test_a_missing_or_a_foreign_match_shows(lines):
    without = [line for line in lines if not is_in(FIRST, line)]
    assert f"{FIRST}: the contest records this match, but the file lacks it" in refusal(without)
    twice = [*lines, *(line for line in lines if is_in(FIRST, line))]
    assert "the tournament is in the file twice" in refusal(twice)
    early = lines[: next(at for at, line in enumerate(lines) if line["type"] == "contest_signed") + 1]
    foreign = [*early, *(line for line in lines if is_in(FIRST, line))]
    assert f"{FIRST}: its contest has no record of this match" in refusal(foreign)


def test_anothers_match_cannot_stand_in(lines):
    own = {(one["account"], one.get("check")): one for one in of_type(lines, "grading_started")}
    own["ada", 1]["account"], own["boris", 1]["account"] = "boris", "ada"
    assert "which have another player or rival" in refusal(lines)


def test_a_final_table_is_held_to_its_ladder(lines):
    rows = first(lines, "table_recorded")["rows"]
    rows[-1]["elo"] = str(float(rows[-1]["elo"]) - 1)
    assert "the table does not follow from the games of algorithms-next" in refusal(lines)


def test_a_ladder_is_held_to_its_assignment(lines):
    plan_of(lines, "next")["move_ms"] += 1
    assert "was not played under the rules and clocks of next" in refusal(lines)


def test_nothing_is_done_twice_and_frozen_terms_stay(lines):
    plan = first(lines, "assignment_set")
    for act, problem in (
        (plan | {"plan": plan["plan"] | {"checks": []}}, "its rules, clocks and points cannot change"),
        (plan | {"type": "assignment_dropped", "assignment": "m1"}, "it cannot be dropped"),
        (first(lines, "versions_frozen"), "is frozen twice"),
        (first(lines, "points_given"), "do not follow from the games"),
        (first(lines, "table_recorded"), "has its table already"),
        (first(lines, "grading_started") | {"number": 99}, "should come here"),
    ):
        assert problem in refusal([*lines, dict(act), dict(lines[-1])])


def test_its_chain_and_signatures_are_checked(lines):
    with pytest.raises(AuditError, match=r"contest algorithms.*cut off"):
        audit(lines[:-1])
    with pytest.raises(AuditError, match="an event is missing"):
        audit([line for line in lines if line["type"] != "deadline_extended"])
    lines[-1]["after"] = "0" * 64
    lines[-1]["hash"] = chain(lines[-2]["hash"], {key: lines[-1][key] for key in lines[-1].keys() - {"hash"}})
    with pytest.raises(AuditError, match="does not follow the one before it"):
        audit(lines)
    with pytest.raises(AuditError, match="not one that you gave"):
        audit(resealed(lines, other := Signer(bytes(32))))
    other.key = SIGNER.key
    with pytest.raises(AuditError, match="its signature does not hold"):
        audit(resealed(lines, other))


def test_a_lawful_rewriting_is_not_in_the_public_log(lines):
    proved = lines_of(_term()["whole"])
    for export in (lines, proved):
        first(export, "deadline_extended")["until"] -= 1
    assert not audit(resealed(lines)).in_log
    assert "the proof does not show it to be in the public log" in refusal(proved)


def test_a_watcher_notices_a_fork_and_a_step_back(lines):
    def problems(*more):
        contents = LogContents()
        for index, leaf in enumerate([*_term()["leaves"], *map(canonical, more)]):
            contents.take(index, leaf)
        assert not contents.unknown
        return [one.problem for one in contents.contradictions]

    early, *_, last = of_type(lines, "contest_signed")
    assert problems() == problems(last | {"seq": 999, "after": last["hash"]}) == []
    assert "contest algorithms forks" in problems(last | {"seq": 999, "after": early["hash"]})[0]
    assert "contest algorithms goes back" in problems(early)[0]


def test_an_export_is_held_to_the_whole_log(lines):
    def left_out(moment, *more, is_fresh=True):
        audit, leaves = Audit(None, coverage=(coverage := Coverage())), [*_term()["leaves"], *more]
        for line in _term()[moment].encode().splitlines():
            audit.read(line)
        audit.conclude()
        coverage.first_size = len(leaves) if is_fresh else coverage.first_size
        return " ".join(found.problem for one in enumerate(leaves) if (found := coverage.left_out(*one)))

    assert left_out("whole") == left_out("unsigned") == ""
    assert left_out("in play", is_fresh=False) == left_out("open ladder", is_fresh=False) == ""
    assert "and the export ends at" in left_out("open ladder")
    assert "another history" in left_out("whole", canonical(lines[-1] | {"hash": "0" * 64}))
    assert "another run" in left_out("whole", start_leaf(SECOND, "0" * 64))
    assert "a grading that the export leaves out" in left_out(
        "whole", start_leaf("algorithms-t000000099", "")
    )


def audit_mutations(lines, place, count):
    for data in mutations(json.dumps(lines[place]).encode(), count):
        changed = [dict(line) for line in lines]
        try:
            changed[place] = json.loads(data)
            resealed(changed[:-1])
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError):
            continue
        with suppress(AuditError):
            audit(changed)


def test_a_mutated_event_is_passed_or_refused_and_never_crashes_the_audit():
    needs_ladder = ("table_recorded", "grading_started", "points_given")
    own = [
        line
        for line in filter(is_the_contests, lines_of(_term()["unsigned"]))
        if not (line.get("assignment") == "next" and line["type"] in needs_ladder)
        and line.get("number", 0) <= 4
    ]
    resealed(own[:-1])
    with pytest.raises(AuditError, match="the file lacks it"):  # So every line has been read.
        audit(own)
    for place in {line["type"]: place for place, line in reversed(list(enumerate(own)))}.values():
        audit_mutations(own, place, MUTATIONS // 15)


@pytest.mark.slow
def test_a_mutated_table_never_crashes_the_audit():
    lines = [line for line in without_proofs(_term()["unsigned"]) if "game" not in line]
    audit_mutations(lines, lines.index(first(lines, "table_recorded")), MUTATIONS // 2)
