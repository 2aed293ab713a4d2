"""Every request gets an outcome, and none stops the director."""

import asyncio
import json

import pytest

from seabattle_competition.commands import Cancel, Pause, Resume, Start, Withdraw
from seabattle_errors import ConflictError
from seabattle_protocol.messages import encode
from seabattle_protocol.requests import request_body
from seabattle_store import log, requests
from seabattle_store.requests import is_granted
from seabattle_tournaments.requests import store_request
from tests.support.servers import sql
from tests.support.world import World, in_a_world

START = json.loads(encode(World.setup(["anna", "boris"])))
ANNA, BORIS = START["players"]
RULES = START["rules"][0]


@pytest.mark.parametrize(
    ("name", "body", "refusal"),
    [
        ("new", {"type": "ladder_started"}, "cannot read"),
        ("new", START | {"format": "ladder"}, "cannot read"),
        ("new", START | {"scoring": "football"}, "the field 'scoring' is unknown"),
        ("new", START | {"players": [ANNA, BORIS | {"team": "2"}]}, "the field 'team' is unknown"),
        ("new", START | {"players": [ANNA, BORIS | {"version": "2"}]}, "cannot have that version"),
        ("new", START | {"rules": [{"name": "x"}]}, "cannot read"),
        ("new", START | {"rules": [RULES | {"width": 99}]}, "width"),
        ("new", START | {"rules": [RULES | {"mines": 3}]}, "the field 'mines' is unknown"),
        ("new", START | {"games": 0}, "games goes from 1"),
        ("new", START | {"players": [ANNA, BORIS | {"name": "a\0"}]}, "cannot be a bot's name"),
        ("New cup", START, "cannot be a tournament's id"),
        ("new", "{", "cannot read"),
        ("new", {"type": "tournament_paused"}, "there is no tournament 'new'"),
    ],
)
@in_a_world
async def test_a_bad_request_is_refused_and_the_director_goes_on(world, name, body, refusal):
    assert refusal in await world.ask(name, (body if isinstance(body, str) else json.dumps(body)).encode())
    assert await world.database.read(log.find, [name]) == {}
    for bot in ("anna", "boris"):
        await world.add_bot(bot)
    assert (await world.play("cup", ["anna", "boris"])).games == 3


@in_a_world
async def test_each_request_gets_its_own_outcome(world):
    start = Start(world.setup(["anna", "boris"]))
    for command, refusal in (
        (start, None),
        (start, "the tournament starts twice"),
        (Resume(), "cup is not paused"),
        (Pause(), None),
        (Withdraw("vera"), "cup has no bot named 'vera'"),
        (Cancel(), None),
        (Pause(), "cup is over"),
        (start, "cup is over"),
    ):
        assert await world.ask("cup", request_body(command)) == refusal


@in_a_world
async def test_of_two_that_race_the_loser_learns_why(world):
    await world.ask("cup", encode(START))
    first, second = [await world.database.write(store_request, -1, "cup", Pause()) for _ in range(2)]
    await asyncio.sleep(1)
    assert await is_granted(world.database, first)
    with pytest.raises(ConflictError, match="paused already"):
        await is_granted(world.database, second)
    assert await world.database.read(requests.waiting, -1) == []


def test_a_match_that_is_refused_says_why_and_leaves_no_account(arena, request):
    """The trigger stands for a client that sends what the director cannot read."""
    env = arena.cli.env
    newer = """BEGIN NEW.body = '{"scoring":3,' || substr(NEW.body, 2); RETURN NEW; END"""
    sql(env, f"CREATE FUNCTION newer() RETURNS trigger LANGUAGE plpgsql AS $$ {newer} $$")
    request.addfinalizer(lambda: sql(env, "DROP FUNCTION newer CASCADE"))
    sql(env, "CREATE TRIGGER newer BEFORE INSERT ON requests FOR EACH ROW EXECUTE FUNCTION newer()")
    assert "the field 'scoring' is unknown" in arena.cli.error("match", "refused=hunter", "random")
    assert sql(env, "SELECT count(*) FROM accounts WHERE name LIKE '%.refused'") == 0
    assert arena.is_ready("director")
