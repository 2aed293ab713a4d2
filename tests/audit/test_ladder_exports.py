"""A ladder's export, as an honest arena gives it and as a dishonest one might."""

import io
import json
from contextlib import suppress
from functools import cache

import pytest

from seabattle_audit import AuditError, verify
from seabattle_protocol.hashing import chain
from seabattle_protocol.signing import Signer
from tests.limits.test_fuzzing import MUTATIONS, mutations
from tests.support.cli import of_type
from tests.support.games import SIGNER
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
        for data in mutations(json.dumps(lines[place]).encode(), MUTATIONS // 5):
            changed = [dict(line) for line in lines]
            try:
                changed[place] = json.loads(data)
                resealed(changed)
            except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
                continue
            with suppress(AuditError):
                audit(changed)
