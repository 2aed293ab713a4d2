"""The wiring of a running arena's address. It loads little more than a request needs."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from seabattle_arena.arena import Arena, RemoteArena
from seabattle_bus.address import ArenaAddress

from .output import warn
from .settings import Settings
from .startup import without

if TYPE_CHECKING:
    from seabattle_client.api import ApiClient
    from seabattle_runner.sandbox.limits import Sandbox
    from seabattle_worker.host import Host


class OnThisMachine(Arena):
    settings: Settings

    def warn(self, text: str) -> None:
        warn(text)

    @property
    def home(self) -> Path:
        return self.settings.folder

    @property
    def sandbox(self) -> "Sandbox":
        from .sandboxes import sandbox_in

        return sandbox_in(self.settings)


class _WiredRemote(OnThisMachine, RemoteArena):
    def __init__(self, settings: Settings, api: "ApiClient") -> None:
        super().__init__(api)
        self.settings = settings

    @property
    def host(self) -> "Host":
        from seabattle_worker.host import Host
        from seabattle_worker.ways_in import through_gateway

        return Host(self, lambda holder, _: through_gateway(self.api.address, holder))

    @asynccontextmanager
    async def with_services(self, adopting: int | None = None) -> AsyncIterator[int]:
        from seabattle_tournaments.requests import await_director

        yield await await_director(self, adopting)


@asynccontextmanager
async def open_remote(settings: Settings, address: ArenaAddress) -> AsyncIterator[RemoteArena]:
    with without("trio"):
        from seabattle_client.api import ApiClient

        api = ApiClient(address)
    async with aclosing(api):
        yield _WiredRemote(settings, api)
