"""A server's URL, however it is damaged or typed, gives our own error, which never quotes its password."""

import asyncio
import socket

import pytest

from seabattle_accounts.management import Management, ManagementApi
from seabattle_accounts.passwords import derived_password, gateway_url
from seabattle_bus.rabbitmq import RabbitBus
from seabattle_errors import SeabattleError
from seabattle_protocol import names
from seabattle_protocol.urls import ServerUrl
from seabattle_store.postgres_sessions import Sessions
from tests.support.mutations import MUTATIONS, mutations


@pytest.fixture
async def dialled(monkeypatch):
    """The drivers read each URL in full, but nothing leaves this process. Gives the places they tried."""
    places = []

    def look_up(host, port, *_, **__):
        places.append((host.decode() if isinstance(host, bytes) else host.encode("idna").decode(), port))
        raise socket.gaierror("no such host")

    async def connect(_, place):
        places.append(place)
        raise ConnectionRefusedError("refused")

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(asyncio.get_running_loop(), "sock_connect", connect)
    return places


async def database(url):
    await Sessions(url).open({})


async def broker(url):
    async with RabbitBus(url).connect():
        pass


async def management(url):
    api = ManagementApi("amqp://user:secret@one", url)
    try:
        await api.call("GET", "nodes")
    finally:
        await api.close()


async def error_of(reach, url):
    with pytest.raises(SeabattleError) as caught:
        await reach(url)
    return str(caught.value)


@pytest.mark.parametrize(
    ("reach", "sample"),
    [
        (database, "postgresql://user:secret@one:5432,[::1]:5433/arena?sslmode=require&connect_timeout=3"),
        (database, "postgres:///arena?host=/run/none&port=5432&options=-c%20jit=off&keepalives_idle=9"),
        (broker, "amqp://user:secret@one:5672,[::1]:5673/%2F?heartbeat=5"),
        (broker, "amqps://user:secret@one.example/arena?cafile=none.pem"),
        (management, "http://one:15672,[::1]:15673/api/?cafile=none.pem"),
    ],
)
async def test_damaged(dialled, reach, sample):
    for data in mutations(sample.encode(), MUTATIONS // 3):
        await error_of(reach, data.decode(errors="replace"))


async def test_a_missing_certificate(dialled):
    assert "cannot read a certificate" in await error_of(broker, "amqps://user:secret@one/?cafile=none.pem")


FORMS = [(database, "postgresql"), (broker, "amqp"), (management, "http")]


@pytest.mark.parametrize(("reach", "scheme"), FORMS)
@pytest.mark.parametrize(
    "typed",
    [
        "{}://user:secret@one:1,two:2",
        " {}://user:secret@one:1, two:2\r\n",
        "{}://user:secret@one:1,two:2,",
        "{}://user:secret@one:1,,two:2/",
        "{}://user:se,cret@one:1,two:2",
        "{}://user:se@cret@one:1,two:2",
        "{}://user:secret@one:1,{}://user:secret@two:2",
    ],
)
async def test_as_people_type_it(dialled, reach, scheme, typed):
    for written in (scheme, scheme.upper()):
        said = await error_of(reach, typed.format(written, written))
        assert "cret" not in said
        if typed.count("{}") == 1:
            assert set(dialled) == {("one", 1), ("two", 2)}
        else:
            assert "one:PORT,other:PORT" in said and not dialled
        dialled.clear()


@pytest.mark.parametrize(("reach", "scheme"), FORMS)
@pytest.mark.parametrize("password", ["hid/den", "hid#den", "hid?den", "12/hidden", "hid,x/den", "[hid]den"])
async def test_a_password_that_was_not_encoded(dialled, reach, scheme, password):
    said = await error_of(reach, f"{scheme}://user:{password}@one:1/")
    assert "hid" not in said and "den" not in said
    assert dialled == [("one", 1)] or ("%2F" in said and "password" in said and not dialled)


async def test_the_urls_that_we_work_out_keep_every_host():
    url = "amqp://admin:se@cret@one:1, [::1]:2/?cafile=own.pem"
    password = derived_password("amqp://admin:se%40cret@any", names.GATEWAY_USER)
    assert gateway_url(url) == f"amqp://{names.GATEWAY_USER}:{password}@one:1,[::1]:2/?cafile=own.pem"
    management = Management(url)
    assert management.bot_url("anna", "word") == "amqp://bot.anna:word@one:1,[::1]:2/%2F"
    await management.close()


async def public_url(address):
    management = Management("amqp://admin:secret@inside", None, address)
    try:
        return management.bot_url("anna", "word")
    finally:
        await management.close()


@pytest.mark.parametrize(
    ("typed", "scheme", "hosts"),
    [
        ("one", "amqp", "one"),
        (" one:1, [::1]:2,\r\n", "amqp", "one:1,[::1]:2"),
        ("amqps://one:1/%2F", "amqps", "one:1"),
        (" ", "amqp", "inside"),
    ],
)
async def test_the_public_broker_as_people_type_it(typed, scheme, hosts):
    assert await public_url(typed) == f"{scheme}://bot.anna:word@{hosts}/%2F"


@pytest.mark.parametrize("typed", ["one:1 two:2", "http://one", ":5672", ",", "admin:secret@one", "::1:5672"])
async def test_a_public_broker_that_is_no_address(typed):
    assert "SEABATTLE_PUBLIC_BROKER looks like" in await error_of(public_url, typed)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://one:5432/arena?user=me@server&password=a/b",
        "postgresql://me%40server:a%2Fb@my_host:5432/a@b",
        "postgresql://%2Fvar%2Frun%2Fpostgresql/arena",
        "postgresql:///arena?host=/run/postgresql",
        "amqps://bot.a:b@кролик.example/%2F?cafile=C:/me@work/ca.pem",
    ],
)
def test_an_unusual_url_that_is_sound_stays_as_it_is(url):
    assert ServerUrl.read(url).each_host() == [url]
