"""The lobby's own queue. What bots send there is sifted, and then relayed to every partition.

A client that is broken floods the lobby first, so no move must wait behind what is sent there.
"""

import asyncio
import time
from collections import defaultdict

from seabattle_bus.link import Delivery, Link, Message, sender_of
from seabattle_protocol import limits, names
from seabattle_protocol.lines import pack, split_lines
from seabattle_protocol.waste import waste_of
from seabattle_store.database import Database

from .arrivals import greeter_of, record_arrivals
from .floods import FloodGuard, FloodLimiter
from .takeovers import Takeovers

# A bot that keeps talking has its lines gathered for so long, since each message goes to every partition.
_GATHER_SECONDS = 0.1


class Lobby:
    def __init__(
        self, database: Database, link: Link, guard: FloodGuard, takeovers: Takeovers | None
    ) -> None:
        self._takeovers = takeovers
        self._database = database
        self._link = link
        self._guard = guard
        self._floods = FloodLimiter(guard)
        self._heard_at: dict[str, float] = {}

    async def serve(self) -> None:
        """Every referee does, and the broker delivers to one of them."""
        await self._link.declare_lobby()
        await self._link.consume(names.LOBBY_QUEUE)
        while True:
            deliveries = await self._link.take()
            messages = self._sifted(deliveries)
            await record_arrivals(self._database, self._link, deliveries)
            if self._takeovers:
                self._takeovers.note_hellos(filter(None, map(greeter_of, deliveries)))
            if messages:
                await self._link.publish(messages)
            if deliveries:
                await self._link.ack(deliveries[-1])
            if self._has_repeats({message.reply_to or "" for message in messages}):
                await asyncio.sleep(_GATHER_SECONDS)

    def _sifted(self, deliveries: list[Delivery]) -> list[Message]:
        """Each account's lines once each, in as few messages as may be. `reply_to` names the account."""
        lines: defaultdict[str, dict[bytes, None]] = defaultdict(dict)
        bodies = []
        for delivery in deliveries:
            account = sender_of(delivery)
            if account is None:
                if delivery.sender != names.GATEWAY_USER:
                    self._guard.count_without_sender(delivery)
            elif not self._guard.is_blocked(account):
                given = split_lines(delivery.body)
                if len(delivery.body) >= limits.MESSAGE_BYTES or len(given) > limits.MESSAGE_LINES:
                    bodies.append((account, delivery.body))  # A partition says what is wrong with it.
                    given = []
                # Only a partition knows how many games a bot may rightly ask for, so it judges a new sync.
                is_new_sync = len(given) == 1 and b'"sync"' in given[0] and given[0] not in lines[account]
                self._floods.count(
                    account, 1 + len(given[0]) // 1024 if is_new_sync else waste_of(delivery.body, len(given))
                )
                for line in given:
                    line = line.replace(b"\n", b" ")
                    lines[account].pop(line, None)  # Of two hellos, the later one holds.
                    lines[account][line] = None
        bodies += [(account, body) for account in lines for body in pack(list(lines[account]))]
        return [
            Message(names.EXCHANGE, names.RELAYED, body, account)
            for account, body in bodies
            if not self._guard.is_blocked(account)
        ]

    def _has_repeats(self, accounts: set[str]) -> bool:
        now = time.monotonic()
        recent = {account: at for account, at in self._heard_at.items() if now - at < 2 * _GATHER_SECONDS}
        self._heard_at = recent | dict.fromkeys(accounts, now)
        return not accounts.isdisjoint(recent)
