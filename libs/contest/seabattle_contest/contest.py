"""What the organiser does with a contest, from the database or through a gateway."""

from collections.abc import AsyncIterator, Callable
from datetime import UTC
from typing import TYPE_CHECKING, Any, Protocol

from seabattle_errors import NotFoundError
from seabattle_protocol import names
from seabattle_readmodel.histories import find_tournament
from seabattle_store.database import Database
from seabattle_store.tournaments import pages_in

from . import deadlines, results, sign_up
from .class_code import class_code
from .class_list import ClassList, class_list, counted
from .deadlines import Desk
from .gradebook import gradebook

if TYPE_CHECKING:  # It is slow to import, and an embedded arena never needs it.
    from seabattle_client.api import ApiClient


class Contest(Protocol):
    """Times are Unix milliseconds."""

    async def class_list(self, ladder: str | None = None, tournament: str | None = None) -> ClassList:
        """With each student's results on that ladder and in that tournament."""

    async def set_open(self, is_open: bool) -> Desk: ...

    async def set_deadline(self, at: int | None, zone: str | None = None) -> Desk: ...

    async def extend(self, bot: str, until: int | None) -> Desk: ...

    async def renew_link(self, places: int) -> sign_up.Link: ...

    async def revoke_link(self) -> None: ...

    def code(self) -> AsyncIterator[bytes]:
        """A zip of the hand-ins that count."""

    async def ladder_order(self, ladder: str) -> list[str]: ...


class DirectContest:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def class_list(self, ladder: str | None = None, tournament: str | None = None) -> ClassList:
        rated = await self._database.read(results.ladder_results, _known(ladder)) if ladder else {}
        stream = await find_tournament(pages_in(self._database), tournament) if tournament else None
        placed = results.placings(stream.tournament) if stream else {}
        listed = await self._database.read(class_list)
        for student in listed.students:
            student.ladder, student.tournament = rated.get(student.name), placed.get(student.name)
        return listed

    async def set_open(self, is_open: bool) -> Desk:
        return await self._change(deadlines.set_open, is_open)

    async def set_deadline(self, at: int | None, zone: str | None = None) -> Desk:
        return await self._change(deadlines.set_deadline, at, zone)

    async def extend(self, bot: str, until: int | None) -> Desk:
        return await self._change(deadlines.extend, bot, until)

    async def _change(self, change: Callable[..., Desk], *arguments: Any) -> Desk:
        changed = await self._database.write(change, *arguments)
        changed.gone = sorted(bot for bot, one in (await self._database.read(counted)).items() if one.pruned)
        return changed

    async def renew_link(self, places: int, secret: str | None = None) -> sign_up.Link:
        return await self._database.write(sign_up.renew, places, secret)

    async def revoke_link(self) -> None:
        await self._database.write(sign_up.revoke)

    async def code(self) -> AsyncIterator[bytes]:
        listed = await self.class_list()
        async for part in class_code(self._database, listed, gradebook(listed.students, UTC)):
            yield part

    async def ladder_order(self, ladder: str) -> list[str]:
        return await self._database.read(results.ladder_order, _known(ladder))


class RemoteContest:
    def __init__(self, api: "ApiClient") -> None:
        self._api = api

    async def class_list(self, ladder: str | None = None, tournament: str | None = None) -> ClassList:
        wanted = {"ladder": ladder and _known(ladder), "tournament": _sendable(tournament)}
        return await self._api.call("GET", "contest", "students", gives=ClassList, body=None, **wanted)

    async def set_open(self, is_open: bool) -> Desk:
        return await self._api.call("POST", "contest", "open" if is_open else "close", gives=Desk)

    async def set_deadline(self, at: int | None, zone: str | None = None) -> Desk:
        return await self._api.call("PUT", "contest", "deadline", gives=Desk, body={"at": at, "zone": zone})

    async def extend(self, bot: str, until: int | None) -> Desk:
        names.check_name(bot)
        path = ("contest", "students", bot, "deadline")
        return await self._api.call("PUT", *path, gives=Desk, body={"at": until})

    async def renew_link(self, places: int) -> sign_up.Link:
        return await self._api.ask("PUT", "contest", "sign-up", gives=sign_up.Link, body={"places": places})

    async def revoke_link(self) -> None:
        async with self._api.opened("DELETE", "contest", "sign-up"):
            pass

    async def code(self) -> AsyncIterator[bytes]:
        async with self._api.opened("GET", "contest", "code") as response:
            async for part in response.aiter_bytes():
                yield part

    async def ladder_order(self, ladder: str) -> list[str]:
        return await self._api.call("GET", "seeding", _known(ladder), gives=list[str])


def _known(ladder: str) -> str:
    if not names.STREAM_ID.fullmatch(ladder):
        raise NotFoundError.named("ladder", ladder, see="seabattle ladder list")
    return ladder


def _sendable(text: str | None) -> str | None:
    return text and text.encode(errors="replace").decode()
