"""Where a service listens: its socket, its certificate, and the URLs that lead to it."""

import socket
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from seabattle_bus.address import ArenaAddress
from seabattle_errors import InputError
from seabattle_runner.sandbox.machine import this_machine
from seabattle_service.certificates import Certificate
from seabattle_service.server import listen
from seabattle_stack.network import nearest_host, reachable_host

from .settings import Settings
from .wiring import USUAL_PORT

_HTTPS_PORT = 443


class Endpoint(NamedTuple):
    listener: socket.socket
    certificate: Certificate | None = None

    @property
    def own_url(self) -> str:
        """For this machine's own commands, which need no TLS."""
        host, port = self.listener.getsockname()[:2]
        return f"http://{nearest_host(host)}:{port}"

    def public_url(self, settings: Settings) -> str:
        """For links and bots' URLs."""
        host, port = self.listener.getsockname()[:2]
        if settings.links_url:
            return settings.links_url
        if self.certificate:
            return f"https://{self.certificate.host_for(host)}:{port}".removesuffix(f":{_HTTPS_PORT}")
        return f"http://{reachable_host(host)}:{port}"


def open_endpoint(settings: Settings, host: str, port: int | None, *, has_page: bool) -> Endpoint:
    """Listen for visitors, with TLS if the settings name a certificate."""
    certificate, usual = _certificate_in(settings), 0
    if certificate and settings.api_url and not ArenaAddress(settings.api_url).secure:
        raise InputError("with a certificate, SEABATTLE_API_URL must begin with https://")
    if has_page:
        with suppress(ValueError):
            usual = urlsplit(settings.api_url or "").port or USUAL_PORT
        if certificate and settings.api_url and port is None:  # On any other, every link would be wrong.
            port = urlsplit(settings.api_url).port or _HTTPS_PORT
    return Endpoint(listen(host, port, usual), certificate)


def _certificate_in(settings: Settings) -> Certificate | None:
    cert, key = settings.tls_cert, settings.tls_key
    if key and not cert:
        raise InputError("a key needs its certificate: name that with --cert, or in SEABATTLE_TLS_CERT")
    return Certificate(cert.expanduser(), key and key.expanduser(), _check_unseen) if cert else None


def _check_unseen(key: Path) -> None:
    """It is refused, and not hidden, since another worker on this machine would not know to hide it."""
    for folder in this_machine().shown:
        if key.resolve().is_relative_to(folder):
            raise InputError(
                f"students' bots could read the key in {key}, since every sandbox sees {folder}. "
                "Move it elsewhere, such as to /etc/arena"
            )
