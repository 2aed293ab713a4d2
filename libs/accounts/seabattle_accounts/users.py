"""Changes to registered bots' users on the broker. Whoever is no administrator asks the director for them."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

import msgspec

from seabattle_bus.link import Bus
from seabattle_errors import CommandError, InputError
from seabattle_protocol.messages import encode
from seabattle_protocol.names import check_name
from seabattle_service.tasks import poll
from seabattle_store import requests
from seabattle_store.database import Database
from seabattle_store.partitions import USER_REQUESTS

if TYPE_CHECKING:  # It is slow to import, and an embedded arena never needs it.
    from .management import Management

_ANSWER_SECONDS = 30
_POLL_SECONDS = 0.02


class _Change(msgspec.Struct, frozen=True, tag_field="type", forbid_unknown_fields=True):
    name: str


class PutUser(_Change, frozen=True, tag="put_user"):
    password_hash: str


class DeleteUser(_Change, frozen=True, tag="delete_user"):
    pass


class CutOffUser(_Change, frozen=True, tag="cut_off_user"):
    pass


Change: TypeAlias = PutUser | DeleteUser | CutOffUser
ChangeUser: TypeAlias = Callable[[Change], Awaitable[None]]
_decode = msgspec.json.Decoder[Change](Change).decode


def read_change(body: str) -> Change:
    try:
        change = _decode(body)
    except ValueError as error:
        raise InputError(f"the director cannot read this request: {str(error)[:200]}") from None
    check_name(change.name)
    return change


async def as_administrator(management: "Management", bus: Bus, change: Change) -> None:
    name = change.name
    if isinstance(change, CutOffUser):
        # Others feel every moment of a flood, so it is stopped without waiting for the permission.
        await asyncio.gather(management.disconnect(name), management.permit(name, write=False))
        # A busy channel of RabbitMQ 3 keeps its old permissions for up to a minute.
        await management.disconnect(name)
        return
    async with bus.connect() as link:
        await management.delete_user(name)  # This closes the connections that have the old password.
        if isinstance(change, DeleteUser):
            await link.delete_inbox(name)
            return
        await link.declare_inbox(name)
    await management.put_user(name, change.password_hash)
    await management.limit(name)


async def through_director(database: Database, change: Change) -> None:
    request = await database.write(requests.submit, USER_REQUESTS, "", encode(change))
    if not await poll(partial(requests.is_granted, database, request), _ANSWER_SECONDS, every=_POLL_SECONDS):
        raise CommandError("no director has answered, and one must make the account's user on the broker")


async def without_broker(change: Change) -> None:
    """An embedded arena's accounts have no users."""
