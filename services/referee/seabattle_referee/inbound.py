"""Opens deliveries: who sent each, what each line says it is, and which games they name."""

from typing import NamedTuple

import msgspec

from seabattle_bus.clock import AttentiveClock
from seabattle_bus.link import Delivery
from seabattle_protocol import limits, names
from seabattle_protocol.lines import LineError, read_line, split_lines
from seabattle_protocol.messages import Header
from seabattle_store.log import Stream

from . import metrics
from .games import GameCache
from .rate_limits import FloodLimiter
from .run_accounts import RunAccounts

_header = msgspec.json.Decoder(Header)


class Inbound(NamedTuple):
    delivery: Delivery
    account: str | None  # None for the services' own.
    lines: list[tuple[bytes, Header]]
    faults: list[LineError]


class Reader:
    def __init__(
        self,
        clock: AttentiveClock,
        games: GameCache,
        runs: RunAccounts,
        floods: FloodLimiter,
        services_user: str,
    ) -> None:
        self._clock = clock
        self._games = games
        self._runs = runs
        self._floods = floods
        self._services_user = services_user

    async def read(self, deliveries: list[Delivery]) -> tuple[list[Inbound], dict[str, Stream]]:
        """Loads all that the handler will need. Also gives the games that are named, but are not ours."""
        metrics.MESSAGES.inc(len(deliveries))
        with self._clock.busy():
            messages = self._parse(deliveries)
            unknown = self._unknown_games(messages)
        await self._runs.load_missing({inbound.account for inbound in messages if inbound.account})
        return messages, await self._games.load_missing(unknown) if unknown else {}

    def _parse(self, deliveries: list[Delivery]) -> list[Inbound]:
        messages = []
        for delivery in deliveries:
            account = names.account_of(delivery.sender or "")
            if delivery.sender == self._services_user:
                messages.append(parse_delivery(delivery, None))
            elif account and not self._floods.is_blocked(account):
                messages.append(parse_delivery(delivery, account))
        return messages

    def _unknown_games(self, messages: list[Inbound]) -> set[str]:
        named = {
            header.game for inbound in messages for _, header in inbound.lines if type(header.game) is str
        }
        return {
            game for game in named - self._games.open.keys() if is_game_id(game) and not self._games.get(game)
        }


def parse_delivery(delivery: Delivery, account: str | None) -> Inbound:
    inbound = Inbound(delivery, account, [], [])
    if len(delivery.body) > limits.MESSAGE_BYTES:
        message = (
            f"a message may have {limits.MESSAGE_BYTES:,} bytes, and this one has {len(delivery.body):,}"
        )
        inbound.faults.append(LineError("too_large", message))
        return inbound
    lines = split_lines(delivery.body)
    if len(lines) > limits.MESSAGE_LINES:
        inbound.faults.append(LineError("too_large", f"a message may have {limits.MESSAGE_LINES:,} lines"))
        return inbound
    for line in lines:
        try:
            inbound.lines.append((line, read_line(line, _header)))
        except LineError as fault:
            inbound.faults.append(fault.with_traceback(None))
    return inbound


def is_game_id(value: object) -> bool:
    return isinstance(value, str) and names.STREAM_ID.fullmatch(value) is not None
