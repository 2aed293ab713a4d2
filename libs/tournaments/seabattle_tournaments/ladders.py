"""Making, steering and reading ladders, in an arena's database or through its gateway."""

import time
from typing import Literal, Protocol, TypeAlias

from seabattle_accounts.registry import registered
from seabattle_arena.direct import DirectArena
from seabattle_arena.maintenance import await_services
from seabattle_client.api import ApiClient
from seabattle_competition.ladder.events import LadderClosed, LadderPaused, LadderResumed, OptedIn, OptedOut
from seabattle_competition.ladder.table import LadderReport
from seabattle_contest.deadlines import desk_of
from seabattle_errors import ConflictError, NotFoundError
from seabattle_protocol import names
from seabattle_protocol.ladder_stream import LadderRequest
from seabattle_protocol.messages import encode
from seabattle_readmodel.ladder_tables import LadderList, ladder_report, list_ladders
from seabattle_store import requests

from .ladder_form import LadderForm, ladder_of
from .requests import await_granted

Action: TypeAlias = Literal["pause", "resume", "close"]
_EVENTS: dict[Action, LadderRequest] = {
    "pause": LadderPaused(),
    "resume": LadderResumed(),
    "close": LadderClosed(),
}


class Ladders(Protocol):
    """A change is carried out by the time that it returns the ladder's table."""

    async def all(self) -> LadderList: ...

    async def report(self, name: str) -> LadderReport: ...

    async def create(self, form: LadderForm) -> LadderReport: ...

    async def apply(self, name: str, action: Action) -> LadderReport: ...

    async def set_playing(self, name: str, account: str, *, plays: bool) -> LadderReport: ...


class DirectLadders:
    def __init__(self, arena: DirectArena, partition: int) -> None:
        """`partition` is the director's."""
        self._arena = arena
        self._database = arena.database
        self._partition = partition

    async def all(self) -> LadderList:
        return await self._database.read(list_ladders)

    async def report(self, name: str) -> LadderReport:
        return await self._database.read(ladder_report, name)

    async def create(self, form: LadderForm) -> LadderReport:
        return await self._ask(form.name, ladder_of(form, int(time.time() * 1000)))

    async def apply(self, name: str, action: Action) -> LadderReport:
        await self.report(name)
        return await self._ask(name, _EVENTS[action])

    async def set_playing(
        self, name: str, account: str, *, plays: bool, by_author: bool = False
    ) -> LadderReport:
        report = await self.report(name)
        if account not in await self._database.read(registered):
            raise NotFoundError(f"no bot named {account[:50]!r} is registered", see="seabattle bot list")
        if plays == (account not in report.opted_out):
            return report
        if by_author and not plays and not (await self._database.read(desk_of, account)).open:
            raise ConflictError(
                f"hand-ins are closed, so only the organiser can now take {account} off {name}"
            )
        return await self._ask(name, OptedIn(account) if plays else OptedOut(account))

    async def _ask(self, name: str, request: LadderRequest) -> LadderReport:
        if not self._arena.embedded:  # Or it is in this very process.
            await await_services(self._database, "director")
        number = await self._database.write(requests.submit, self._partition, name, encode(request))
        self._database.announce()
        await await_granted(self._database, number)
        return await self.report(name)


class RemoteLadders:
    def __init__(self, api: ApiClient) -> None:
        """Its root is /api/arena."""
        self._api = api

    async def all(self) -> LadderList:
        return await self._api.call("GET", "ladders", gives=LadderList)

    async def report(self, name: str) -> LadderReport:
        return await self._api.call("GET", *_path(name), gives=LadderReport)

    async def create(self, form: LadderForm) -> LadderReport:
        return await self._api.call("POST", "ladders", gives=LadderReport, body=form)

    async def apply(self, name: str, action: Action) -> LadderReport:
        return await self._api.call("POST", *_path(name), action, gives=LadderReport)

    async def set_playing(self, name: str, account: str, *, plays: bool) -> LadderReport:
        names.check_name(account)
        return await self._api.call(
            "PUT" if plays else "DELETE", *_path(name), "bots", account, gives=LadderReport
        )


def _path(name: str) -> tuple[str, str]:
    if not names.BOT_NAME.fullmatch(name):
        raise NotFoundError.named("ladder", name, see="seabattle ladder list")
    return "ladders", name
