"""What each of our clients says of a certificate that it refuses."""

import asyncio

import pytest

from seabattle_accounts.management import ManagementApi
from seabattle_bus.address import ArenaAddress
from seabattle_bus.rabbitmq import RabbitBus
from seabattle_errors import SeabattleError
from tests.support.tls import behind_tls, certificate_for_localhost


async def broker(place):
    with pytest.raises(SeabattleError) as caught:
        async with RabbitBus(f"amqps://user:secret@{place}").connect():
            pass
    return str(caught.value)


async def management(place):
    api = ManagementApi("amqp://user:secret@localhost", f"https://{place}")
    with pytest.raises(SeabattleError) as caught:
        await api.call("GET", "nodes")
    await api.close()
    return str(caught.value)


async def arena(place):
    address = ArenaAddress(f"https://{place}")
    host, _, port = place.partition("/")[0].partition(":")
    with pytest.raises(OSError) as caught:
        await asyncio.open_connection(host, port, ssl=address.tls)
    return address.unreachable(caught.value)


@pytest.mark.parametrize("refusal", [broker, management, arena])
@pytest.mark.parametrize(
    ("host", "days_left", "is_trusted", "cause"),
    [
        ("localhost", 1, False, "signed certificate"),
        ("127.0.0.1", 1, True, "mismatch"),
        ("localhost", -1, True, "expired"),
    ],
)
async def test_cafile_is_advised_only_where_it_helps(tmp_path, refusal, host, days_left, is_trusted, cause):
    certificate = certificate_for_localhost(tmp_path / "localhost.pem", days_left)
    async with behind_tls(None, certificate) as port:  # No client gets past the handshake.
        said = await refusal(f"{host}:{port}/" + f"?cafile={certificate}" * is_trusted)
    assert cause in said
    assert ("?cafile=FILE" in said) != is_trusted
