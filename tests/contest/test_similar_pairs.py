"""Which versions `contest similar` compares, and who may read them."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest

from seabattle_arena.arena import Caller
from seabattle_contest import accounts
from seabattle_contest.similar.given import built_in
from seabattle_contest.similar.pairs import side_by_side, similar_pairs
from seabattle_contest.teams import Joining, join_team
from seabattle_errors import NotFoundError
from seabattle_runner.hand_ins.archives import pack
from seabattle_runner.hand_ins.tidying import version_of
from seabattle_store import versions
from tests.support.contests import VirtualContest, after, assignment, at_once
from tests.support.copies import copy_of, sample
from tests.support.rig import scratch_database

ONE, TWO = sample("python-a"), sample("python-b")


class Term(VirtualContest):
    def __init__(self, database, name):
        with patch("tests.support.contests.VirtualWorker"):
            super().__init__(SimpleNamespace(database=database), name)

    async def store(self, account, files, seconds=0, status="accepted"):
        at, digest = after(seconds), version_of(files)
        number = len(await self.database.read(versions.of_account, account)) + 1
        version = versions.Version(account, digest, number, at, "bot.zip", 1, 1, "python", [], status, "")
        await self.database.write(versions.add, version, pack(files), digest, versions.Choice(at, False))

    async def pairs(self, **which):
        found = await similar_pairs(self.arena, self.name, **which)
        return [" ".join(f"{side.bot}:{side.number}" for side in pair.sides) for pair in found.pairs]


@pytest.fixture
async def term():
    async def begin(name, people, *assignments):
        made = Term(database, name)
        await made.plan(*assignments or [assignment("m1")])
        await made.add(*people.split())
        return made

    async with scratch_database() as database:
        with patch("seabattle_contest.similar.comparing.offload", at_once):
            yield begin


async def test_the_versions_that_count_are_compared_but_never_with_their_own_account(term):
    spring = await term("spring", "ada boris vera", assignment("m1", -100), assignment("m2"))
    await spring.store("vera", ONE, -300)
    await spring.store("boris", copy_of(ONE, 1), -200)
    await spring.store("ada", copy_of(ONE, 2), -400)  # She replaces it in time.
    await spring.store("ada", TWO, -350)
    await spring.store("ada", copy_of(TWO), -50)
    await spring.store("boris", sample("c"), -50)
    assert await spring.pairs() == await spring.pairs(assignment="m1") == ["vera:1 boris:1"]
    assert await spring.pairs(assignment="m2") == []
    (pair,) = (await similar_pairs(spring.arena)).pairs
    assert (pair.bots, pair.first) == (["vera", "boris"], "vera")
    assert [side.assignments for side in pair.sides] == [("m1", "m2"), ("m1",)]
    with pytest.raises(NotFoundError, match="no assignment 'm3'"):
        await spring.pairs(assignment="m3")


async def test_a_rejected_version_is_compared_only_if_it_is_all_that_she_has(term):
    spring = await term("spring", "ada boris vera")
    await spring.store("ada", ONE, -3)
    await spring.store("boris", TWO, -3)
    for account in ("boris", "vera"):
        await spring.store(account, copy_of(ONE), -2, "rejected")
    assert await spring.pairs() == ["ada:1 vera:1"]


async def test_a_pruned_version_is_passed_over(term):
    spring = await term("spring", "ada boris", assignment("m1", -100))
    for account in ("ada", "boris"):
        await spring.store(account, ONE, -200)
    await spring.store("boris", TWO)
    with patch("seabattle_protocol.limits.VERSIONS", 1):
        await spring.database.write(versions.prune, "boris", set)
    found = await similar_pairs(spring.arena)
    assert (found.versions, found.pairs, found.uncompared) == (1, [], [])


async def test_another_contests_work_is_compared_until_it_is_erased(term):
    autumn, spring = await term("autumn", "olga oleg"), await term("spring", "ada boris")
    await autumn.store("olga", ONE, -9)
    await autumn.store("oleg", TWO, -8)
    await spring.store("ada", copy_of(ONE))
    await spring.store("boris", copy_of(ONE, 1), 1)
    await accounts.remove(spring.arena, "boris")
    await accounts.remove(spring.arena, "olga")
    assert await spring.pairs() == ["ada:1 olga:1"]
    await spring.database.write(versions.erase, "olga")
    assert await spring.pairs() == []


async def test_staff_see_that_there_is_a_pair_but_no_code_of_another_contest(term):
    autumn, spring = await term("autumn", "olga oleg"), await term("spring", "ada hunter")
    for account in ("olga", "oleg"):
        await autumn.store(account, {"private.py": ONE["bot.py"]}, -9)
    await spring.store("ada", copy_of(ONE))
    await spring.store("hunter", {"bot.py": built_in("hunter").files["hunter.py"]})
    staff = spring.arena.called_by(Caller(is_organiser=False, secret=None))
    hers = await side_by_side(spring.arena, "ada", "olga", contest="spring")
    assert (hers.pair.first, hers.code[1].files[0].text) == ("olga", ONE["bot.py"].decode())

    theirs = await side_by_side(staff, "olga", "ada", contest="spring")
    assert theirs.code == [hers.code[0], None] and theirs.pair.share == hers.pair.share
    assert theirs.pair in (await similar_pairs(staff, "spring")).pairs
    assert (theirs.pair.sides[1].withheld, theirs.pair.sides[1].at) == (True, None)
    assert all((await side_by_side(staff, "hunter", "hunter", built_in=True, contest="spring")).code)
    for names in (("olga", "oleg"), ("olga", "olga"), ("hunter", "olga"), ("hunter", "hunter")):
        with pytest.raises(NotFoundError, match="not a pair in spring"):
            await side_by_side(staff, *names, contest="spring")


async def test_a_team_may_go_on_from_its_members_work_but_not_from_anybody_elses(term):
    spring = await term("spring", "ada boris vera", assignment("m1", -100), assignment("m2"))
    await spring.store("ada", ONE, -300)
    team = (await join_team(spring.arena, Joining(["ada", "boris"]))).team.name
    await spring.store(team, copy_of(ONE, 1))
    assert await spring.pairs() == []
    await spring.store("vera", copy_of(ONE, 2))
    assert [set(pair.split()) for pair in await spring.pairs(assignment="m2")] == [{f"{team}:1", "vera:1"}]
