"""What follows from a version's checks, and which versions a worker is given to check."""

import msgspec
import pytest
from msgspec.structs import replace
from sqlalchemy import insert

from seabattle_competition.ladder.events import LadderCreated
from seabattle_competition.ladder.state import Ladder
from seabattle_competition.ladder.table import summary_of
from seabattle_engine import PRESETS
from seabattle_protocol import names
from seabattle_protocol.ladder_stream import first_entry
from seabattle_store import ladders, tables, versions
from seabattle_store.checks import Check, Clocks, digest_of, fitness
from seabattle_store.versions import Choice, Version
from seabattle_tournaments.jobs.builds import next_builds
from seabattle_tournaments.jobs.forms import Capabilities, Poll

TRADITIONAL, SALVO = PRESETS["traditional"], PRESETS["salvo"]
PYTHON = Capabilities(toolchains={"python": "3"})


def check(rules, outcome="passed", *clocks):
    return Check(rules.name, digest_of(rules), outcome, *clocks)


def version(bot="ada", number=1, status="accepted", **more):
    return Version(
        bot, f"{number:064}", number, 0, "bot.py", 1, 1, "python", more.pop("rules", []), status, "", **more
    )


@pytest.mark.parametrize(
    ("known", "rules", "clocks", "plays"),
    [
        ([check(TRADITIONAL)], [replace(TRADITIONAL, name="ours")], (), True),
        ([check(TRADITIONAL)], [replace(SALVO, name="traditional")], (), False),
        ([check(TRADITIONAL)], [TRADITIONAL, SALVO], (), False),
        ([check(TRADITIONAL), check(SALVO, "unclaimed")], [SALVO], (), False),
        ([check(TRADITIONAL)], [TRADITIONAL], (60_000,), True),
        ([check(TRADITIONAL)], [TRADITIONAL], (100,), False),
        ([check(TRADITIONAL)], [TRADITIONAL], (5000, 9000), False),
        ([check(TRADITIONAL, "slow", 100), check(TRADITIONAL)], [TRADITIONAL], (5000,), True),
        ([check(TRADITIONAL, "passed", 100, 900)], [TRADITIONAL], (5000, 9000), True),
    ],
)
def test_a_version_may_play_only_what_it_has_passed(known, rules, clocks, plays):
    assert (fitness(known, rules, Clocks(*clocks) if clocks else None) is True) == plays


def add(connection, *added):
    for name in {one.bot for one in added}:
        connection.execute(insert(tables.accounts).values(name=name, cut_off=False))
    for at, one in enumerate(added):
        versions.add(connection, one, b"", one.version, Choice(at, False))


def open_ladder(connection, rules):
    setup = LadderCreated((msgspec.to_builtins(rules),), 2, 5000, 3, 40, 100)
    first = first_entry("term", setup, 0)
    connection.execute(insert(tables.streams).values(id="term", partition=-1, open=True))
    connection.execute(insert(tables.events).values((-1, 1, "term", 1, first.type, 1, first.body.decode())))
    ladders.save(connection, summary_of(Ladder("term", setup, 0)), {})


def lease(bot, number):
    return names.build_lease(bot, f"{number:064}")


def given(connection, running=(), ended=(), room=2):
    poll = Poll(list(running), room_for_builds=room, wants_checks=True)
    return [(job.bot, int(job.version)) for job in next_builds(connection, PYTHON, poll, running, ended)]


def places_are_shared(connection):
    add(connection, *(version(*one, "waiting") for one in (("cid", 1), ("cid", 2), ("dan", 3))))
    assert given(connection, room=8) == [("cid", 1), ("dan", 3)]
    assert given(connection, running=[lease("cid", 1), lease("dan", 3)]) == []
    versions.report(connection, "cid", f"{1:064}", "rejected", "", [])
    assert given(connection, ended=[lease("cid", 1)], room=1) == [("dan", 3)]


def a_later_ladder_has_versions_checked(connection):
    # Their rules are stored as bare names, as earlier releases did.
    add(connection, *(version("ada", number, rules=["traditional"]) for number in (1, 2, 3)))

    def playing(rules):
        own = versions.accepted(connection)["ada"]
        return [one.number for one in own if fitness(one.checks, [rules], None) is True]

    assert (playing(TRADITIONAL), playing(SALVO), given(connection)) == ([3, 2, 1], [], [])
    open_ladder(connection, SALVO)
    for number, outcome in ((3, "failed"), (2, "passed")):
        assert given(connection) == [("ada", number)]
        for _ in range(2):  # The first answer is lost.
            versions.report(connection, "ada", f"{number:064}", "accepted", outcome, [check(SALVO, outcome)])
    assert (playing(TRADITIONAL), playing(SALVO), given(connection)) == ([3, 2, 1], [2], [])
    assert [one.log.split() for one in versions.of_account(connection, "ada")] == [["failed"], ["passed"], []]

    versions.choose(connection, version("ada", 1), Choice(9, False))
    assert given(connection) == [("ada", 1)]
    versions.report(connection, "ada", f"{1:064}", "waiting", "the disk is full", [])
    assert (given(connection), playing(TRADITIONAL)) == ([], [1, 3, 2])


@pytest.mark.parametrize("story", [places_are_shared, a_later_ladder_has_versions_checked])
async def test_what_a_worker_is_given(database, story):
    await database.write(story)
