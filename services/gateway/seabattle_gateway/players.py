"""Everyone who is connected: who may come in, and who must leave."""

import asyncio
import collections
import math
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import structlog
from fastapi import WebSocket, WebSocketDisconnect
from prometheus_client import Counter, Gauge

from seabattle_accounts import kinds
from seabattle_accounts.registry import Standing, cut_off, standings
from seabattle_accounts.users import ChangeUser
from seabattle_bus.link import BotLink
from seabattle_errors import ForbiddenError, LoginError, SeabattleError, TooManyError
from seabattle_protocol import limits, names
from seabattle_protocol.messages import WASTEFUL, Error, flooding
from seabattle_service.responses import error_response
from seabattle_service.tasks import to_next_beat
from seabattle_store import leases
from seabattle_store.database import Database, StoreError
from seabattle_tournaments import challenges

from .access import Access
from .broker_link import BrokerLink
from .pacing import Pacing
from .session import FinalError, Session

_LOOK_SECONDS = 1
_SIGNED_OUT = Error("signed_out", "this account has been removed, or has a new password or another team")
_log = structlog.get_logger()

SOCKETS = Gauge("seabattle_gateway_sockets", "Open WebSockets")
FLOODS = Counter("seabattle_gateway_floods", "Times that a bot was cut off here for flooding")


class _Admitted(NamedTuple):
    account: str
    kind: str
    standing: Standing | None = None


class Players:
    def __init__(
        self, database: Database, broker: BrokerLink, access: Access, pacing: Pacing, change_user: ChangeUser
    ) -> None:
        self._database = database
        self._broker = broker
        self._access = access
        self._pacing = pacing
        self._change_user = change_user
        self._sockets = collections.Counter[str]()  # By kind.
        self._registered: dict[BotLink, _Admitted] = {}
        self._flooders: asyncio.Queue[Standing] = asyncio.Queue()
        SOCKETS.set_function(self._sockets.total)

    async def serve(self, socket: WebSocket) -> None:
        try:
            player = await self._admit(socket)
            (shared := self._broker.shared).link.check()
        except SeabattleError as refusal:
            await socket.send_denial_response(await error_response(socket, refusal))
            return
        most_unread = {kinds.GUEST: limits.GUEST_UNREAD_BYTES, kinds.RUN: math.inf}.get(player.kind)
        async with shared.connect(player.account, most_unread or limits.UNREAD_BYTES) as link:
            self._sockets[player.kind] += 1
            if player.standing:
                self._registered[link] = player
            try:
                with suppress(WebSocketDisconnect):
                    await socket.accept(headers=[(names.ACCOUNT_HEADER.encode(), player.account.encode())])
                    await Session(socket, link, partial(self._pace, player)).run()
            finally:
                self._sockets[player.kind] -= 1
                self._registered.pop(link, None)

    async def _admit(self, socket: WebSocket) -> _Admitted:
        if self._sockets.total() >= limits.SOCKETS:
            raise TooManyError(f"a gateway may have {limits.SOCKETS:,} connections")
        # The page may come with a proxy's password, which is none of ours.
        if (challenge := socket.query_params.get("challenge")) is not None:
            guest = self._access.require_cookie(socket)
            if self._sockets[kinds.GUEST] >= limits.GUEST_SOCKETS:
                raise TooManyError(f"a gateway may have {limits.GUEST_SOCKETS:,} guests' connections")
            player = _Admitted(await self._database.read(challenges.seat_of, challenge, guest), kinds.GUEST)
        elif (login := await self._access.login(socket)) is None:
            raise LoginError("give a registered bot's name and password")
        elif login.staff:
            raise ForbiddenError("the staff have no bot; use the URL from `bot add`")
        elif login.standing is None:
            asked = socket.query_params
            player = await self._hosted(
                asked.get("account", ""), asked.get("holder", ""), is_worker=login.is_worker
            )
        elif login.standing.cut_off:
            raise ForbiddenError(f"{login.name} is cut off for flooding, until the organiser's `bot reset`")
        else:
            player = _Admitted(login.name, kinds.REGISTERED, login.standing)
        self._pacing.count_connect(player.account)
        return player

    async def _hosted(self, account: str, holder: str, *, is_worker: bool) -> _Admitted:
        """Only for the host that has the lease, or one that woke from a freeze would oust its successor."""
        lease = (await self._database.read(kinds.leases_of, [account] if account.isprintable() else [])).get(
            account
        )
        if lease is None or (is_worker and not names.WORKER_NAME.fullmatch(holder)):
            raise ForbiddenError("the organiser's token is no bot's password; use the URL from `bot add`")
        if await self._database.read(leases.holder_of, lease) != holder:
            raise ForbiddenError("another process has taken over this bot")
        return _Admitted(account, kinds.RUN)

    def _pace(self, player: _Admitted, frame: bytes, lines: int, prompts: int, games: int) -> None:
        if player.kind == kinds.GUEST:
            self._pacing.count_guest_frame(player.account, frame, lines)
        elif player.standing and self._pacing.is_flood(player.account, frame, lines, prompts, games):
            self._flooders.put_nowait(player.standing)
            raise FinalError(flooding())

    async def cut_off_flooders(self) -> None:
        while True:
            person, account, *_ = await self._flooders.get()
            FLOODS.inc()
            _log.warning("bot_cut_off", bot=account, cause=WASTEFUL, remedy=f"seabattle bot reset {person}")
            try:
                await cut_off(self._database, self._change_user, account)
            except SeabattleError as failure:
                _log.error("cut_off_failed", bot=account, cause=str(failure))

    async def dismiss_changed(self) -> None:
        """Any process may reset, remove or cut off an account, so the database is asked."""
        while True:
            await asyncio.sleep(to_next_beat(_LOOK_SECONDS))
            if connected := dict(self._registered):
                with suppress(StoreError):
                    present = await self._database.read(standings)
                    for link, player in connected.items():
                        if (
                            standing := present.get(player.standing.person if player.standing else "")
                        ) != player.standing:
                            link.fail(
                                FinalError(flooding() if standing and standing.cut_off else _SIGNED_OUT)
                            )
