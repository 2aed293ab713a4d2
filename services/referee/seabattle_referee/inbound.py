"""Opens deliveries: who sent each, what each line says it is, and which games they name."""

from collections import Counter, defaultdict
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import msgspec

from seabattle_bus.clock import AttentiveClock
from seabattle_bus.link import Delivery, sender_of
from seabattle_protocol import limits, names
from seabattle_protocol.lines import LineError, read_line, split_lines
from seabattle_protocol.messages import Header
from seabattle_store.log import Stream

from . import metrics
from .floods import FloodLimiter, HistoryBudget
from .games import GameCache

_OLD_GAMES_A_BATCH = 4
_OLD_GAMES_WAITING = 10_000


class _Seated(msgspec.Struct):
    accounts: tuple[str, ...] = ()


_header = msgspec.json.Decoder(Header)
_seated = msgspec.json.Decoder(_Seated)


class Inbound(NamedTuple):
    delivery: Delivery
    account: str | None  # None for the services' own, and a gateway's.
    lines: list[tuple[bytes, Header]]
    faults: list[LineError]
    is_repeat: bool  # We have had it before, so it does not count against its sender.
    is_paid: bool = False  # Its game was loaded for it, at the cost of its sender's budget.


class Reader:
    def __init__(
        self,
        clock: AttentiveClock,
        games: GameCache,
        floods: FloodLimiter,
        old_games: HistoryBudget,
        services_user: str,
    ) -> None:
        self._clock = clock
        self._games = games
        self._floods = floods
        self._old_games = old_games
        self._services_user = services_user
        # By account and game: a line about a finished game that is no longer in memory.
        self.put_off: defaultdict[str, dict[Stream, Inbound]] = defaultdict(dict)

    async def read(self, deliveries: list[Delivery]) -> tuple[list[Inbound], dict[str, Stream]]:
        """Open deliveries, and load all that the handler will need.

        Also give the games that are named but not held.
        """
        metrics.MESSAGES.inc(len(deliveries))
        sent = self._with_senders(deliveries)
        await self._games.kinds.load_missing({account for _, account in sent if account})
        with self._clock.busy():
            messages = self._parse(sent)
            unknown = self._unknown_games(messages)
        found = await self._games.find(unknown) if unknown else {}
        if unknown:
            await self._games.kinds.load_missing(_seated_by(messages))
            await self._games.load(self._needed_now(messages, found))
        if self.put_off:
            messages += await self._take_up()
        return messages, found

    def _with_senders(self, deliveries: list[Delivery]) -> list[tuple[Delivery, str | None]]:
        sent: list[tuple[Delivery, str | None]] = []
        for delivery in deliveries:
            if delivery.sender != self._services_user:
                if (account := sender_of(delivery)) or delivery.sender == names.GATEWAY_USER:
                    sent.append((delivery, account))
                else:
                    self._floods.guard.count_without_sender(delivery)
            elif delivery.key == names.RELAYED:
                sent.append((delivery._replace(key=names.LOBBY), delivery.reply_to))
            else:
                sent.append((delivery, None))
        return sent

    def _parse(self, sent: list[tuple[Delivery, str | None]]) -> list[Inbound]:
        messages, weights = [], Counter[str]()
        for delivery, account in sent:
            if account and self._floods.guard.is_blocked(account):
                continue
            inbound = Inbound(delivery, account, [], [], delivery.redelivered)
            lines = _lines_of(inbound)
            if account and not self._games.kinds.is_hosted(account):
                # A batch holds one move for each game, so this much is a flood, and need not be parsed.
                weights[account] += len(lines) + len(delivery.body) // 1024
                if weights[account] > self._floods.room_of(account) + self._games.count_of(account):
                    if not inbound.is_repeat:
                        self._floods.block(account)
                    continue
            _parse_into(inbound, lines)
            messages.append(inbound)
        return messages

    def _unknown_games(self, messages: list[Inbound]) -> set[str]:
        named = {
            header.game for inbound in messages for _, header in inbound.lines if type(header.game) is str
        }
        return {
            game for game in named - self._games.open.keys() if is_game_id(game) and not self._games.get(game)
        }

    def _needed_now(self, messages: list[Inbound], found: dict[str, Stream]) -> set[Stream]:
        """Choose the games to load now.

        No game is loaded for a bot that was not in it, and a finished one waits for its turn.
        """
        needed = set()
        for inbound in messages if found else ():
            account = inbound.account
            for line, header in inbound.lines:
                row = found.get(header.game) if type(header.game) is str else None
                if not (row and self._games.is_ours(row) and account in (None, row.account0, row.account1)):
                    continue
                if account is None or row.open or inbound.is_repeat or self._games.kinds.is_hosted(account):
                    needed.add(row)
                elif len(waiting := self.put_off[account]) < _OLD_GAMES_WAITING and (
                    row not in waiting or header.type == "sync"
                ):
                    alone = inbound.delivery._replace(body=b"")
                    waiting[row] = Inbound(alone, account, [(line, header)], [], is_repeat=True, is_paid=True)
        return needed

    async def _take_up(self) -> list[Inbound]:
        """Take up the lines that were put off, as far as their senders' budgets go."""
        due = [
            (account, row)
            for account, waiting in self.put_off.items()
            if self._old_games.allows(account)
            for row in islice(waiting, _OLD_GAMES_A_BATCH)
        ]
        await self._games.load({row for _, row in due if not self._games.get(row.id)})
        await self._games.kinds.load_missing({account for account, _ in due})
        messages = []
        for account, row in due:
            inbound = self.put_off[account].pop(row)
            if held := self._games.get(row.id):
                self._old_games.spend(account, held.stream.seq)
                messages.append(inbound)
            if not self.put_off[account]:
                del self.put_off[account]
        return messages


def _lines_of(inbound: Inbound) -> list[bytes]:
    body = inbound.delivery.body
    if len(body) > limits.MESSAGE_BYTES:
        problem = f"a message may have {limits.MESSAGE_BYTES:,} bytes, and this one has {len(body):,}"
    elif len(lines := split_lines(body)) > limits.MESSAGE_LINES:
        problem = f"a message may have {limits.MESSAGE_LINES:,} lines"
    else:
        return lines
    inbound.faults.append(LineError("too_large", problem))
    return []


def _parse_into(inbound: Inbound, lines: list[bytes]) -> None:
    # The order for a game holds its whole ruleset, which can be longer than a bot's line may be.
    longest = limits.LINE_BYTES if inbound.account else limits.MESSAGE_BYTES
    for line in lines:
        try:
            inbound.lines.append((line, read_line(line, _header, longest)))
        except LineError as fault:
            inbound.faults.append(fault.with_traceback(None))


def _seated_by(messages: list[Inbound]) -> set[str]:
    """Give the accounts of the games that the director orders."""
    accounts: set[str] = set()
    for inbound in messages:
        for line, _ in inbound.lines if inbound.account is None else ():
            with suppress(msgspec.ValidationError):
                accounts.update(_seated.decode(line).accounts)
    return accounts


def is_game_id(value: object) -> bool:
    return isinstance(value, str) and names.STREAM_ID.fullmatch(value) is not None
