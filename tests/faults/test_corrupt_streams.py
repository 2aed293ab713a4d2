"""A stream that cannot be read is set aside, and the others go on. An auditor passes over an unknown type."""

import asyncio
import io
import json

import pytest
from msgspec.structs import replace
from sqlalchemy import select

from seabattle_audit import verify
from seabattle_engine import PRESETS
from seabattle_errors import SeabattleError
from seabattle_protocol.entries import Entry
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.hashing import seal
from seabattle_protocol.messages import encode
from seabattle_protocol.tournament_stream import first_entry
from seabattle_readmodel.boards import game_view
from seabattle_readmodel.lists import list_games
from seabattle_readmodel.projector import Projector
from seabattle_store import leases, log
from seabattle_store.database import Sqlite
from seabattle_store.tables import tournaments
from tests.support.games import SIGNER, logged_game, play_at_random
from tests.support.rig import rigged, scratch_database, write_entries
from tests.support.world import World, in_a_world


def after(last, kind, version=1, **more):
    """The next entry of a stream, with a true hash. Its `moves` is not the number that ours is."""
    whose = "game" if "game" in json.loads(last.body) else "tournament"
    fields = {"type": kind, whose: last.stream, "seq": last.seq + 1, "at": 1, "moves": [[0, 1]]} | more
    return Entry(last.stream, last.seq + 1, kind, seal(json.loads(last.body)["hash"], fields)[1], version)


def tournament_with(kind, version=1, **fields):
    first = first_entry("later", World.setup(["anna", "boris"]), 1)
    return [first, after(first, kind, version, **fields)]


async def test_the_lists_go_on_without_a_tournament_that_cannot_be_read():
    async with scratch_database() as database:
        await database.write(write_entries, -1, tournament_with("bot_promoted"))
        await database.write(write_entries, -1, [first_entry("cup", World.setup(["anna", "boris"]), 1)])
        await Projector(database).catch_up()
        assert await database.read(lambda connection: connection.scalars(select(tournaments.c.id)).all()) == [
            "cup"
        ]


def another_kind_of_stream():
    fields = {"type": "ladder_started", "tournament": "later", "seq": 1, "at": 1}
    return [Entry("later", 1, fields["type"], seal("", fields)[1])]


def with_an_unknown_bot():
    return tournament_with("round_paired", round=1, pairs=[["anna", "vera"]], games=3)


def with_an_unknown_ruleset():
    entries = tournament_with("round_paired", round=1, pairs=[["anna", "boris"]], games=4)
    game = {"number": 1, "game_id": "later-1", "partition": 0, "players": ["anna", "boris"], "first": 0}
    return [*entries, after(entries[-1], "game_scheduled", ruleset=3, **game)]


@pytest.mark.parametrize(
    "entries",
    [
        tournament_with("tournament_paused", 2),
        tournament_with("bot_promoted"),
        with_an_unknown_bot(),
        with_an_unknown_ruleset(),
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


def test_an_auditor_passes_over_an_unknown_type():
    game, events = play_at_random(PRESETS["traditional"], 1)
    history = logged_game(game.setup.rules, 1)[0][:3]
    history.append(after(history[-1], "fog_lifted"))
    list((stream := GameStream.opening(history)).replay(history))
    history += [stream.append(event, 1, elapsed_ms=1) for event in events[2:-1]]
    history.append(stream.append(events[-1], 1))
    lines = [*(entry.body for entry in history), SIGNER.receipt("game", "g-1", stream.hash)]
    assert verify(io.BytesIO(b"\n".join(lines))).games == 1


@pytest.mark.parametrize(("kind", "version"), [("fog_lifted", 1), ("shot_fired", 2)])
@rigged
async def test_the_referee_leaves_a_game_that_it_cannot_read_and_plays_the_rest(rig, kind, version):
    prompt = await rig.begin()
    await extend_game(rig, kind, version)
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


async def test_resume_says_that_a_tournament_cannot_be_read(cli):
    cli.run("db", "upgrade")
    database = Sqlite(cli.folder / "home/arena.db")
    await database.write(leases.add_partitions, [0])
    await database.write(write_entries, -1, with_an_unknown_bot())
    await database.close()
    assert "seq 2 of later is damaged" in cli.error("tournament", "resume", "later", code=1)
