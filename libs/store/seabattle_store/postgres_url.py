"""A database's URL as libpq reads it, and so as managed hosts give it. asyncpg knows only some of that."""

import socket
import ssl
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

from seabattle_errors import InputError
from seabattle_protocol.urls import ServerUrl, UrlError

from .database import StoreError

OUR_NAME = "seabattle"
FORM = "a database's URL looks like postgresql://USER:PASSWORD@HOST:PORT/NAME"
# A vanished server is then given up in about 5 s, and not after the kernel's quarter of an hour.
_SOCKET_DEFAULTS = {
    "keepalives": 1,
    "keepalives_idle": 2,
    "keepalives_interval": 1,
    "keepalives_count": 3,
    "tcp_user_timeout": 5000,
}
_SOCKET_OPTIONS = {
    "keepalives_idle": ("TCP_KEEPIDLE", "TCP_KEEPALIVE"),
    "keepalives_interval": ("TCP_KEEPINTVL",),
    "keepalives_count": ("TCP_KEEPCNT",),
    "tcp_user_timeout": ("TCP_USER_TIMEOUT",),
}
# They choose between things of which we have only one. We always need the primary.
_WITHOUT_EFFECT = (
    "fallback_application_name",
    "load_balance_hosts",
    "sslcompression",
    "sslsni",
    "target_session_attrs",
)
_CONNECT_SECONDS = 5


class Host(NamedTuple):
    url: str  # With only what asyncpg knows, or passes on as a setting.
    address: str


class DatabaseUrl:
    def __init__(self, url: str) -> None:
        try:
            read = ServerUrl.read(url)
        except UrlError as error:
            raise StoreError(f"{error}; {FORM}") from None
        if read.scheme.partition("+")[0] not in ("postgresql", "postgres"):
            raise StoreError(FORM)
        path, _, query = read.tail.partition("?")
        pairs = (pair.partition("=") for pair in query.split("&") if pair)
        given = {unquote(name): unquote(value) for name, _, value in pairs}
        self.application_name = given.pop("application_name", "") or OUR_NAME
        self.connect_seconds = _number(given, "connect_timeout", _CONNECT_SECONDS) or None
        self._socket = {name: _number(given, name, usual) for name, usual in _SOCKET_DEFAULTS.items()}
        self.arguments = _tls_arguments(given)
        for name in _WITHOUT_EFFECT:
            given.pop(name, None)
        kept = "&".join(f"{quote(name)}={quote(value)}" for name, value in given.items())
        self.hosts = [
            Host(one + f"?{kept}" * bool(kept), _address(one, given))
            for one in read._replace(scheme="postgresql", tail=path).each_host()
        ]

    def set_up(self, connection: socket.socket) -> None:
        """Set a socket's keepalives. Nought leaves an option as the system has it."""
        if connection.family not in (socket.AF_INET, socket.AF_INET6):
            return
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, bool(self._socket["keepalives"]))
        for name, spellings in _SOCKET_OPTIONS.items():
            known = [getattr(socket, spelling) for spelling in spellings if hasattr(socket, spelling)]
            if known and self._socket[name]:
                connection.setsockopt(socket.IPPROTO_TCP, known[0], self._socket[name])


def _number(given: dict[str, str], name: str, usual: int) -> int:
    try:
        return min(max(int(given.pop(name, usual)), 0), 2**31 - 1)
    except ValueError:
        raise InputError(f"{name} in the database's URL must be a whole number") from None


def _tls_arguments(given: dict[str, str]) -> dict[str, Any]:
    """Turn libpq's options for TLS into asyncpg's.

    asyncpg cannot bind a login to its channel. Checking the certificate stops the same attack.
    """
    if given.pop("gssencmode", "") == "require":
        raise InputError("gssencmode=require is not supported; use sslmode=verify-full")
    if given.pop("channel_binding", "") == "require":
        given["sslmode"] = "verify-full"
        given.setdefault("sslrootcert", "system")
    if given.get("sslrootcert") != "system":
        _check_files(given)
        return {}
    del given["sslrootcert"]
    _check_files(given)
    context = ssl.create_default_context()
    if "sslcert" in given:
        context.load_cert_chain(given["sslcert"], given.get("sslkey"), given.get("sslpassword"))
    return {"ssl": context}


def _check_files(given: dict[str, str]) -> None:
    for name in given.keys() & {"sslrootcert", "sslcert", "sslkey", "sslcrl"}:
        try:
            given[name] = str(path := Path(given[name]).expanduser())
            path.read_bytes()
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(
                f"cannot read {given[name]}, the {name} of the database's URL: {cause}"
            ) from None


def _address(url: str, given: dict[str, str]) -> str:
    try:
        parts = urlsplit(url)
        return f"{parts.hostname or given.get('host', 'localhost')}:{parts.port or given.get('port', 5432)}"
    except ValueError:
        raise StoreError(FORM) from None
