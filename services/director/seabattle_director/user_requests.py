"""Makes and deletes brokers' users for a gateway, which is no administrator."""

import asyncio

import structlog

from seabattle_accounts.users import ChangeUser, read_change
from seabattle_errors import SeabattleError, codes_of
from seabattle_protocol.requests import Outcome
from seabattle_store import requests
from seabattle_store.database import Database
from seabattle_store.partitions import USER_REQUESTS

_BUSY_SECONDS = 0.025
_IDLE_SECONDS = 0.5
_log = structlog.get_logger()


async def serve_user_requests(database: Database, change_user: ChangeUser) -> None:
    """Beside the director's loop, so that a slow management API holds no tournament up."""
    rest = _IDLE_SECONDS
    while True:
        for request in await database.read(requests.waiting, USER_REQUESTS):
            outcome, rest = Outcome(), _BUSY_SECONDS  # More may follow, as from a roster.
            try:
                await change_user(read_change(request.body))
            except SeabattleError as error:
                _log.error("user_not_changed", cause=str(error))
                outcome = Outcome(str(error), codes_of(error).http_status)
            await database.write(requests.settle, {request.id: outcome})
        await asyncio.sleep(rest)
        rest = min(2 * rest, _IDLE_SECONDS)
