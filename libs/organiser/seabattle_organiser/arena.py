"""What the use cases need of an arena. Whoever calls them wires one up."""

from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from seabattle_bus.link import Bus
from seabattle_protocol.messages import Hello
from seabattle_sdk.brains import Brain
from seabattle_store.database import Database

if TYPE_CHECKING:
    from seabattle_accounts.management import Management


class Host(Protocol):
    """Plays a tournament's own bots."""

    def running(
        self, tournament: str, bots: Mapping[str, tuple[Brain, Callable[[], Hello]]]
    ) -> AbstractAsyncContextManager[Callable[[], bool]]:
        """Gives a function that says whether every bot has heard the end of its games."""

    async def delete_accounts(self, tournament: str) -> None:
        """Those of its own bots, if it is over."""


class Arena(Protocol):
    database: Database
    embedded: bool  # All inside this process, with no servers.

    @property
    def home(self) -> Path:
        """Where runs and bots' logs are kept."""

    @property
    def management(self) -> "Management": ...

    @property
    def host(self) -> Host: ...

    def warn(self, text: str) -> None:
        """Tell whoever is waiting for the use case something that does not stop it."""

    def bus(self) -> Bus:
        """As the services' own user."""

    def with_services(self, adopting: int | None = None) -> AbstractAsyncContextManager[int]:
        """With a referee and a director at work. Gives the director's partition."""
