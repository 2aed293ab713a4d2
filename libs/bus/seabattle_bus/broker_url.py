"""A broker's URL, which may name several nodes of one cluster."""

from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from seabattle_protocol.urls import ServerUrl, UrlError

from .link import RefusedError

FORM = "a broker's URL looks like amqp://USER:PASSWORD@HOST:PORT/%2F, or amqps://…"


class Node(NamedTuple):
    url: str
    host: str  # As a URL has it.
    address: str


def read_broker_url(url: str) -> ServerUrl:
    try:
        return ServerUrl.read(url)
    except UrlError as error:
        raise RefusedError(f"{error}; {FORM}") from None


def nodes_of(url: str) -> list[Node]:
    nodes = []
    for one in read_broker_url(url).each_host():
        try:
            parts = urlsplit(one)
            port = parts.port or (5671 if parts.scheme == "amqps" else 5672)
        except ValueError:
            raise RefusedError(FORM) from None
        if parts.scheme not in ("amqp", "amqps") or not parts.hostname or not parts.username:
            raise RefusedError(FORM)
        host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
        nodes.append(Node(one, host, f"{host}:{port}"))
    return nodes


def virtual_host(url: str) -> str:
    """Give the virtual host that a URL names.

    The AMQP specification reads a bare `/` as an empty name. Like pika, we take it for the default.
    """
    return unquote(urlsplit(nodes_of(url)[0].url).path[1:]) or "/"
