"""Where a service listens: its socket, its certificate, and the URLs that lead to it."""

import socket
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from seabattle_bus.address import ArenaAddress
from seabattle_errors import InputError
from seabattle_service.certificates import Certificate
from seabattle_service.server import listen
from seabattle_stack.network import nearest_host, reachable_host

from .certificate import certificate_in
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
    certificate, usual = certificate_in(settings), 0
    if certificate and settings.api_url and not ArenaAddress(settings.api_url).secure:
        raise InputError("with a certificate, SEABATTLE_API_URL must begin with https://")
    if has_page:
        with suppress(ValueError):
            usual = urlsplit(settings.api_url or "").port or USUAL_PORT
        if certificate and settings.api_url and port is None:  # On any other, every link would be wrong.
            port = urlsplit(settings.api_url).port or _HTTPS_PORT
    return Endpoint(listen(host, port, usual), certificate)
