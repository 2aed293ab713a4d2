"""The third wiring: a running arena, by its web address."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from seabattle_arena.remote import RemoteArena, RemoteHosting
from seabattle_bus.address import ArenaAddress
from seabattle_bus.websocket import WebSocketBus
from seabattle_client.api import ApiClient
from seabattle_runner.sandbox.limits import Sandbox
from seabattle_worker.broker_users import WithoutUsers
from seabattle_worker.host import Host

from .sandboxes import sandbox_in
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
    def sandbox(self) -> Sandbox:
        return sandbox_in(self._settings)

    @property
    def host(self) -> Host:
        def bus_of(account: str, holder: str) -> WebSocketBus:
            return WebSocketBus(self.api.address, {"account": account, "holder": holder})

        return Host(RemoteHosting(self.api), WithoutUsers(bus_of), warn)


@asynccontextmanager
async def open_remote(settings: Settings, address: ArenaAddress) -> AsyncIterator[RemoteArena]:
    async with aclosing(ApiClient(address)) as api:
        yield _Arena(settings, api)
