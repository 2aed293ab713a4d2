"""The third wiring: a running arena, by its web address."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from seabattle_bus.address import ArenaAddress
from seabattle_bus.websocket import WebSocketBus
from seabattle_organiser.api_client import ApiClient
from seabattle_organiser.remote import RemoteArena, RemoteHosting
from seabattle_worker.broker_users import WithoutUsers
from seabattle_worker.host import Host

from .settings import Settings
from .views.output import warn


class _Arena(RemoteArena):
    def __init__(self, settings: Settings, api: ApiClient) -> None:
        super().__init__(api)
        self._settings = settings

    def warn(self, text: str) -> None:
        warn(text)

    @property
    def home(self) -> Path:
        return self._settings.folder

    @property
    def host(self) -> Host:
        def bus_of(account: str, holder: str) -> WebSocketBus:
            return WebSocketBus(self.api.address, {"account": account, "holder": holder})

        return Host(RemoteHosting(self.api), WithoutUsers(bus_of), warn)


@asynccontextmanager
async def open_remote(settings: Settings, address: ArenaAddress) -> AsyncIterator[RemoteArena]:
    api = ApiClient(address)
    try:
        yield _Arena(settings, api)
    finally:
        await api.close()
