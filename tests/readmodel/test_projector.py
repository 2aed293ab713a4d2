import asyncio

from sqlalchemy import select

from seabattle_engine import PRESETS, GameFinished, new_game
from seabattle_protocol.entries import Cause
from seabattle_protocol.game_stream import GameStream
from seabattle_readmodel.lists import list_games
from seabattle_readmodel.projections import PROJECTIONS, base, tournaments
from seabattle_readmodel.projector import Projector
from seabattle_service.tasks import background
from seabattle_store import tables
from tests.support.games import logged_game
from tests.support.rig import scratch_database, write_entries
from tests.support.waiting import eventually
from tests.support.world import in_a_world


async def add_games(database, numbers):
    for number in numbers:
        await database.write(write_entries, 0, logged_game(PRESETS["salvo"], number, f"g-{number}")[0])


def newcomer(saved, pace=None):
    class Newcomer(base.FromFinishedGames):
        name, tables = "newcomer", ()

        async def read(self, *args):
            if pace:
                await pace()
            return await super().read(*args)

        def changes_of(self, games):
            return [game.id for game in games]

        def save(self, connection, changes):
            saved.extend(changes)

    return Newcomer


def games_counted(connection):
    return sum(row.wins + row.losses + row.draws for row in connection.execute(select(tables.meetings)))


async def test_a_new_projection_catches_up_and_the_others_are_not_made_again():
    saved = []
    async with scratch_database() as database:
        await add_games(database, range(3))
        await Projector(database).catch_up()
        await database.write(lambda connection: connection.execute(tables.games.update().values(moves=-1)))
        await add_games(database, [3])
        projector = Projector(database, [*PROJECTIONS, newcomer(saved)])
        assert await projector.lag() > await Projector(database).lag() > 0
        await projector.catch_up()
        assert sorted(saved) == ["g-0", "g-1", "g-2", "g-3"] and await projector.lag() == 0
        assert [game.moves == -1 for game in (await database.read(list_games, 9)).games] == [
            False,
            True,
            True,
            True,
        ]
        assert await database.read(games_counted) == 4


async def test_a_projection_that_is_far_behind_keeps_no_other_waiting(monkeypatch):
    saved, listed_at = [], []
    async with scratch_database() as database:
        await add_games(database, range(8))
        await Projector(database).catch_up()
        monkeypatch.setattr(base, "MILESTONES_A_STEP", 2)

        async def pace():
            if not saved:
                await add_games(database, [8])
            listed_at.append(len((await database.read(list_games, 99)).games))

        projector = Projector(database, [*PROJECTIONS, newcomer(saved, pace)])
        async with background(projector.run()):
            await eventually(lambda: asyncio.sleep(0, len(saved) == 9))
    assert listed_at[:3] == [8, 8, 9]


async def test_projectors_that_race_count_each_game_once():
    async with scratch_database() as database:
        await add_games(database, range(5))
        await asyncio.gather(*(Projector(database).catch_up() for _ in range(3)))
        assert await database.read(games_counted) == 5


async def test_a_list_has_each_ones_cause_where_both_failed_to_place():
    setup, causes = new_game(PRESETS["salvo"]).setup, [{"reason": "timeout"}, {"reason": "crashed"}]
    async with scratch_database() as database:
        for at, extra in enumerate([{}, {"causes": causes}]):  # Earlier releases stored none.
            stream = GameStream(f"g-{at}", setup)
            entries = [stream.append(setup, at), stream.append(GameFinished(None, "crashed"), at, **extra)]
            await database.write(write_entries, 0, entries)
        await Projector(database).catch_up()
        listed = (await database.read(list_games, 9)).games
    assert [game.causes for game in listed] == [(Cause("timeout"), Cause("crashed")), None]


@in_a_world
async def test_tournaments_are_rebuilt_a_few_at_a_time_and_none_is_loaded_twice(world, monkeypatch):
    def rows(connection):
        return connection.execute(select(tables.tournaments).order_by("id")).all()

    for name in ("anna", "boris"):
        await world.add_bot(name)
    for name in ("one", "two", "three"):
        await world.play(name, ["anna", "boris"])
    await Projector(world.database).catch_up()
    whole, loaded, saved = await world.database.read(rows), [], []
    load, save = tournaments.load_tournament, tournaments.Tournaments.save
    monkeypatch.setattr(tournaments, "_POSITIONS_A_STEP", 4)
    monkeypatch.setattr(tournaments, "load_tournament", lambda *args: loaded.append(args[1]) or load(*args))
    monkeypatch.setattr(
        tournaments.Tournaments, "save", lambda *args: saved.append(len(args[2])) or save(*args)
    )
    await Projector(world.database).rebuild()
    assert await world.database.read(rows) == whole and len(whole) == 3
    assert loaded == ["one", "two", "three"] and max(saved) < 3
