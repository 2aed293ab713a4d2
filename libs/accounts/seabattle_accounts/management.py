"""Broker users, through RabbitMQ's management API."""

import re
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import httpx

from seabattle_bus.link import BusError, RefusedError
from seabattle_protocol import limits, names

from .passwords import derived_password, hashed_for_broker

_LIMITS = {"max-connections": limits.CONNECTIONS, "max-channels": limits.CHANNELS}


class Management:
    def __init__(self, broker_url: str, url: str | None = None, public_address: str | None = None) -> None:
        """`public_address` is the broker's HOST:PORT as bots reach it, if not as we do."""
        self._broker = broker = urlsplit(broker_url)
        host = broker.hostname or ""
        self._url = (url or f"http://{f'[{host}]' if ':' in host else host}:15672").rstrip("/")
        self._public_address = public_address
        self._vhost = quote(unquote(broker.path[1:]) or "/", safe="")
        self._client = httpx.AsyncClient(
            auth=(unquote(broker.username or ""), unquote(broker.password or "")), timeout=20, trust_env=False
        )

    def bot_url(self, account: str, password: str, *, public: bool) -> str:
        address = (public and self._public_address) or self._broker.netloc.rpartition("@")[2]
        login = f"{names.broker_user(account)}:{password}@{address}"
        # The query names files of this machine, such as its certificates.
        query = "" if public else self._broker.query
        return self._broker._replace(netloc=login, path=self._broker.path or "/", query=query).geturl()

    def derived_password(self, account: str) -> str:
        return derived_password(self._broker.geturl(), account)

    async def put_user(self, account: str, password_hash: str) -> None:
        await self._put_login(names.broker_user(account), password_hash)
        await self.permit(account, write=True)

    async def put_gateway_user(self) -> None:
        """It has no tag, so it is no administrator, and can send nothing as the services' user."""
        user, shared = names.GATEWAY_USER, re.escape(names.shared_inbox(""))
        await self._put_login(user, hashed_for_broker(self.derived_password(user)))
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

    async def unlimited(self) -> set[str]:
        """The accounts that have a user, and lack one of the limits."""
        given = {row["user"]: row["value"] for row in (await self._call("GET", "user-limits")).json()}
        users = (await self._call("GET", "users?columns=name")).json()
        lacking = (user["name"] for user in users if not _LIMITS.keys() <= set(given.get(user["name"], ())))
        return set(filter(None, map(names.account_of, lacking)))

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

    async def delete_user(self, account: str) -> None:
        """This also closes the user's connections."""
        await self._call("DELETE", f"users/{names.broker_user(account)}")

    async def close(self) -> None:
        await self._client.aclose()

    async def _call(self, method: str, path: str, body: Any = None) -> httpx.Response:
        where = f"RabbitMQ's management API at {self._url.rpartition('@')[2]}"
        try:
            response = await self._client.request(method, f"{self._url}/api/{path}", json=body)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = str(error) or "it does not answer"
            raise BusError(f"cannot reach {where}: {cause}; check SEABATTLE_MANAGEMENT_URL") from None
        if response.status_code in (401, 403):
            raise RefusedError(f"{where} refused {self._broker.username}, who must be an administrator")
        if not response.is_success and (method, response.status_code) != ("DELETE", 404):
            raise BusError(f"{where} answered {response.status_code} to {method} {path}")
        return response
