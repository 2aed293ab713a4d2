"""Broker users, through RabbitMQ's management API."""

import re
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import parse_qs, quote

import httpx

from seabattle_bus.address import authority_advice
from seabattle_bus.broker_url import nodes_of, read_broker_url, virtual_host
from seabattle_bus.link import BusError, Delivery, Link, RefusedError
from seabattle_bus.rabbitmq import RabbitBus
from seabattle_errors import InputError
from seabattle_protocol import limits, names
from seabattle_protocol.urls import ServerUrl, UrlError

from .passwords import derived_password, hashed_for_broker

_SETTING = "SEABATTLE_MANAGEMENT_URL"
_SECONDS = 20
_SECONDS_WITH_OTHERS = 5
_REPLICAS = 3
_LIMITS = {"max-connections": limits.CONNECTIONS, "max-channels": limits.CHANNELS}


class ManagementApi:
    """Calls to RabbitMQ's management API, on whichever node answers."""

    def __init__(self, broker_url: str, url: str | None) -> None:
        """Without a `url`, it is the usual port of each of the broker's hosts."""
        broker = read_broker_url(broker_url)
        usual = ",".join(f"{node.host}:15672" for node in nodes_of(broker_url))
        try:
            given = ServerUrl.read((url or "").strip() or f"http://{usual}")
        except UrlError as error:
            raise RefusedError(f"{error}; {_SETTING} looks like http://HOST:15672") from None
        path = given.tail.partition("#")[0].partition("?")[0].rstrip("/").removesuffix("/api")
        self._roots = given._replace(login="", tail=path).each_host()
        self._user = broker.user
        self._client = httpx.AsyncClient(
            auth=(self._user, broker.password),
            verify=_tls(given.query, broker.query)
            if given.scheme == "https"
            else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            timeout=_SECONDS if len(self._roots) == 1 else _SECONDS_WITH_OTHERS,
            trust_env=False,
        )

    async def call(
        self, method: str, path: str, body: Any = None, reason: str | None = None
    ) -> httpx.Response:
        """Call the API. Each of our calls may be repeated, so one that fails is put to the next node."""
        failures = []
        for root in list(self._roots):
            try:
                response = await self._call_at(root, method, path, body, reason)
            except RefusedError:
                raise
            except BusError as failure:
                failures.append(str(failure))
            else:
                self._roots.sort(key=lambda other: other != root)
                return response
        raise BusError("; ".join(sorted(failures)))

    async def _call_at(
        self, root: str, method: str, path: str, body: Any, reason: str | None
    ) -> httpx.Response:
        where = f"RabbitMQ's management API at {root}"
        headers = {"X-Reason": reason} if reason else {}
        try:
            response = await self._client.request(method, f"{root}/api/{path}", json=body, headers=headers)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            cause = str(error) or "it does not answer"
            cure = authority_advice(cause, _SETTING) or f"; check {_SETTING}"
            raise BusError(f"cannot reach {where}: {cause}{cure}") from None
        if response.status_code in (401, 403):
            raise RefusedError(f"{where} refused {self._user}, who must be an administrator")
        if not response.is_success and (method, response.status_code) != ("DELETE", 404):
            cure = f"; check {_SETTING}" if _is_another_server(response) else ""
            raise BusError(f"{where} answered {response.status_code} to {method} {path}{cure}")
        return response

    async def close(self) -> None:
        await self._client.aclose()


def _is_another_server(response: httpx.Response) -> bool:
    """Say whether something other than RabbitMQ has answered.

    RabbitMQ gives a reason when it lacks a thing, but not when it lacks the route.
    """
    return response.is_redirect or (response.status_code in (404, 405) and '"reason"' not in response.text)


def _tls(own_query: str, brokers_query: str) -> ssl.SSLContext:
    """Make the TLS context for the management API.

    It trusts its own `?cafile=`. Without one, it trusts what this machine does, and the broker's.
    """
    own, brokers = (parse_qs(query).get("cafile", [None])[0] for query in (own_query, brokers_query))
    try:
        context = ssl.create_default_context(cafile=own)
        if brokers and not own:
            context.load_verify_locations(brokers)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read certificates from {own or brokers}: {error}") from None
    return context


class Management:
    def __init__(self, broker_url: str, url: str | None = None, public_address: str | None = None) -> None:
        """`public_address` is the broker's HOST:PORT as bots reach it, if not as we do."""
        self._api = ManagementApi(broker_url, url)
        self._call = self._api.call
        self._broker = read_broker_url(broker_url)
        self._public_address = public_address
        self._vhost = quote(virtual_host(broker_url), safe="")

    def bot_url(self, account: str, password: str) -> str:
        """Give it without our own URL's query, which names files of this machine."""
        login = f"{names.broker_user(account)}:{password}"
        return str(self._public_broker()._replace(login=login, tail=f"/{self._vhost}"))

    def _public_broker(self) -> ServerUrl:
        if not (address := (self._public_address or "").strip()):
            return self._broker
        with suppress(UrlError):
            given = ServerUrl.read(address if "://" in address else f"{self._broker.scheme}://{address}")
            has_hosts = all(host.partition(":")[0] for host in given.hosts)
            if given.scheme in ("amqp", "amqps") and has_hosts and not given.login:
                return given
        raise InputError(
            "SEABATTLE_PUBLIC_BROKER looks like HOST:PORT, one:PORT,other:PORT or amqps://HOST:PORT"
        )

    async def put_user(self, account: str, password_hash: str) -> None:
        await self._put_login(names.broker_user(account), password_hash)
        await self.permit(account, write=True)

    async def put_gateway_user(self) -> None:
        """Make the broker user of gateways and hosts.

        It has no tag, so it is no administrator, and can send nothing as the services' user.
        """
        user, shared = names.GATEWAY_USER, re.escape(names.shared_inbox(""))
        await self._put_login(user, hashed_for_broker(derived_password(str(self._broker), user)))
        permissions = {
            # To ask whether an inbox has a consumer, RabbitMQ 4.2.6 demands this one.
            "configure": f"^({shared}|{re.escape(names.inbox(''))})",
            "write": f"^{re.escape(names.EXCHANGE)}$",
            "read": f"^{shared}",
        }
        await self._call("PUT", f"permissions/{self._vhost}/{user}", permissions)

    async def _put_login(self, user: str, password_hash: str) -> None:
        login = {"password_hash": password_hash, "hashing_algorithm": "rabbit_password_hashing_sha256"}
        await self._call("PUT", f"users/{user}", login | {"tags": ""})

    async def limit(self, account: str) -> None:
        for name, value in _LIMITS.items():
            await self._call("PUT", f"user-limits/{names.broker_user(account)}/{name}", {"value": value})

    async def password_hashes(self) -> dict[str, str]:
        """Give the password hash of each account that has a user."""
        users = (await self._call("GET", "users?columns=name,password_hash")).json()
        return {
            account: user["password_hash"] for user in users if (account := names.account_of(user["name"]))
        }

    async def set_tracing(self, *, on: bool) -> None:
        # Whatever a PUT leaves out, it erases.
        found = (await self._call("GET", f"vhosts/{self._vhost}?disable_stats=true")).json()
        kept = {"description": found.get("description", ""), "tags": ",".join(found.get("tags") or ())}
        if found.get("default_queue_type", "undefined") != "undefined":
            kept["default_queue_type"] = found["default_queue_type"]
        await self._call("PUT", f"vhosts/{self._vhost}", kept | {"tracing": on})

    async def permit(self, account: str, *, write: bool) -> None:
        # Anchored, or the permission for `a` would also read the inbox of `ab`.
        permissions = {
            "configure": "^$",
            "write": f"^{re.escape(names.EXCHANGE)}$" if write else "^$",
            "read": f"^{re.escape(names.inbox(account))}$",
        }
        await self._call("PUT", f"permissions/{self._vhost}/{names.broker_user(account)}", permissions)

    async def disconnect(self, account: str) -> None:
        await self._call("DELETE", f"connections/username/{names.broker_user(account)}")

    async def close_replaced(self, account: str, reason: str) -> bool:
        """Close the connection that has the inbox, if another waits for it. False once there is no other.

        The list of connections is always fresh, but that of consumers is only as fresh as the statistics.
        """
        listed = (await self._call("GET", f"connections/username/{names.broker_user(account)}")).json()
        if len(connections := {connection["name"] for connection in listed}) < 2:
            return False
        queue = (await self._call("GET", f"queues/{self._vhost}/{names.inbox(account)}")).json()
        consumers = {
            (str(name), bool(consumer.get("active")))
            for consumer in queue.get("consumer_details") or ()
            if (name := (consumer["channel_details"] or {}).get("connection_name")) in connections
        }
        for name, is_active in consumers:
            if is_active and any(other != name for other, _ in consumers):
                await self._call("DELETE", f"connections/{quote(name, safe='')}", reason=reason)
        return True

    async def under_replicated(self) -> list[str]:
        """Give our queues that are on fewer nodes than they could be, which is three at most."""
        wanted = min(len((await self._call("GET", "nodes?columns=name")).json()), _REPLICAS)
        if wanted == 1:
            return []
        queues = (await self._call("GET", f"queues/{self._vhost}?columns=name,members")).json()
        ours = (queue for queue in queues if queue["name"].startswith("seabattle."))
        return [queue["name"] for queue in ours if 0 < len(queue.get("members") or ()) < wanted]

    async def delete_user(self, account: str) -> None:
        """Delete an account's user, which also closes its connections."""
        await self._call("DELETE", f"users/{names.broker_user(account)}")

    async def close(self) -> None:
        await self._api.close()


@asynccontextmanager
async def trace(bus: RabbitBus, management: Management) -> AsyncIterator[AsyncIterator[Delivery]]:
    """Find out who sends the messages that name no sender. It slows the broker, so keep it short.

    A queue's consumer learns a sender only from `user_id`. RabbitMQ's tracer knows whose connection it was.
    """
    async with bus.connect() as link:
        await link.consume_trace()
        try:
            await management.set_tracing(on=True)
            yield _deliveries(link)
        finally:
            await management.set_tracing(on=False)


async def _deliveries(link: Link) -> AsyncIterator[Delivery]:
    while True:
        for delivery in await link.take():
            yield delivery
            await link.ack(delivery)
