"""Before a host takes waiting games up again, their remote bots must have room for them.

While the host was gone those games took none of the bots' capacity, which others may now fill.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import Connection

from seabattle_accounts import hellos, kinds
from seabattle_protocol import names
from seabattle_store import log
from seabattle_store.database import Database, StoreError

# By then the director has seen our lease, and counts our games again.
_NOTICE_SECONDS = 1
_POLL_SECONDS = 0.2


async def await_room(database: Database, tournament: str, warn: Callable[[str], None]) -> None:
    looks, warned = 0, False
    while True:
        with suppress(StoreError):
            busy = await database.read(_busy_rivals, tournament)
            if busy is None or (not busy and looks * _POLL_SECONDS >= _NOTICE_SECONDS):
                return
            if busy and not warned:
                warn(f"waiting for @{', @'.join(busy[:5])} to finish games in other tournaments")
                warned = True
        looks += 1
        await asyncio.sleep(_POLL_SECONDS)


def _busy_rivals(connection: Connection, tournament: str) -> list[str] | None:
    """None if no game of ours has a remote bot."""
    games = [(row.id, {row.account0 or "", row.account1 or ""}) for row in log.open_games(connection)]
    hosted = kinds.hosted(connection, {account for _, accounts in games for account in accounts})
    said, at_work = hellos.latest(connection), kinds.with_live_hosts(connection)
    ours, others = Counter[str](), Counter[str]()
    for game, accounts in games:
        if names.tournament_of(game) == tournament:
            ours.update(accounts - hosted if accounts & hosted else ())
        elif all(account in at_work and account in said for account in accounts & hosted):
            others.update(accounts)
    if not ours:
        return None
    return [
        bot for bot in ours if others[bot] and bot in said and ours[bot] + others[bot] > said[bot].capacity
    ]
