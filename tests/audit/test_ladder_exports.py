"""A ladder's export, as an honest arena gives it and as a dishonest one might."""

import io
import json
from contextlib import suppress
from functools import cache

import pytest

from seabattle_audit import AuditError, verify
from seabattle_competition.ladder.events import LadderClosed, OptedIn, OptedOut
from seabattle_protocol.hashing import chain
from seabattle_protocol.signing import Signer
from tests.limits.test_fuzzing import MUTATIONS, mutations
from tests.support.cli import of_type
from tests.support.games import SIGNER
from tests.support.hosts import VirtualWorker
from tests.support.ladders import VirtualLadder
from tests.support.rig import scratch_database
from tests.support.virtual import in_virtual_time
from tests.support.world import World


@cache
def _export():
    async def run():
        async with scratch_database((-1, 0, 1)) as database, World(database).running() as world:
            ladder = await VirtualLadder(world).create()
            await ladder.connect("anna", "boris")
            await ladder.until(lambda report: report.matches == 3)
            return json.dumps(await ladder.audited())

    return in_virtual_time(run())


@cache
def _closed_export():
    """In its closing round a bot is taken off in mid-match, and put back."""

    async def run():
        async with scratch_database((-1, 0, 1)) as database, World(database).running() as world:
            worker = VirtualWorker(world)
            worker.seconds = {"anna": 0.2, "hunter": 0.4}
            await worker.hand_in("anna")
            ladder = await VirtualLadder(world).create()
            await ladder.ask(LadderClosed(6))
            await ladder.until(lambda report: report.closing_round.played)
            for event in (OptedOut, OptedIn):
                assert await ladder.ask(event("anna", by_organiser=True)) is None
            await ladder.until(lambda report: report.status == "closed")
            return json.dumps(await ladder.audited())

    return in_virtual_time(run())


@pytest.fixture
def closed():
    return json.loads(_closed_export())


@pytest.fixture
def lines():
    return json.loads(_export())


def audit(lines, keys=(SIGNER.key,)):
    return verify(io.BytesIO("".join(json.dumps(line) + "\n" for line in lines).encode()), keys)


def is_the_ladders(line):
    return "ladder" in line and "tournament" not in line


def is_in(match, line):
    return match == line.get("tournament") or line.get("game", "").startswith(f"{match}-")


def resealed(lines, signer=SIGNER):
    """The ladder's own events, as whoever holds a key could."""
    previous = ""
    for seq, line in enumerate(filter(is_the_ladders, lines), 1):
        if line["type"] == "receipt":
            line |= json.loads(signer.receipt("ladder", "term", previous))
            continue
        if line["type"] == "ladder_signed":
            line |= {"key": signer.key, "signature": signer.signature(previous)}
        del line["hash"]
        line["seq"] = seq
        previous = line["hash"] = chain(previous, line)
    return lines


def test_an_open_ladder_holds_as_far_as_any_of_its_signatures(lines):
    (whole,) = audit(resealed(lines)).ladders
    signed = [at for at, line in enumerate(lines) if line["type"] == "ladder_signed"]
    assert [audit(lines[: at + 1]).ladders[0].games for at in signed][-3:] == [2, 4, 6] == [2, 4, whole.games]
    with pytest.raises(AuditError, match=r"ladder term.*cut off"):
        audit(lines[:-1])


def test_a_match_alone_is_a_tournament(lines):
    found = audit([line for line in lines if is_in("term-m2", line)])
    assert (found.tournaments, found.ladders, found.games) == (["term-m2"], [], 2)


def test_a_dropped_match_shows(lines):
    without = [line for line in lines if not is_in("term-m2", line)]
    with pytest.raises(AuditError, match="term-m2: the ladder records this match, but the file lacks it"):
        audit(without)
    without.remove(of_type(without, "match_recorded")[1])
    with pytest.raises(AuditError, match=r"ladder term.*an event is missing"):
        audit(without)
    # With the key, the record can go, but the match then stays in play for all to see.
    assert audit(resealed(without)).ladders[0].playing == 1
    lines.remove(of_type(lines, "match_recorded")[1])
    with pytest.raises(AuditError, match="term-m2: its ladder has no record of this match"):
        audit(resealed(lines))


@pytest.mark.parametrize(
    ("kind", "change", "problem"),
    [
        ("match_recorded", {"score": [9, 0, 0]}, "see its score"),
        ("match_recorded", {"match_hash": "0" * 64}, "see its hash"),
        ("match_recorded", {"number": 9}, "was not in play"),
        ("match_started", {"entries": [3, 0]}, "see its settings"),
        ("match_started", {"entries": [3, 77]}, "not between two versions"),
        ("match_started", {"number": 9}, "match 3 should come here"),
        ("ladder_created", {"move_ms": 9}, "see its settings"),
        ("ladder_created", {"games": 0}, "an even number"),
        ("ladder_created", {"hand_ins_only": True}, "takes only hand-ins"),
        ("ladder_created", {"rules": [{}]}, "Object missing required field"),
        ("version_entered", {"entry": 0}, "under the wrong number"),
    ],
)
def test_even_the_keys_holder_cannot_change_what_was_played(lines, kind, change, problem):
    of_type(lines, kind)[-1].update(change)
    with pytest.raises(AuditError, match=problem):
        audit(resealed(lines))


@pytest.mark.parametrize(
    ("kind", "change", "problem"),
    [
        ("ladder_closed", {"games": 4}, "does not give every bot its games"),
        ("ladder_closed", {"games": 8}, "at most 6 games"),
        ("closing_round_began", {"entries": [0, 1, 2]}, "not among the hand-ins and built-ins"),
        ("closing_round_began", {"steps": [[1, 3]]}, "spread evenly"),
        ("match_started", {"games": 4}, "not on the closing round's schedule"),
        ("ladder_opted_in", {"by_organiser": False}, "only the organiser"),
    ],
)
def test_a_closing_round_is_held_to_its_schedule(closed, kind, change, problem):
    of_type(closed, kind)[-1].update(change)
    with pytest.raises(AuditError, match=problem):
        audit(resealed(closed))


def test_a_closing_round_cannot_drop_cut_off_or_repeat_a_match(closed):
    assert not audit(resealed(closed)).ladders[0].provisional
    with pytest.raises(AuditError, match="games that were not played out"):
        audit(resealed([line for line in closed if not line["type"].startswith("ladder_opted")]))
    last = of_type(closed, "match_started")[-1]
    again = [*closed[:-2], last | {"number": last["number"] + 1}, *closed[-2:]]
    with pytest.raises(AuditError, match="not on the closing round's schedule"):
        audit(resealed(again))
    without = [
        line
        for line in closed
        if not (
            is_in(f"term-m{last['number']}", line)
            or (is_the_ladders(line) and line.get("number") == last["number"])
        )
    ]
    with pytest.raises(AuditError, match="matches still to play"):
        audit(resealed(without))


def test_a_mutated_closing_round_never_crashes_the_audit(closed):
    own = [line for line in closed if is_the_ladders(line) and line["type"] != "receipt"]
    for kind in ("ladder_closed", "closing_round_began", "match_started", "match_recorded"):
        _audit_mutations(own, own.index(of_type(own, kind)[-1]))


def test_its_signatures_are_checked(lines):
    with pytest.raises(AuditError, match="not one that you gave"):
        audit(resealed(lines, other := Signer(bytes(32))))
    with pytest.raises(AuditError, match="mixed keys"):
        audit(lines, ())
    other.key = SIGNER.key
    with pytest.raises(AuditError, match="its signature does not hold"):
        audit(resealed(lines, other))


def test_a_mutated_event_is_passed_or_refused_and_never_crashes_the_audit(lines):
    first = of_type(lines, "match_recorded")[0]
    lines = lines[: lines.index(first) + 1] + of_type(lines, "ladder_signed")[:1]
    for place in {line["type"]: place for place, line in enumerate(lines) if is_the_ladders(line)}.values():
        _audit_mutations(lines, place)


def _audit_mutations(lines, place):
    for data in mutations(json.dumps(lines[place]).encode(), MUTATIONS // 5):
        changed = [dict(line) for line in lines]
        try:
            changed[place] = json.loads(data)
            resealed(changed)
        except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
            continue
        with suppress(AuditError):
            audit(changed)
