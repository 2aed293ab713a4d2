"""Lets a bot's new AMQP connection take its inbox from one that has vanished without closing.

The broker would wait for three missed heartbeats. Shorter ones are no cure, since they drop bots that think.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeAlias

import structlog

from seabattle_errors import UnavailableError
from seabattle_protocol import names
from seabattle_protocol.messages import REPLACED

# Closes an account's connection with a reason, if a newer one waits for its inbox. False if it has only one.
CloseReplaced: TypeAlias = Callable[[str, str], Awaitable[bool]]

_LOOK_SECONDS = 0.5
_LOOKS = 40  # A bot may rightly have two connections, of which only one consumes.
_log = structlog.get_logger()


class Takeovers:
    def __init__(self, close_replaced: CloseReplaced) -> None:
        self._close_replaced = close_replaced
        self._looks_left: dict[str, int] = {}
        self._greeted = asyncio.Event()

    def note_hellos(self, accounts: Iterable[str]) -> None:
        """Only registered bots: a host has its lease to say which connection is the right one."""
        for account in filter(names.BOT_NAME.fullmatch, accounts):
            self._looks_left[account] = _LOOKS
            self._greeted.set()

    async def run(self) -> None:
        while True:
            if not self._looks_left:
                self._greeted.clear()
                await self._greeted.wait()
            await asyncio.sleep(_LOOK_SECONDS)
            for account in list(self._looks_left):
                if (left := self._looks_left.pop(account) - 1) and await self._has_several(account):
                    self._looks_left.setdefault(account, left)

    async def _has_several(self, account: str) -> bool:
        try:
            return await self._close_replaced(account, REPLACED.message)
        except UnavailableError as error:
            _log.warning("connections_not_checked", bot=account, cause=str(error))
            return False
