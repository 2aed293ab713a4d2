"""RabbitMQ, and its management API."""

import asyncio
import re
from contextlib import AsyncExitStack

from seabattle_accounts.management import ManagementApi
from seabattle_bus.broker_url import read_broker_url
from seabattle_bus.rabbitmq import RabbitBus
from seabattle_errors import SeabattleError
from seabattle_protocol import names

from .findings import Finding, found
from .waiting import PATIENCE_SECONDS, SILENT

_OLDEST = (3, 10)
_ALARMS = ("mem_alarm", "disk_free_alarm")


async def try_broker(url: str, management_url: str | None) -> list[Finding]:
    """It declares nothing, and publishes no command."""
    amqp, management = await asyncio.gather(_try_amqp(url), _try_management(url, management_url))
    return [amqp, *management]


async def _try_amqp(url: str) -> Finding:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS), RabbitBus(url).connect():
            return found("broker")
    except (SeabattleError, TimeoutError) as error:
        return found("broker_unusable", cause=str(error) or SILENT)


async def _try_management(broker_url: str, url: str | None) -> list[Finding]:
    try:
        if read_broker_url(broker_url).user == names.GATEWAY_USER:
            return [found("management_untried")]
        async with AsyncExitStack() as held, asyncio.timeout(PATIENCE_SECONDS):
            held.push_async_callback((api := ManagementApi(broker_url, url)).close)
            await api.call("GET", "users?columns=name")  # Only an administrator may.
            version = str(
                (await api.call("GET", "overview?columns=rabbitmq_version")).json()["rabbitmq_version"]
            )
            nodes = (await api.call("GET", f"nodes?columns=name,{','.join(_ALARMS)}")).json()
            alarmed = [str(node["name"]) for node in nodes if any(map(node.get, _ALARMS))]
    except (SeabattleError, TimeoutError) as error:
        return [found("management_unusable", cause=str(error) or "RabbitMQ's management API does not answer")]
    except (ValueError, LookupError, TypeError):
        return [found("management_unusable", cause="what answers is not RabbitMQ's management API")]
    is_old = tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST
    return [
        found("broker_old" if is_old else "management", version=version, least=".".join(map(str, _OLDEST))),
        *(found("broker_alarm", node=node) for node in alarmed),
    ]
