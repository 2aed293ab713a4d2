"""Services are made to fail in each way that touches a secret, and their logs must say why without it."""

from urllib.parse import urlsplit

import pytest

from seabattle_bus.link import to_referee
from seabattle_bus.rabbitmq import RabbitBus
from tests.support.marks import new_mark
from tests.support.servers import sql
from tests.support.services import SERVICES, running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow

WRONG = "wrong-sesame"


def with_wrong_password(url):
    return url.replace(urlsplit(url).password, WRONG)


def provoke_wrong_settings(arena):
    env = arena.cli.env
    for name, setting, words in (
        ("referee2", "SEABATTLE_BROKER_URL", "refused the name or the password"),
        ("query2", "SEABATTLE_DATABASE_URL", "password authentication failed"),
    ):
        arena.start(name, **{setting: with_wrong_password(env[setting])})
        until(lambda name=name, words=words: words in arena.log(name))
        arena.processes[name].terminate()
        arena.processes[name].wait()
    arena.start("director2", SEABATTLE_SIGNING_KEY=env["SEABATTLE_SIGNING_KEY"] + "0")
    assert arena.processes["director2"].wait() == 2 and "64 hex digits" in arena.log("director2")


def provoke_a_refused_fleet(arena):
    """Postgres quotes the row that it refuses, and SQLAlchemy the statement's values."""
    sql(arena.cli.env, "ALTER TABLE events ADD CONSTRAINT no_fleets CHECK (type <> 'fleet_placed')")
    process, _ = arena.cli.begin("match", "hunter", "random", "--games", 1)
    until(lambda: "no_fleets" in arena.log("referee"))
    sql(arena.cli.env, "ALTER TABLE events DROP CONSTRAINT no_fleets")
    assert arena.cli.finish(process)["games"] == 1


async def provoke_a_dead_letter(arena):
    async with RabbitBus(arena.cli.env["SEABATTLE_BROKER_URL"]).connect() as link:
        await link.publish(to_referee("p0", [b'{"type":"units and salt","game":"g-1"}']))
    until(lambda: "dead_letter" in arena.log("referee"))


@pytest.fixture
def own_arena(servers, tmp_path):
    with running_arena(servers.fresh(), tmp_path) as arena:
        yield arena


async def test_no_log_holds_a_password_the_key_or_a_fleet(own_arena):
    arena, env = own_arena, own_arena.cli.env
    await provoke_a_dead_letter(arena)
    provoke_a_refused_fleet(arena)
    provoke_wrong_settings(arena)
    assert arena.get("/api/games/g-1", auth=(f"a{new_mark()}", WRONG)).status_code == 401

    passwords = [urlsplit(env[f"SEABATTLE_{server}_URL"]).password for server in ("BROKER", "DATABASE")]
    hidden = [*passwords, WRONG, env["SEABATTLE_SIGNING_KEY"], "units", "salt", "Failing row", "Traceback"]
    assert set(SERVICES) < arena.processes.keys()
    assert [
        (name, word) for name in (*arena.processes, "spawned") for word in hidden if word in arena.log(name)
    ] == []
