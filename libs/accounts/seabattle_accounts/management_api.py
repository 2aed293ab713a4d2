"""Calls to RabbitMQ's management API, on whichever node answers."""

import ssl
from typing import Any
from urllib.parse import parse_qs

import httpx

from seabattle_bus.broker_url import nodes_of, read_broker_url
from seabattle_bus.certificates import authority_advice
from seabattle_bus.link import BusError, RefusedError
from seabattle_errors import InputError
from seabattle_protocol.urls import ServerUrl, UrlError

_SETTING = "SEABATTLE_MANAGEMENT_URL"
_SECONDS = 20
_SECONDS_WITH_OTHERS = 5


class ManagementApi:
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
        """Each of our calls may be repeated, so one that fails is put to the next node."""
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
    """RabbitMQ gives a reason when it lacks a thing, but not when it lacks the route."""
    return response.is_redirect or (response.status_code in (404, 405) and '"reason"' not in response.text)


def _tls(own_query: str, brokers_query: str) -> ssl.SSLContext:
    """It trusts its own `?cafile=`. Without one, it trusts what this machine does, and the broker's."""
    own, brokers = (parse_qs(query).get("cafile", [None])[0] for query in (own_query, brokers_query))
    try:
        context = ssl.create_default_context(cafile=own)
        if brokers and not own:
            context.load_verify_locations(brokers)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read certificates from {own or brokers}: {error}") from None
    return context
