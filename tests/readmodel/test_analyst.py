"""The queue and the cache of analyses, with real processes."""

import asyncio

import pytest

from seabattle_engine import PRESETS
from seabattle_errors import ConflictError, NotFoundError, TooManyError
from seabattle_protocol import limits
from seabattle_readmodel.analysis import analyst as module
from seabattle_readmodel.analysis.analyst import Analyst
from tests.support.games import eventful_game, logged_game
from tests.support.rig import scratch_database, write_entries
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


@pytest.fixture
async def database():
    async with scratch_database() as database:
        for number in range(4):
            await database.write(write_entries, 0, logged_game(PRESETS["salvo"], number, f"g-{number}")[0])
        yield database


@pytest.fixture
def worked_out(monkeypatch):
    """For each process that was started: its game, and how many were at work with it."""
    started, at_work, offload = [], set(), module.offload

    async def counted(work, **how):
        at_work.add(game := work.args[0][0].stream)
        started.append((game, len(at_work)))
        try:
            return await offload(work, **how)
        finally:
            at_work.remove(game)

    monkeypatch.setattr(module, "offload", counted)
    return started


async def test_a_game_is_worked_out_once_however_many_ask_or_leave(database, worked_out):
    analyst = Analyst(database)
    leaver, *others = (asyncio.create_task(analyst.analysis("g-1")) for _ in range(5))
    await eventually(lambda: asyncio.sleep(0, worked_out))
    leaver.cancel()
    answers = [*await asyncio.gather(*others), await analyst.analysis("g-1")]
    assert worked_out == [("g-1", 1)] and answers == [await Analyst(database).analysis("g-1")] * 5


async def test_a_full_queue_refuses_at_once_and_still_gives_what_is_kept(database, worked_out, monkeypatch):
    monkeypatch.setattr(limits, "ANALYSES_WAITING", 1)
    analyst = Analyst(database)
    kept = await analyst.analysis("g-0")
    asked = [asyncio.create_task(analyst.analysis(f"g-{number}")) for number in (1, 2, 3)]
    with pytest.raises(TooManyError, match="waiting to be analysed"):
        await next(asyncio.as_completed(asked))
    assert await analyst.analysis("g-0") is kept
    await asyncio.wait(asked)
    assert [at_work for _, at_work in worked_out] == [1, 1, 1]


async def test_one_who_has_waited_too_long_is_refused_and_may_ask_again(database, monkeypatch):
    monkeypatch.setattr(limits, "ANALYSIS_WAIT_SECONDS", 0.001)
    analyst, games = Analyst(database), ["g-1", "g-2"]
    answers = await asyncio.gather(*map(analyst.analysis, games), return_exceptions=True)
    (refused,) = [game for game, one in zip(games, answers, strict=True) if isinstance(one, TooManyError)]
    assert (await analyst.analysis(refused)).id == refused


async def test_the_one_that_was_used_longest_ago_is_dropped(database, worked_out, monkeypatch):
    monkeypatch.setattr(limits, "ANALYSES_KEPT_BYTES", 260_000)  # Two of these games.
    analyst = Analyst(database)
    for number in (0, 1, 0, 2, 0, 1):
        await analyst.analysis(f"g-{number}")
    assert [game for game, _ in worked_out] == ["g-0", "g-1", "g-2", "g-1"]


async def test_a_game_that_takes_too_long_is_refused_and_not_tried_again(database, worked_out, monkeypatch):
    monkeypatch.setattr(limits, "ANALYSIS_CPU_SECONDS", 0.001)
    analyst = Analyst(database)
    for _ in range(2):
        with pytest.raises(ConflictError, match="cannot be analysed in"):
            await analyst.analysis("g-1")
    assert len(worked_out) == 1


async def test_a_live_game_and_an_unknown_one_are_refused(database, worked_out):
    await database.write(write_entries, 0, logged_game(PRESETS["salvo"], 1, "live-1")[0][:20])
    with pytest.raises(ConflictError, match="not over"):
        await Analyst(database).analysis("live-1")
    with pytest.raises(NotFoundError):
        await Analyst(database).analysis("g-9")
    assert not worked_out


@pytest.mark.parametrize(
    ("name", "seed", "reason"),
    [("traditional", 0, "resigned"), ("flying-dutchman", 0, "timeout"), ("salvo", 2, "aborted")],
)
async def test_a_game_that_was_cut_short_is_analysed_as_far_as_it_went(database, name, seed, reason):
    history = eventful_game(PRESETS[name], seed, reason, "short-1")
    await database.write(write_entries, 0, history)
    analysis = await Analyst(database).analysis("short-1")
    assert [move.seq for move in analysis.moves] == [
        one.seq for one in history if one.type.endswith("_fired")
    ]
    assert bool(analysis.moves) == (reason != "aborted")
