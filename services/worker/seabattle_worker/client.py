"""The client of a hosted bot, whose clock the referee leaves to us."""

import asyncio

from seabattle_protocol.messages import OutOfTime, encode
from seabattle_sdk.client import Client
from seabattle_sdk.seat import Seat
from seabattle_service.tasks import background

_GATHER_SECONDS = 0.002


class HostedClient(Client):
    """A built-in that answers on the spot takes microseconds, so its commands carry no time."""

    _gathering: asyncio.TimerHandle | None = None

    async def run(self, *, patient: bool = False) -> None:
        self._brain_error: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        async with background(super().run(patient=patient)):
            await self._brain_error

    def _send_answers(self) -> None:
        """An answer waits a moment for those on their way, since each message costs a commit."""
        if not self._thinking:
            self._send_now()
        elif self._gathering is None:
            self._gathering = asyncio.get_running_loop().call_later(_GATHER_SECONDS, self._send_now)

    def _send_now(self) -> None:
        if self._gathering:
            self._gathering.cancel()
            self._gathering = None
        super()._send_answers()

    def _on_brain_error(self, error: Exception) -> None:
        """The host stops, and can be resumed. The bot must not lose for this, or wait for ever."""
        if not self._brain_error.done():
            self._brain_error.set_exception(error)

    def _line_for(self, seat: Seat, answer: bytes | None) -> bytes:
        if answer is None:
            return encode(OutOfTime(seat.game, seat.turn))
        return b'%b,"elapsed_ms":%d}' % (answer[:-1], seat.thinking_ms)
