"""An arena as a use case sees it: either its database, or only its web address."""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

from seabattle_errors import ForbiddenError
from seabattle_protocol.names import ORGANISER
from seabattle_store.partitions import DIRECTOR_PARTITION, SERVED_PARTITION, partner_of

if TYPE_CHECKING:  # Slow to import, and a command needs either the database's code or the client's.
    from seabattle_accounts.registry import Registry
    from seabattle_accounts.staff import Staff
    from seabattle_accounts.users import ChangeUser
    from seabattle_bus.link import Bus
    from seabattle_client.api import ApiClient
    from seabattle_competition.contest.events import Actor
    from seabattle_protocol.messages import Hello
    from seabattle_runner.sandbox.limits import Policy, Sandbox
    from seabattle_sdk.brains import Brain
    from seabattle_service.certificates import Certificate
    from seabattle_store.database import Database

    from .doctor.findings import Finding


class Host(Protocol):
    """Plays a tournament's own bots."""

    def running(
        self, tournament: str, bots: Mapping[str, tuple[Brain, Callable[[], Hello]]]
    ) -> AbstractAsyncContextManager[Callable[[], bool]]:
        """Play them, and give a function that says whether each has heard the end of its games."""


class Arena(ABC):
    """What every arena has. The command wires up the rest, as a `LocalArena` or a `RemoteArena`."""

    embedded = False  # Its services run inside this process, for as long as a command needs them.

    @property
    @abstractmethod
    def is_organisers(self) -> bool:
        """Whether it is the organiser who asks, and so may reach every contest."""

    @property
    @abstractmethod
    def home(self) -> Path:
        """The folder in which this machine keeps runs and bots' logs."""

    @property
    @abstractmethod
    def sandbox(self) -> Sandbox:
        """The sandbox for bots that this process runs in one."""

    @property
    @abstractmethod
    def host(self) -> Host: ...

    @property
    @abstractmethod
    def web_address(self) -> str:
        """The address of its page."""

    @abstractmethod
    def bot_url(self, name: str, password: str) -> str: ...

    @abstractmethod
    def warn(self, text: str) -> None:
        """Tell whoever waits for the use case something that does not stop it."""

    @abstractmethod
    def with_services(self, adopting: int | None = None) -> AbstractAsyncContextManager[int]:
        """Have a referee and a director at work, and give the director's partition."""


class RemoteArena(Arena):
    """An arena that is known by its web address. Each use case is a request to it."""

    def __init__(self, api: ApiClient) -> None:
        self.api = api

    @property
    def is_organisers(self) -> bool:
        return self.api.address.name.strip().lower() == ORGANISER

    @property
    def web_address(self) -> str:
        return self.api.address.public.base

    def bot_url(self, name: str, password: str) -> str:
        return self.api.address.public.url("http", f"{name}:{password}")


class Caller(NamedTuple):
    """Who has sent a request. `secret` is the same only if that very request is sent again."""

    is_organiser: bool = False
    secret: str | None = None
    account: str | None = None  # The one that an author acts as,
    person: str | None = None  # and her own, which differs while she is in a team.
    staff: Staff | None = None

    @property
    def actor(self) -> Actor:
        return self.staff.number if self.staff else "organiser" if self.is_organiser else "author"


def not_her_contest(staff: Staff, what: str) -> ForbiddenError:
    error = ForbiddenError(f"you are of the staff of {staff.contest} alone, so {what} is not yours to act on")
    return error.coded("not_your_contest", contest=staff.contest)


class LocalArena(Arena):
    """An arena whose database is within reach. Each use case runs in this process."""

    caller: Caller | None = None  # None in a command of the organiser's own.

    def __init__(self, database: Database) -> None:
        from seabattle_readmodel.analysis.analyst import Analyst
        from seabattle_readmodel.projections import FOR_LISTS
        from seabattle_readmodel.projector import Projector
        from seabattle_readmodel.ratings import Ratings

        from .doctor.waiting import Shared

        self.database = database
        self.ratings = Ratings(database)
        self.analyst = Analyst(database)
        self.checkups: Shared[list[Finding]] = Shared()
        self._projector, self._lists_projector = Projector(database), Projector(database, FOR_LISTS)
        self._projecting = asyncio.Lock()

    @abstractmethod
    def bus(self) -> Bus:
        """Give the broker, as this process's own user."""

    @property
    @abstractmethod
    def change_user(self) -> ChangeUser: ...

    @property
    @abstractmethod
    def policy(self) -> Policy: ...

    @property
    def disk_bytes(self) -> int | None:
        """The room that the database may take, if that has been set."""
        return None

    @property
    def broker_urls(self) -> tuple[str, str | None] | None:
        """RabbitMQ's and its management API's, as the settings have them. None for an embedded arena."""
        return None

    def read_certificate(self) -> Certificate | None:
        """Read the files that the settings name for HTTPS, if any. Raise if they will not do."""
        return None

    async def check_key(self) -> None:
        """Raise if the arena has a key, and this process lacks it."""

    def called_by(self, caller: Caller) -> Self:
        called = copy(self)
        called.caller = caller
        return called

    @property
    def is_organisers(self) -> bool:
        return self.caller is None or self.caller.is_organiser

    @property
    def actor(self) -> Actor:
        """Who a contest's history says has done what is asked."""
        return self.caller.actor if self.caller else "organiser"

    @property
    def staff(self) -> Staff | None:
        return self.caller.staff if self.caller else None

    def check_contest(self, contest: str | None, what: str) -> None:
        """Hold the staff to their contest, for what a request's body names. The gateway sees to the rest."""
        if self.staff and contest != self.staff.contest:
            raise not_her_contest(self.staff, what)

    @property
    def secret(self) -> str | None:
        """What new ids and passwords follow from, so that a repeated request finds its own work."""
        return self.caller.secret if self.caller else None

    @property
    def registry(self) -> Registry:
        from seabattle_accounts.registry import Registry

        return Registry(self.database, self.change_user, self.secret)

    @property
    def partition(self) -> int:
        """The partition of the director that stays running, beside the gateway."""
        return partner_of(SERVED_PARTITION) if self.embedded else DIRECTOR_PARTITION

    async def catch_up(self, *, ratings: bool = True) -> None:
        """Bring the lists up to date, though no query service may be running. Ratings take longer."""
        async with self._projecting:
            await (self._projector if ratings else self._lists_projector).catch_up()
