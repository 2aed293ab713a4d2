"""During an upgrade, processes of this release meet entries that a later one has written."""

import asyncio
import io
import json

import pytest
from msgspec.structs import replace

from seabattle_audit import verify
from seabattle_engine import PRESETS
from seabattle_errors import SeabattleError
from seabattle_protocol.entries import Entry
from seabattle_protocol.hashing import seal
from seabattle_protocol.messages import encode
from seabattle_protocol.tournament_stream import first_entry
from seabattle_readmodel.boards import game_view
from seabattle_readmodel.lists import list_games
from seabattle_readmodel.projector import Projector
from seabattle_store import leases, log
from seabattle_store.database import Sqlite
from tests.support.games import logged_game
from tests.support.rig import rigged, scratch_database, write_entries
from tests.support.services import running_arena
from tests.support.waiting import until
from tests.support.world import World, in_a_world


def after(last, kind, version=1, **more):
    """The next entry of a stream, with a true hash. Its `moves` is not the number that ours is."""
    whose = "game" if "game" in json.loads(last.body) else "tournament"
    fields = {"type": kind, whose: last.stream, "seq": last.seq + 1, "at": 1, "moves": [[0, 1]]} | more
    return Entry(last.stream, last.seq + 1, kind, seal(json.loads(last.body)["hash"], fields)[1], version)


def tournament_with(kind, version=1):
    first = first_entry("later", World.setup(["anna", "boris"]), 1)
    return [first, after(first, kind, version)]


@pytest.mark.parametrize(
    ("kind", "version"), [("bot_promoted", 1), ("tournament_paused", 2), ("round_paired", 1)]
)
async def test_the_query_service_and_the_lists_go_on(tmp_path, kind, version):
    with running_arena({}, tmp_path, ["query"]) as arena:
        database = Sqlite(tmp_path / "home/arena.db")
        await database.write(write_entries, -9, tournament_with(kind, version))
        await database.close()
        match = arena.cli.json("match", "hunter", "random", "--games", 2)
        until(lambda: match["id"] in arena.get("/api/tournaments").text)
        assert len(arena.cli.json("ratings")["ladders"][0]["ratings"]) == 2
        assert arena.is_ready("query")
        if kind == "bot_promoted":
            assert arena.json("/api/tournaments/later") == arena.cli.json("tournament", "status", "later")
        else:
            assert "upgrade seabattle" in arena.cli.error("tournament", "status", "later", code=1)
            assert "later release" in arena.get("/api/tournaments/later").text + arena.log("query")


@in_a_world
async def test_the_director_continues_the_chain_after_an_unknown_event(world):
    await world.database.write(write_entries, -1, tournament_with("bot_promoted"))
    for bot in ("anna", "boris"):
        await world.add_bot(bot)
    await world.play("cup", ["anna", "boris"])
    assert (await world.finished("later")).games == 3
    assert "bot_promoted" in [line["type"] for line in await world.audited("later")]


def another_kind_of_stream():
    fields = {"type": "ladder_started", "tournament": "later", "seq": 1, "at": 1}
    return [Entry("later", 1, fields["type"], seal("", fields)[1])]


def with_a_new_bot():
    entries = tournament_with("bot_added")
    return [*entries, after(entries[-1], "round_paired", round=1, pairs=[["anna", "vera"]], games=3)]


def with_a_new_ruleset():
    entries = tournament_with("ruleset_added")
    entries.append(after(entries[-1], "round_paired", round=1, pairs=[["anna", "boris"]], games=4))
    game = {"number": 1, "game_id": "later-1", "partition": 0, "players": ["anna", "boris"], "first": 0}
    return [*entries, after(entries[-1], "game_scheduled", ruleset=3, **game)]


@pytest.mark.parametrize(
    "entries",
    [
        tournament_with("tournament_paused", 2),
        with_a_new_bot(),
        with_a_new_ruleset(),
        another_kind_of_stream(),
    ],
)
@in_a_world
async def test_the_director_leaves_what_it_cannot_read_and_runs_the_rest(world, entries):
    await world.database.write(write_entries, -1, entries)
    for bot in ("anna", "boris"):
        await world.add_bot(bot)
    assert (await world.play("cup", ["anna", "boris"])).games == 3
    assert "this director cannot run later" in await world.ask(
        "later", encode({"type": "tournament_cancelled"})
    )
    assert await world.database.read(log.page, "later") == entries


async def extend_game(rig, kind, version):
    last = (await rig.database.read(log.histories, ["g-1"]))["g-1"][-1]
    await rig.database.write(write_entries, 0, [after(last, kind, version)])
    await rig.boris.send({"type": "hello"})  # The referee finds that it was deposed.
    await asyncio.sleep(2)


@rigged
async def test_the_referee_plays_on_after_an_unknown_event(rig):
    await rig.begin(move_ms=60_000)
    await extend_game(rig, "fog_lifted", 1)
    prompt = (await rig.anna.heard())[-1]
    assert prompt["events"][-1]["type"] == "fog_lifted"
    await rig.anna.answer(prompt, cell=rig.water(1)[0])
    await rig.anna.send({"type": "resign", "game": "g-1"})
    history = (await rig.database.read(log.histories, ["g-1"]))["g-1"]
    assert verify(io.BytesIO(b"\n".join(entry.body for entry in history))).moves == 3
    assert "".join(game_view(history, None).boards[1].rows).count("o") == 1


@rigged
async def test_the_referee_leaves_a_game_that_it_cannot_read_and_plays_the_rest(rig):
    prompt = await rig.begin()
    await extend_game(rig, "shot_fired", 2)
    await rig.create()
    await rig.anna.answer(prompt, cell=[0, 0])
    await rig.anna.answer(await rig.begin("g-2"), cell=[0, 0])
    await asyncio.sleep(30)
    assert len(await rig.history()) == 4 and (await rig.ending("g-2"))["reason"] == "timeout"


@pytest.mark.parametrize(("place", "listed"), [(0, ["g-2"]), (5, ["g-1", "g-2"]), (-2, ["g-2"])])
async def test_a_projection_skips_only_the_game_that_it_cannot_read(place, listed):
    later, plain = (logged_game(PRESETS["salvo"], 1, game)[0] for game in ("g-1", "g-2"))
    later[place] = replace(later[place], version=2)
    async with scratch_database() as database:
        await database.write(write_entries, 0, later + plain)
        await Projector(database).catch_up()
        assert sorted(game.id for game in (await database.read(list_games, 9)).games) == listed
        games = "SELECT sum(wins + losses + draws) FROM meetings"
        assert await database.read(lambda connection: connection.exec_driver_sql(games).scalar()) == 1
    with pytest.raises(SeabattleError, match="upgrade seabattle"):
        game_view(later, None)


async def test_resume_says_that_the_director_has_left_the_tournament(cli):
    cli.run("db", "upgrade")
    database = Sqlite(cli.folder / "home/arena.db")
    await database.write(leases.add_partitions, [0])
    await database.write(write_entries, -1, with_a_new_bot())
    await database.close()
    assert "this director cannot run later" in cli.error("tournament", "resume", "later", code=1)
